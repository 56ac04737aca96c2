/** Reads a file, a pipe or standard input bit by bit. */
import { closeSync, createReadStream, fstatSync, openSync, readSync, statSync } from "node:fs";
import { createGunzip } from "node:zlib";
import { BLOCK_BYTES } from "../formats/lines.ts";
import { isGzip, readError, STANDARD_INPUT } from "./input-files.ts";
import { through } from "./transform.ts";

/** A regular file's size, or NaN for a pipe or a terminal. */
export function sizeOf(path: string): number {
  const status = path === STANDARD_INPUT ? fstatSync(0) : statSync(path);
  return status.isFile() ? status.size : Number.NaN;
}

interface Reading {
  /** As `sizeOf` gave it a moment ago. */
  size?: number;
  onRead?(bytes: number): void;
}

/** A regular file never makes a read wait, so it is read in place, into one buffer that is used again. */
async function* readChunks(
  path: string,
  { size = sizeOf(path), onRead }: Reading,
): AsyncGenerator<Uint8Array> {
  if (Number.isNaN(size)) {
    yield* path === STANDARD_INPUT ? process.stdin : createReadStream(path);
    return;
  }
  const descriptor = path === STANDARD_INPUT ? 0 : openSync(path, "r");
  const buffer = Buffer.allocUnsafe(Math.min(size || BLOCK_BYTES, BLOCK_BYTES));
  try {
    for (let count = readSync(descriptor, buffer); count > 0; count = readSync(descriptor, buffer)) {
      onRead?.(count);
      yield buffer.subarray(0, count);
    }
  } finally {
    if (path !== STANDARD_INPUT) closeSync(descriptor);
  }
}

/** A file's bytes, unzipped if they are gzip. */
export async function* readFileChunks(path: string, reading: Reading = {}): AsyncGenerator<Uint8Array> {
  const chunks = readChunks(path, reading);
  try {
    let opening = Buffer.alloc(0);
    while (opening.length === 0 || (opening.length === 1 && opening[0] === 0x1f)) {
      const next = await chunks.next();
      if (next.done) break;
      opening = Buffer.concat([opening, next.value]);
    }
    if (isGzip(opening)) yield* through(createGunzip({ chunkSize: BLOCK_BYTES }), [opening], chunks);
    else {
      yield opening;
      yield* chunks;
    }
  } catch (error) {
    throw readError(error, path);
  } finally {
    chunks.return(undefined).catch(() => {});
  }
}
