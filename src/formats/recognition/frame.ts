/** What people put around their data in any format: a Markdown fence, a title, Excel's `sep=`, or comments above it. */

import type { FormatName, Syntax, SyntaxOptions } from "../format.ts";
import { isJsonLine } from "../jsonl/index.ts";
import { glance, isBlank } from "../lines.ts";
import { EMPTY_ROW, MOST_PREAMBLE_LINES, splitAtGaps, trimGaps } from "../table.ts";
import { looksLikeTag, most } from "./evidence.ts";

const FENCE = "```";
const OPENING_FENCE = /^```[\w-]* *$/;
const CLOSING_FENCE = /(?<![^\r\n])``` *[\r\n]*$/;
/** A closing fence, with the blank lines after it. */
const MOST_FENCE_BYTES = 256;
const MOST_TITLE_LINES = 3;

export interface Frame {
  /** The lines above the data. */
  lineCount: number;
  isFenced: boolean;
  /** The sample with the frame's lines left blank, so that the others keep their numbers. */
  lines: string[];
  /** The lines that are a title only if they cannot be data, which depends on the format. */
  title: string[];
}

/** A line of a title has several words, in one cell. */
const mayBeTitle = (line: string): boolean => line.trim().includes(" ") && !/^[#<]|\t/.test(trimGaps(line));

/** The frame that a sample may have. `fitsFrame` decides, once the format within it is known. */
export function findFrame(lines: string[]): Frame | undefined {
  const opening = lines.slice(0, MOST_PREAMBLE_LINES);
  const first = opening.findIndex((line) => !isBlank(line));
  if (first < 0) return undefined;
  const isFenced = OPENING_FENCE.test(lines[first]);
  const start = first + Number(isFenced || /^sep=.$/.test(lines[first]));
  const data = opening.findIndex((line, index) => index >= start && !/^\s*(#|\/\/|$)/.test(line));
  const isNamed = (line: string): boolean => /^# \p{L}[\p{L} ]+: [^\t]+$/u.test(line);
  const hasComments = data > start && (isJsonLine(lines[data]) || lines.slice(start, data).every(isNamed));
  const length = lines.slice(start, start + MOST_TITLE_LINES + 1).findIndex((line) => EMPTY_ROW.test(line));
  const paragraph = lines.slice(start, start + Math.max(0, length));
  const title = !hasComments && !isFenced && paragraph.every(mayBeTitle) ? paragraph : [];
  const lineCount = hasComments ? data : start + title.length;
  if (lineCount === first) return undefined;
  const inner = lines.map((line, index) =>
    index < lineCount || (isFenced && trimGaps(line) === FENCE) ? "" : line,
  );
  return inner.every(isBlank) ? undefined : { lineCount, isFenced, lines: inner, title };
}

/** Whether the frame is surely no part of data in this format. */
export function fitsFrame({ title, lines }: Frame, format: FormatName, options: SyntaxOptions): boolean {
  if (format === "text" || format === "tokens") return false;
  if (format === "jsonl") return !title.some(isJsonLine);
  // Whoever names the format may mean an opening sentence without tags.
  if (options.format || options.hints) return title.length === 0;
  if (format === "inline") return !title.some((line) => options.model || /[/\\_]/.test(line));
  if (format !== "columns" && format !== "csv") return !title.some((line) => /^\s*\d/.test(line));
  const split = (line: string): string[] =>
    splitAtGaps(format === "csv" ? line.replace(/[,;"]/g, " ") : line);
  const rows = lines.map(split).filter((row) => row.length > 1);
  const tags = rows.map((row) => row[row.length - 1]);
  // A line as wide as a row is one, unless its last word is plainly not spelled as the tags are.
  const mayBeRow = (words: string[], last = words[words.length - 1]): boolean =>
    tags.includes(last) ||
    looksLikeTag(last) ||
    (most(rows, (row) => row.length === words.length) && !most(tags, looksLikeTag));
  return !title.some((line) => rows.length === 0 || mayBeRow(split(line)));
}

/** The same syntax, passing over the frame. Tagged output keeps it. */
export function withinFrame(inner: Syntax, { lineCount, isFenced }: Frame): Syntax {
  const syntax = inner.preambleLines
    ? inner
    : { ...inner, preambleLines: lineCount, taggedHeader: undefined };
  if (!isFenced || "tokenizer" in syntax) return syntax;
  if ("outliner" in syntax) {
    return {
      ...syntax,
      outliner(...settings) {
        const next = syntax.outliner(...settings);
        return (bytes, isEnded, wanted) => {
          const fence =
            /(?<![^\r\n])`{1,3} *[\r\n]*$/.exec(glance(bytes.subarray(-MOST_FENCE_BYTES)))?.[0] ?? "";
          return next(bytes.subarray(0, bytes.length - fence.length), isEnded, wanted);
        };
      },
    };
  }
  if ("readRecord" in syntax)
    return { ...syntax, readRecord: (text) => (trimGaps(text) === FENCE ? "skip" : syntax.readRecord(text)) };
  return {
    ...syntax,
    readRows(text) {
      const end = CLOSING_FENCE.exec(text)?.index ?? text.length;
      const { write, ...read } = syntax.readRows(text.slice(0, end));
      return { ...read, write: (...tagging) => write(...tagging) + text.slice(end) };
    },
  };
}
