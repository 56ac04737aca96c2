import type { StreamOptions, StreamProgress } from "../formats/streaming/options.ts";
import { tagInputs } from "../formats/streaming/tag-stream.ts";
import type { Tagger } from "../taggers/tagger.ts";
import { readFileChunks, sizeOf } from "./file-chunks.ts";
import { displayName, listFiles } from "./input-files.ts";

export interface FileOptions extends StreamOptions {
  /** `fraction` is how much of the files has been read. It is absent for a pipe, whose length is unknown. */
  onProgress?(progress: StreamProgress & { fraction?: number }): void;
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
