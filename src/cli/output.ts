import { constants } from "node:os";
import { Option } from "commander";
import { checkWritable } from "../node/write-file.ts";
import { writeStreamAtomically } from "../node/write-stream.ts";

export function outputOption(): Option {
  return new Option(
    "-o, --output <file>",
    "write here, once all is done; a name ending in .gz is compressed",
  );
}

/** Writes to the file that `-o` named, or else to standard output. */
export async function writeOutput(
  path: string | undefined,
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
): Promise<void> {
  if (path === undefined || path === "-") {
    // A failed write is for the handler in main.ts, which ends the process.
    for await (const chunk of chunks) await new Promise((resolve) => process.stdout.write(chunk, resolve));
    return;
  }
  checkWritable(path);
  // Leaving by `exit` lets the unfinished file be removed.
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"] as const)
    process.on(name, () => process.exit(128 + constants.signals[name]));
  await writeStreamAtomically(path, chunks);
}
