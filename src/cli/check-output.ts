import { existsSync, statSync } from "node:fs";
import { InputError } from "../errors.ts";
import { checkWritable } from "../node/write-file.ts";

/** Fails at once if `output` cannot be written, or would take the place of one of the inputs. */
export function checkOutput(output: string, inputs: unknown[]): void {
  checkWritable(output);
  const identify = (path: unknown): string | undefined => {
    const file = typeof path === "string" && existsSync(path) && statSync(path, { bigint: true });
    return file ? `${file.dev}:${file.ino}` : undefined;
  };
  const target = identify(output);
  if (target && inputs.some((input) => identify(input) === target))
    throw new InputError("is an input, and the output would replace it; give the output another name", {
      file: output,
    });
}
