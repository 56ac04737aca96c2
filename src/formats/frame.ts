/** What people put around their data in any format: a Markdown fence, a title, or comments above JSON. */
import type { FormatName, ParsedSyntax, ScannedSyntax, Syntax, SyntaxOptions } from "./format.ts";
import { isJsonLine } from "./jsonl.ts";
import { isBlank } from "./lines.ts";
import { looksLikeTag, MOST_PREAMBLE_LINES, share, splitAtGaps, trimGaps } from "./table.ts";

const FENCE = "```";
const OPENING_FENCE = /^```[\w-]* *$/;
const CLOSING_FENCE = /(?<![^\r\n])``` *[\r\n]*$/;
const EMPTY_ROW = /^[\s,;]*$/;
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

/** The lines of a title that starts at `start`: a few phrases in one cell each, and then an empty row. */
function titleAt(lines: string[], start: number): string[] {
  const opening = lines.slice(start, start + MOST_TITLE_LINES + 1);
  const end = opening.findIndex((line) => EMPTY_ROW.test(line));
  const title = opening.slice(0, Math.max(0, end)).map(trimGaps);
  return title.every((line) => line.trim().includes(" ") && !/^[#<]|\t/.test(line)) ? title : [];
}

/** The frame that a sample may have. `fitsFrame` decides, once the format within it is known. */
export function findFrame(lines: string[]): Frame | undefined {
  const opening = lines.slice(0, MOST_PREAMBLE_LINES);
  const first = opening.findIndex((line) => !isBlank(line));
  if (first < 0) return undefined;
  const isFenced = OPENING_FENCE.test(lines[first]);
  const start = first + Number(isFenced);
  const data = opening.findIndex((line, index) => index >= start && !/^\s*(#|\/\/|$)/.test(line));
  const hasComments = data > start && isJsonLine(lines[data]);
  const title = hasComments || isFenced ? [] : titleAt(lines, start);
  const lineCount = hasComments ? data : start + title.length;
  if (lineCount === first) return undefined;
  const isFrame = (line: string, index: number): boolean =>
    index < lineCount || (isFenced && trimGaps(line) === FENCE);
  const inner = lines.map((line, index) => (isFrame(line, index) ? "" : line));
  return inner.every(isBlank) ? undefined : { lineCount, isFenced, lines: inner, title };
}

/** Whether the frame is surely no part of data in this format. */
export function fitsFrame({ title, lines }: Frame, format: FormatName, options: SyntaxOptions): boolean {
  if (format === "text" || format === "tokens" || format === "crfsuite") return false;
  if (title.length === 0) return true;
  const rows = lines.filter((line) => !isBlank(line));
  if (format === "jsonl") return !title.some(isJsonLine);
  // Whoever names the format may mean an opening sentence without tags.
  if (options.format || options.hints) return false;
  if (format === "csv") return title.every((line) => !/[,;][^,; ]/.test(line));
  if (format === "inline") {
    const standsApart = rows.length > 1 && !/\n\s*\n/.test(lines.join("\n").trim());
    return !options.model && standsApart && title.every((line) => !/[/\\_]/.test(line));
  }
  if (format !== "columns") return title.every((line) => !/^\s*\d/.test(line));
  const lastOf = (line: string): string => splitAtGaps(line).at(-1) ?? "";
  const tags = rows.map(lastOf);
  const mayBeTag = (text: string): boolean => looksLikeTag(text) || !/[\p{L}\d]/u.test(text);
  if (title.some((line) => tags.includes(lastOf(line)) || looksLikeTag(lastOf(line)))) return false;
  if (share(rows, (row) => trimGaps(row).includes("\t")) > 0.9) return true;
  return !options.model && tags.every(mayBeTag) && !title.some((line) => mayBeTag(lastOf(line)));
}

function spansBeforeFence({ readRecord }: ScannedSyntax): Pick<ScannedSyntax, "readRecord"> {
  return { readRecord: (text) => (trimGaps(text) === FENCE ? "skip" : readRecord(text)) };
}

function recordsBeforeFence({ readRows }: ParsedSyntax): Pick<ParsedSyntax, "readRows"> {
  return {
    readRows(text, sink) {
      const end = CLOSING_FENCE.exec(text)?.index ?? text.length;
      const write = readRows(text.slice(0, end), sink);
      return (tags, scores) => write(tags, scores) + text.slice(end);
    },
  };
}

/** The same syntax, passing over the frame. Tagged output keeps it. */
export function withinFrame(syntax: Syntax, { lineCount, isFenced }: Frame): Syntax {
  return {
    ...syntax,
    ...(!syntax.preambleLines && { preambleLines: lineCount, taggedHeader: undefined }),
    ...(isFenced && "readRecord" in syntax && spansBeforeFence(syntax)),
    ...(isFenced && "readRows" in syntax && recordsBeforeFence(syntax)),
  };
}
