import { accessSync, constants, existsSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { InputError } from "../errors.ts";

function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** Fails at once if `path` cannot be written, so that no long job ends in a lost result. */
export function checkWritable(path: string): void {
  const folder = dirname(path);
  const refuse = (reason: string): never => {
    throw new InputError(`cannot be written: ${reason}`, { file: path });
  };
  if (!existsSync(folder) || !statSync(folder).isDirectory())
    refuse(`there is no folder ${folder}; create it first`);
  const existing = existsSync(path) ? statSync(path) : undefined;
  if (existing?.isDirectory() || /(^|\/)$/.test(path)) refuse("it is a folder; name a file");
  if (existing && !existing.isFile()) return;
  if (!isWritable(folder)) refuse(`the folder ${folder} is read-only; choose another`);
  // Renaming would replace it whatever its permissions.
  if (existing && !isWritable(path)) refuse("it is read-only; choose another name");
}

/** Replaces the file in one step, so that an interrupted run leaves the old one whole. */
export async function writeFileAtomically(path: string, data: Uint8Array | string): Promise<void> {
  const { default: writeFileAtomic } = await import("write-file-atomic");
  return writeFileAtomic(
    path,
    typeof data === "string" ? data : Buffer.from(data.buffer, data.byteOffset, data.length),
  );
}
