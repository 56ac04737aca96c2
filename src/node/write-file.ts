import { accessSync, constants, statSync } from "node:fs";
import { dirname } from "node:path";
import { InputError } from "../errors.ts";

/** Fails at once if `path` cannot be written, so that no long job ends in a lost result. */
export function checkWritable(path: string): void {
  const folder = dirname(path);
  const refuse = (reason: string): never => {
    throw new InputError(`cannot be written: ${reason}`, { file: path });
  };
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    refuse(`there is no folder ${folder}; create it first`);
  const existing = statSync(path, { throwIfNoEntry: false });
  if (existing?.isDirectory()) refuse("it is a folder; name a file");
  if (existing && !existing.isFile()) return;
  try {
    accessSync(folder, constants.W_OK);
  } catch {
    refuse(`the folder ${folder} is read-only; choose another`);
  }
}

/** Replaces the file in one step, so that an interrupted run leaves the old one whole. */
export async function writeFileAtomically(path: string, data: Uint8Array | string): Promise<void> {
  const { default: writeFileAtomic } = await import("write-file-atomic");
  return writeFileAtomic(
    path,
    typeof data === "string" ? data : Buffer.from(data.buffer, data.byteOffset, data.length),
  );
}
