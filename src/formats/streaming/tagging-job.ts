/** A worker's side of a stream: first the model, and then one block after another. */

import type { JobContext } from "../../runtime/thread.ts";
import type { ModelContents } from "../../taggers/contents.ts";
import { engineOf } from "../../taggers/engine.ts";
import { Tagger } from "../../taggers/tagger.ts";
import { BlockTagger, type TaggedBlock } from "./block-tagger.ts";
import { copyInto } from "./buffers.ts";
import type { Layout } from "./layout.ts";
import type { TaggingOptions } from "./options.ts";

export interface StartRequest {
  contents: ModelContents;
  options: TaggingOptions;
}

export interface BlockRequest {
  /** Its buffer is the worker's now, and goes back with the output in it. */
  bytes: Uint8Array<ArrayBuffer>;
  /** The opening lines of the input, sent with this worker's first block of it. */
  lines?: string[];
}

let blockTagger: BlockTagger;
let layout: Layout;

export function tagInWorker(
  request: StartRequest | BlockRequest,
  { transfer }: JobContext,
): TaggedBlock | undefined {
  if ("contents" in request) {
    const tagger = new Tagger(request.contents);
    blockTagger = new BlockTagger(tagger, request.options);
    // Builds the decoder's tables now, so that no block waits for them.
    engineOf(tagger);
    return undefined;
  }
  if (request.lines) layout = blockTagger.open(request.lines);
  const tagged = blockTagger.tag(request.bytes, layout);
  const bytes = copyInto(request.bytes.buffer, tagged.bytes);
  transfer(bytes.buffer);
  return { ...tagged, bytes };
}
