/** A worker's side of a stream: first the model, and then one piece after another. */
import type { ModelContents } from "../taggers/contents.ts";
import { Tagger } from "../taggers/tagger.ts";
import type { JobContext } from "../threads/thread.ts";
import { copyInto } from "./buffers.ts";
import type { TaggingOptions } from "./options.ts";
import { type Layout, PieceTagger, type TaggedPiece } from "./piece-tagger.ts";

export interface StartRequest {
  contents: ModelContents;
  options: TaggingOptions;
}

export interface PieceRequest {
  /** Its buffer is the worker's now, and goes back with the output in it. */
  bytes: Uint8Array<ArrayBuffer>;
  /** The opening lines of the input, sent with this worker's first piece of it. */
  lines?: string[];
}

let pieceTagger: PieceTagger;
let layout: Layout;

export function tagInWorker(
  request: StartRequest | PieceRequest,
  { transfer }: JobContext,
): TaggedPiece | undefined {
  if ("contents" in request) {
    const tagger = new Tagger(request.contents);
    pieceTagger = new PieceTagger(tagger, request.options);
    // Builds the decoder's tables now, so that no piece waits for them.
    void tagger.decoder;
    return undefined;
  }
  if (request.lines) layout = pieceTagger.open(request.lines);
  const tagged = pieceTagger.tag(request.bytes, layout);
  const bytes = copyInto(request.bytes.buffer, tagged.bytes);
  transfer(bytes.buffer);
  return { ...tagged, bytes };
}
