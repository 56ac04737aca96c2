/** Raw text, which the tokenizer splits. A line that ends in a stop always ends its sentence. */

import { isUtf8 } from "#platform";
import type { Tokenizer } from "../text/tokenizer.ts";
import { LINE_FEED, RETURN, SPACE, TAB } from "./ascii.ts";
import type { Format } from "./format.ts";
import { tokenizerFor } from "./reading/document.ts";

/** How far back from new input a boundary is looked for. */
const CONTEXT_BYTES = 2048;
const FIRST_EXCERPT_BYTES = 512;

/** Whether an offset is surely inside no run and no line end, whatever bytes are still to come. */
function isGap(bytes: Uint8Array, at: number): boolean {
  if (bytes[at - 1] === LINE_FEED) return true;
  return bytes[at - 1] !== RETURN && (bytes[at] === SPACE || bytes[at] === RETURN || bytes[at] === TAB);
}

/** Tokenises ever longer excerpts from the end. The text before an excerpt could add a boundary, but never remove one. */
export function lastSentenceEnd(tokenizer: Tokenizer, bytes: Uint8Array, from: number): number {
  const floor = Math.max(0, from - CONTEXT_BYTES);
  let end = bytes.length;
  while (end > floor && !isGap(bytes, end)) end--;
  for (let start = end, size = FIRST_EXCERPT_BYTES; start > floor; size *= 8) {
    start = Math.max(floor, start - size);
    while (start > 0 && !isGap(bytes, start)) start--;
    const excerpt = bytes.subarray(start, end);
    // The reader refuses bad bytes with their line, wherever the cut falls.
    if (!isUtf8(excerpt)) return end;
    const isEvidence = tokenizer.scan(excerpt).tokenCount > 0 || start === 0;
    if (isEvidence && tokenizer.finishedLength > 0) return start + tokenizer.finishedLength;
  }
  return 0;
}

export const text: Format = {
  open(_sample, options) {
    const tokenizer = tokenizerFor(options);
    return {
      columnCount: 1,
      joiner: options.separator ?? "/",
      tokenizer,
      lastBoundary: (bytes, from) => lastSentenceEnd(tokenizer, bytes, from),
    };
  },
  holds: { tags: false, columns: false, spaces: true },
  writer: (output) => output.eachToken([output.words(([word]) => word)], { between: " ", close: "\n\n" }),
};
