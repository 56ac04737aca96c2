import { closeSync, createReadStream, fstatSync, openSync, readSync, statSync } from "node:fs";
import { createGunzip } from "node:zlib";
import { BLOCK_BYTES } from "../formats/lines.ts";
import type { StreamOptions, StreamProgress } from "../formats/streaming/options.ts";
import { tagInputs } from "../formats/streaming/tag-stream.ts";
import type { Tagger } from "../taggers/tagger.ts";
import { displayName, isGzip, listFiles, readError, STANDARD_INPUT } from "./input-files.ts";
import { through } from "./transform.ts";

export interface FileOptions extends StreamOptions {
  /** `fraction` is how much of the files has been read. It is absent for a pipe, whose length is unknown. */
  onProgress?(progress: StreamProgress & { fraction?: number }): void;
}

/** A regular file's size, or NaN for a pipe or a terminal. */
function sizeOf(path: string): number {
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

/** `tagStream` over files and folders, each in its own format and perhaps gzipped. "-" is standard input. */
export async function* tagFiles(
  tagger: Tagger | Promise<Tagger>,
  paths: string | readonly string[],
  options: FileOptions = {},
): AsyncGenerator<Uint8Array, void> {
  const files = listFiles(paths);
  const sizes = files.map(sizeOf);
  const total = sizes.reduce((sum, size) => sum + size, 0);
  let read = 0;
  const onRead = (bytes: number): void => {
    read += bytes;
  };
  const inputs = files.map((path, index) => ({
    file: displayName(path),
    chunks: readFileChunks(path, { size: sizes[index], onRead }),
  }));
  const onProgress = (progress: StreamProgress): void =>
    options.onProgress?.(total > 0 ? { ...progress, fraction: read / total } : progress);
  yield* tagInputs(tagger, inputs, { ...options, onProgress }, total || 0);
}
