import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { TagloomError, UsageError } from "../errors.ts";
import { writeStandardOutput } from "../node/write-file.ts";

const BAD_INPUT = 1;
const BAD_USAGE = 2;

function exitStatusOf(error: unknown): number {
  // Commander has already printed its own message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : BAD_USAGE;
  const isSystemError = error instanceof Error && "syscall" in error;
  if (!(error instanceof TagloomError) && !isSystemError) throw error;
  process.stderr.write(`tagloom: ${error.message}\n`);
  return error instanceof UsageError ? BAD_USAGE : BAD_INPUT;
}

/** Runs the command that the process's arguments name, and sets its exit status. */
export async function runProgram(commands: Command[]): Promise<void> {
  // A reader such as `head` that has seen enough is no failure, and no reason to leave a model unsaved.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") process.exit(exitStatusOf(error));
  });

  const program = new Command("tagloom")
    .description("Train and run sequence taggers. Results go to standard output, notices to standard error.")
    .version(manifest.version)
    .enablePositionalOptions()
    .configureOutput({ writeOut: writeStandardOutput })
    .exitOverride();

  try {
    for (const command of commands)
      program.addCommand(command.configureOutput(program.configureOutput()).exitOverride());
    await program.parseAsync();
  } catch (error) {
    process.exitCode = exitStatusOf(error);
  }
}
