/** What tables and JSON records share: a block's texts are tokenised together, each as a passage of its own. */
import type { Tokenizer } from "../../text/tokenizer.ts";
import { BlockWriters, type ByteWriter } from "../byte-writer.ts";
import type { DocumentBlock, Source } from "../format.ts";
import { lineAt } from "../lines.ts";
import {
  gapAfter,
  lastFrom,
  PASSAGE_END,
  type Tokens,
  textAddress,
  tokenizeProse,
} from "../reading/document.ts";

export interface Passages extends Tokens {
  prose: Uint8Array;
  /** [record + 1] → where its text starts in the prose, and its first token. */
  proseStarts: Int32Array;
  firstTokens: Int32Array;
  /** [token] → its start and end in its record's text, in UTF-16 units. */
  offsets: Int32Array;
}

export function readPassages(
  tokenizer: Tokenizer,
  count: number,
  writeText: (record: number, prose: ByteWriter) => void,
): Passages {
  const writer = tokenizer.words.shared(BlockWriters).prose.clear();
  const proseStarts = new Int32Array(count + 1);
  for (let record = 0; record < count; record++) {
    writeText(record, writer);
    writer.byte(PASSAGE_END);
    proseStarts[record + 1] = writer.length;
  }
  const tokens = tokenizeProse(tokenizer, writer.bytes);
  const firstTokens = proseStarts.map(
    (start) => 1 + lastFrom(tokens.batch.tokenCount, (token) => tokens.places[2 * token], start - 1),
  );
  const prose = writer.bytes;
  tokenizer.words.kernels.countUnits(
    textAddress(tokenizer),
    tokenizer.places.pointer,
    tokens.batch.tokenCount,
  );
  const offsets = tokenizer.places.view.slice(0, tokens.places.length);
  for (let record = 0; record < count; record++) {
    const [first, end] = [2 * firstTokens[record], 2 * firstTokens[record + 1]];
    // Only white space comes before the first token, and each character of that is one unit.
    let start = offsets[first];
    for (let at = proseStarts[record]; first < end && at < tokens.places[first]; at++)
      start -= Number((prose[at] & 0xc0) !== 0x80);
    for (let at = first; at < end; at++) offsets[at] -= start;
  }
  return { ...tokens, prose, proseStarts, firstTokens, offsets };
}

/** All of a block but its rewriter. `startOf` gives a record's place in the bytes. */
export function describePassages(
  passages: Passages,
  bytes: Uint8Array,
  startOf: (record: number) => number,
  sourceOf: (record: number) => Source,
): Omit<DocumentBlock, "rewrite"> {
  const { batch, wordOf, partOf, firstTokens } = passages;
  const recordOf = (token: number): number =>
    lastFrom(firstTokens.length - 1, (record) => firstTokens[record], token);
  let last: { record: number; source: Source } | undefined;
  return {
    batch,
    wordOf,
    partOf,
    gapAfter: (token) => gapAfter(passages, token),
    lineOf: (token) => lineAt(bytes, startOf(recordOf(token))),
    sourceOf(token) {
      const record = recordOf(token);
      if (last?.record !== record) last = { record, source: sourceOf(record) };
      return last.source;
    },
  };
}

/** A name for what is added to a record, which is none of those that it has. */
export function freeName(name: string, isTaken: (name: string) => boolean): string {
  return isTaken(name) ? freeName(`predicted_${name}`, isTaken) : name;
}
