import { pipeline, type Transform } from "node:stream";
import type { Chunks } from "../formats/streaming/options.ts";

/** The sources, one after another, through a stream such as zlib's. They may use a chunk's buffer again. */
export async function* through(transform: Transform, ...sources: Chunks[]): AsyncGenerator<Uint8Array> {
  async function* copies(): AsyncGenerator<Uint8Array> {
    for (const source of sources) for await (const chunk of source) yield Buffer.from(chunk);
  }
  // A failure destroys the last stream with its error, which is how it reaches the reader.
  yield* pipeline(copies(), transform, () => {});
}
