/** The files that a user names: folders opened out, gzip undone, and system errors put in plain words. */
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";
import { InputError } from "../errors.ts";

/** The name that stands for standard input, and what messages call it. */
export const STANDARD_INPUT = "-";

export function displayName(path: string): string {
  return path === STANDARD_INPUT ? "standard input" : path;
}

/** A model or a pack may be named by a file's URL. */
export function pathOf(address: string): string {
  return address.startsWith("file:/") ? fileURLToPath(address) : address;
}

/** What comes with a corpus but is no part of it. */
const NOT_CORPUS =
  /^(\.|(readme|licen[cs]e|copying|contributing|changelog)(\.|$)|thumbs\.db$|desktop\.ini$)/i;

const REASONS = new Map([
  ["ENOENT", "there is no such file; check the path"],
  ["ENOTDIR", "there is no such file; check the path"],
  ["EACCES", "it may not be read; check its permissions"],
  ["EISDIR", "it is a folder; name a file"],
  ["ERR_FS_FILE_TOO_LARGE", "it is too large to read at once; split it into files of under 2 GB"],
]);

/** An InputError for a file that cannot be read or unzipped. Other errors pass unchanged. */
export function readError(error: unknown, path: string): unknown {
  const { code = "", message } = error as NodeJS.ErrnoException;
  const reason = code.startsWith("Z_")
    ? `the gzip data is damaged (${message}); fetch it again`
    : REASONS.get(code);
  return reason ? new InputError(reason, { file: displayName(path) }) : error;
}

export function filesUnder(path: string): string[] {
  if (path === STANDARD_INPUT) return [path];
  try {
    if (!statSync(path).isDirectory()) return [path];
    const entries = readdirSync(path, { withFileTypes: true }).filter(({ name }) => !NOT_CORPUS.test(name));
    return entries
      .sort((first, second) => (first.name < second.name ? -1 : 1))
      .flatMap((entry) => (entry.isFile() ? join(path, entry.name) : filesUnder(join(path, entry.name))));
  } catch (error) {
    throw readError(error, path);
  }
}

/** The files at these paths, with each folder's in order of name. */
export function listFiles(paths: string | readonly string[]): string[] {
  return [paths].flat().flatMap((path) => {
    const files = filesUnder(path);
    if (files.length === 0) throw new InputError("the folder holds no files to read", { file: path });
    return files;
  });
}

export function isGzip(bytes: Uint8Array): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

/** A whole file, unzipped if it is gzip. */
export async function readUnzipped(path: string): Promise<Uint8Array> {
  const bytes =
    path === STANDARD_INPUT
      ? await (await import("node:stream/consumers")).buffer(process.stdin)
      : readFileSync(path);
  return isGzip(bytes) ? gunzipSync(bytes) : bytes;
}

/** The same, with any failure in plain words. */
export function readBytes(path: string): Promise<Uint8Array> {
  return readUnzipped(path).catch((error) => Promise.reject(readError(error, path)));
}
