/** Raw text, which the tokenizer splits. A line that ends in a stop always ends its sentence. */

import type { Sentences } from "../corpus/corpus.ts";
import { endingOf } from "../text/sentence-rules.ts";
import { Tokenizer } from "../text/tokenizer.ts";
import type { Format, TextSyntax } from "./format.ts";
import { tokens } from "./inline.ts";
import { encodeText, endsLine, glance, isBlank, lastLineStart, splitLines } from "./lines.ts";

/** How far back from new input a boundary can depend on. */
const CONTEXT_BYTES = 2048;
/** A line end before something other than a letter. Only there might the tokenizer go on past a stop. */
const BEFORE_MARK = /(?:\n|\r(?!\r?\n))(?=[^\S\r\n]*[^\p{L}\s])/gu;
const PARAGRAPH_SEPARATOR = "\u2029";
const STOP = 4;

function open(tokenizer: Tokenizer, joiner: string): TextSyntax {
  /** Whether the last token before `end` is a stop, rather than an abbreviation or a word. */
  function endsInStop(text: string, end: number): boolean {
    const before = text.slice(Math.max(0, end - 200), end).trimEnd();
    let start = before.length;
    while (start > 0 && before[start - 1] > " ") start--;
    const chunk = before.slice(start);
    const last = tokenizer.tokenize(chunk).at(-1)?.at(-1);
    return last !== undefined && endingOf(last.text, 0) === STOP;
  }

  /** Whether the text so far is finished, whatever comes next. This is what lets a line be answered at once. */
  function isFinished(bytes: Uint8Array): boolean {
    const start = lastLineStart(bytes, bytes.length - 1, Math.max(0, bytes.length - CONTEXT_BYTES));
    const [line] = splitLines(glance(bytes.subarray(start)));
    return isBlank(line) ? start === 0 || endsLine(bytes[start - 1]) : endsInStop(line, line.length);
  }

  /** The same text, offsets and all, with a paragraph's end after each line that ends in a stop. */
  function markStops(text: string): string {
    return text.replace(BEFORE_MARK, (lineEnd, at: number) =>
      endsInStop(text, at) ? PARAGRAPH_SEPARATOR : lineEnd,
    );
  }

  function lastCut(bytes: Uint8Array, from: number): number {
    // Start at white space, which is never inside a character.
    let start = Math.max(0, from - CONTEXT_BYTES);
    while (start < bytes.length && bytes[start] > 32) start++;
    const excerpt = glance(bytes.subarray(start));
    const cut = tokenizer.safeCut(markStops(excerpt));
    // Bad bytes throw the count off, but are reported wherever the cut falls.
    return cut === 0 ? 0 : Math.min(bytes.length, start + encodeText(excerpt.slice(0, cut)).length);
  }

  return {
    columnCount: 1,
    joiner,
    lastBoundary(bytes, from): number {
      if (bytes[bytes.length - 1] === 10 && isFinished(bytes)) return bytes.length;
      return (
        lastCut(bytes, bytes.length) ||
        (from < bytes.length && bytes.length > CONTEXT_BYTES ? lastCut(bytes, from) : 0)
      );
    },
    tokenize: (text) => tokenizer.scan(markStops(text)),
  };
}

/** A line of `word/TAG` for each sentence, given [token] → index into `names`. */
export function writeTaggedLines(
  read: Sentences,
  tags: Int32Array,
  names: readonly string[],
  joiner: string,
): string {
  const [words] = read.types.columns;
  const middles = names.map((name) => `${joiner}${name} `);
  const ends = names.map((name) => `${joiner}${name}\n`);
  let lines = "";
  for (let sentence = 1, token = 0; token < tags.length; token++) {
    const isLast = token + 1 === read.sentenceStarts[sentence];
    lines += words[read.tokens[token]] + (isLast ? ends : middles)[tags[token]];
    if (isLast) sentence++;
  }
  return lines;
}

export const text: Format = {
  open: (_sample, options) => open(options.tokenizer?.() ?? new Tokenizer(), options.separator ?? "/"),
  holds: { tags: false, columns: false, spaces: true },
  writeSentence: (rows, number, options) => `${tokens.writeSentence(rows, number, options)}\n`,
};
