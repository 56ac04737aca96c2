/** The Penn Treebank's `.pos` files: `word/TAG` over several lines, with noun chunks in `[ ]` and rules of `=` between paragraphs. */
import { normalizeTag } from "../corpus/targets.ts";
import type { Format, ParsedSyntax } from "./format.ts";
import { boundaryAfter, isBlank } from "./lines.ts";
import { type CutRow, inPlace, lineCounter } from "./reading/in-place.ts";
import { most, nearlyAll } from "./recognition/evidence.ts";
import { splitAtGaps } from "./table.ts";

const RULE = /^\s*={4,}\s*$/;
/** A line of the licence at the top of a file, or a word. */
const PART = /(?<![^\r\n\ufeff])\*x\*[^\r\n]*|([^ \t\r\n\ufeff]+)/g;
/** The files put a blank line after a full stop even if a quotation mark or bracket is still to close. */
const CLOSER = /^\s*(\[\s+)?(''|'|\))\/\S/;
const STOP = /^[.?!]$/;

const isTagged = (word: string): boolean => /.\/[^/]/.test(word);

/** Whether lines hold `word/TAG`, each with one whole chunk or none. A sentence on each line is `inline`. */
export function isChunked(lines: string[]): boolean {
  const rows = lines.filter((line) => !RULE.test(line) && !line.startsWith("*x*")).map(splitAtGaps);
  const bracketed = rows.filter((words) => words.includes("["));
  const isChunk = (words: string[]): boolean => words.lastIndexOf("[") === 0 && words.at(-1) === "]";
  if (!most(bracketed, isChunk)) return false;
  const words = rows.flat().filter((word) => word !== "[" && word !== "]");
  return nearlyAll(words, isTagged);
}

function readWords(text: string): CutRow[] {
  const rows: CutRow[] = [];
  const lineAt = lineCounter(text);
  let previous = { part: "", line: 0 };
  /** What has ended the sentence since the last word. */
  let ending: "rule" | "blank" | undefined = "rule";
  for (const { 1: part, index } of text.matchAll(PART)) {
    if (!part) continue;
    const line = lineAt(index);
    // Two chunks in a row have an empty line between them, for the words that are not there.
    const isBetweenChunks = previous.part === "]" && part === "[" && !STOP.test(rows.at(-1)?.fields[0] ?? "");
    if (RULE.test(part)) ending = "rule";
    else if (line - previous.line > (isBetweenChunks ? 2 : 1)) ending ??= "blank";
    previous = { part, line };
    if (part === "[" || part === "]" || RULE.test(part)) continue;
    const slash = part.lastIndexOf("/");
    const cut = slash > 0 && part[slash - 1] !== "\\" ? slash : part.length;
    const opensSentence = ending === "rule" || (ending === "blank" && !CLOSER.test(part));
    if (opensSentence) ending = undefined;
    const place = { line, opensSentence, cutStart: index + cut, cutEnd: index + part.length, before: "/" };
    rows.push({ fields: [part.slice(0, cut)], tag: normalizeTag(part.slice(cut + 1)), ...place });
  }
  return rows;
}

function lastBoundary(bytes: Uint8Array, from: number): number {
  // The lines are tested from the last to the first.
  let isBeforeBlank = false;
  return boundaryAfter((line, next) => {
    const endsSentence =
      isBeforeBlank && /[^\s\]]\s*$/.test(line) && next !== undefined && !CLOSER.test(next);
    isBeforeBlank = isBlank(line);
    return endsSentence || RULE.test(line);
  })(bytes, from);
}

export const chunked: Format = {
  open: (): ParsedSyntax => ({
    columnCount: 1,
    description: 'tags after "/" and a blank line after each sentence',
    lastBoundary,
    readRows: (text) => inPlace(text, readWords(text)),
  }),
  holds: { tags: true, columns: false, spaces: false },
  writer: (output) =>
    output.eachToken([output.words(([word]) => word), output.tags((tag = "") => `/${tag}`)], {
      open: `${"=".repeat(38)}\n\n`,
      between: " ",
      close: "\n\n",
    }),
};
