/** Reads an input's opening lines, from which its layout is settled. */

import type { SyntaxOptions } from "../format.ts";
import { BLOCK_BYTES, characterStart, isBlank, lastLineStart, SAMPLE_BYTES, takeSample } from "../lines.ts";
import { EMPTY_ROW, isHeader } from "../table.ts";
import type { Backlog } from "./backlog.ts";

/** After this many milliseconds of silence within the sample, the user is told what is being waited for. */
const SAMPLE_PATIENCE = 2000;

/** Words, and not markup, a header, or one word after an id. */
const INLINE_SENTENCE = /^ *[^\s<][^\t]*($|\t.*\S \S)/;
/** Where the tag starts in `word_N_NN` takes many sentences to tell. */
const LAYERED_TAG = /^[^/\\]*_[A-Z]+_/;
const TITLE = /^[^\t]*\S [^\t ]*[\p{Ll}\d][^\t ]*\s*$/u;
const NO_ROW = /^(\s*$|<[^\t ]|-DOCSTART-|# )/;

/**
 * Whether the line at `index` completes the first sentence of a format that the user named. The layout is settled
 * from the lines up to it, however many more have come, so a program that waits for each answer gets it.
 */
function endsOpening(lines: string[], index: number, options: SyntaxOptions): boolean {
  const { format, split, model } = options;
  const [line, before = ""] = [lines[index], lines[index - 1]];
  if (format === undefined) return false;
  if (format === "text" || format === "tokens") return !isBlank(line);
  if (format === "xml") return /<\p{L}/u.test(line);
  if (format === "csv" && options.textColumn !== undefined)
    return index > 0 && !isBlank(line) && before.includes(String(options.textColumn));
  if (format === "jsonl") return /^\s*[[{]/.test(line);
  if (format === "inline")
    return INLINE_SENTENCE.test(line) && (split !== undefined || !LAYERED_TAG.test(line));
  if (format === "csv" && isHeader(before.split(/"? *[,;\t] *"?|^"|"$/), options)) return true;
  const mayBeTitle =
    format === "csv" ? !/[^,;\t][,;\t][^,;\t]/.test(before) : TITLE.test(before) && model?.columnCount === 1;
  return /^\s*<\/(s|sentence)>/i.test(line) || (EMPTY_ROW.test(line) && !mayBeTitle && !NO_ROW.test(before));
}

/**
 * The lines that settle the layout: the first sentence if the format is named, and else a full sample. They
 * depend on the bytes alone, so a pause can delay the answer but never change it.
 */
export async function readOpening(
  backlog: Backlog,
  options: SyntaxOptions,
  onPause: () => void,
): Promise<string[]> {
  for (let whole = 0; ; ) {
    // A line longer than a block is no row of a table, and its opening tells as much as the whole would.
    const bytes = backlog.bytes.subarray(
      0,
      backlog.bytes.length > BLOCK_BYTES ? characterStart(backlog.bytes, BLOCK_BYTES) : undefined,
    );
    const known = whole;
    whole = lastLineStart(bytes, bytes.length, known);
    const isFull = backlog.isEnded || whole > SAMPLE_BYTES || backlog.bytes.length > BLOCK_BYTES;
    if (isFull || (options.format && whole > known)) {
      const { lines } = takeSample(isFull ? bytes : bytes.subarray(0, whole));
      const last = lines.findIndex((_, index) => endsOpening(lines, index, options));
      if (last >= 0 || isFull) return last < 0 ? lines : lines.slice(0, last + 1);
    }
    if ((await backlog.read(whole > 0 && !options.format ? SAMPLE_PATIENCE : undefined)) >= 0) continue;
    onPause();
    await backlog.read();
  }
}
