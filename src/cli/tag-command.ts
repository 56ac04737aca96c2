import { runProgram } from "./program.ts";
import { command } from "./tag.ts";

await runProgram([command]);
