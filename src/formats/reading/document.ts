/**
 * What the formats that hold running text within other data have in common. Such a document is read in two steps.
 * One thread goes through it in order and makes an outline of each block, which says where the text is. With that,
 * any thread can tokenise the block, tag it and write it again.
 */
import { sharedTokenizer } from "../../morphology/tokenize.ts";
import { DEFAULT_CONVENTIONS } from "../../text/conventions.ts";
import type { MultiwordPart, Tokenizer } from "../../text/tokenizer.ts";
import type { Batch } from "../../words/batch.ts";
import type { Outline, Outliner, Remark, SyntaxOptions } from "../format.ts";
import { BLOCK_BYTES, countLineEnds, glance, lineAt } from "../lines.ts";

/** A form feed ends a sentence, whatever stands around it. It parts the passages of a block's prose. */
export const PASSAGE_END = 12;

export function tokenizerFor(options: SyntaxOptions): Tokenizer {
  return options.tokenizer?.() ?? sharedTokenizer(DEFAULT_CONVENTIONS);
}

/** The tokens of a block's prose. */
export interface Tokens {
  batch: Batch;
  /** [token] → its start and end in the prose. */
  places: Int32Array;
  wordOf(token: number): string;
  partOf(token: number): MultiwordPart | undefined;
}

/** A token of the last scan as a word: its own bytes with plain spaces, unless it is a word of a multiword token. */
export function formOf(tokenizer: Tokenizer, token: number, bytesOf: () => Uint8Array): string {
  const part = tokenizer.multiwordOf(token);
  return part ? part.words[part.index] : glance(bytesOf()).replace(/\s+/g, " ");
}

/** Where the last scan's text is in the store's memory, if it had a token. */
export const textAddress = (tokenizer: Tokenizer): number =>
  tokenizer.places.view[0] - tokenizer.placeOf(0)[0];

export function tokenizeProse(tokenizer: Tokenizer, prose: Uint8Array): Tokens {
  const batch = tokenizer.scan(prose);
  const places = tokenizer.places.view.slice(0, 2 * batch.tokenCount);
  const base = textAddress(tokenizer);
  for (let at = 0; at < places.length; at++) places[at] -= base;
  return {
    batch,
    places,
    wordOf: (token) =>
      formOf(tokenizer, token, () => prose.subarray(places[2 * token], places[2 * token + 1])),
    partOf: (token) => tokenizer.multiwordOf(token),
  };
}

/** Whether a token and the next are written together. */
export function gapAfter({ places }: Tokens, token: number): string {
  return places[2 * token + 1] === places[2 * token + 2] ? "" : " ";
}

/** The last of `count` items whose start is at or before a position, or -1. */
export function lastFrom(count: number, startOf: (index: number) => number, position: number): number {
  let [low, high] = [-1, count];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (startOf(middle) <= position) low = middle;
    else high = middle;
  }
  return low;
}

/** Goes through one document, and counts what the user should hear of. */
export class OutlinedDocument {
  readonly #outliner: ReturnType<Outliner>;
  /** Each remark's first line, and how often it has been made. */
  readonly #remarks = new Map<string, { line: number; count: number }>();
  #bytes: Uint8Array = new Uint8Array(0);
  #linesBefore: number;

  constructor(outliner: Outliner, preambleLines = 0) {
    const remark: Remark = (reason, offset) => {
      const made = this.#remarks.get(reason) ?? {
        line: this.#linesBefore + lineAt(this.#bytes, offset),
        count: 0,
      };
      made.count++;
      this.#remarks.set(reason, made);
    };
    this.#outliner = outliner(remark);
    this.#linesBefore = preambleLines;
  }

  /** The blocks that `bytes` starts with. The next call's bytes start after them. */
  *blocks(
    bytes: Uint8Array,
    isEnded: boolean,
    wanted = BLOCK_BYTES,
  ): Generator<{ bytes: Uint8Array; outline: Outline }> {
    this.#bytes = bytes;
    while (true) {
      const outline = this.#outliner(this.#bytes, isEnded, wanted);
      if (!outline) return;
      const block = this.#bytes.subarray(0, outline.length);
      const lineCount = countLineEnds(glance(block));
      this.#bytes = this.#bytes.subarray(outline.length);
      this.#linesBefore += lineCount;
      yield { bytes: block, outline: { ...outline, lineCount } };
    }
  }

  /** The remarks so far, each with its count and its first line. */
  get notices(): { reason: string; line: number }[] {
    return Array.from(this.#remarks, ([reason, { line, count }]) => ({
      reason: `${reason} (${count === 1 ? "once" : `${count} times, from here on`})`,
      line,
    }));
  }
}
