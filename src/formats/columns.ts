/** A token a line, its columns apart by tabs or spaces, and a blank line after each sentence. */
import { InputError } from "../errors.ts";
import type { Format, RecordRow, Sample, ScannedSyntax, SyntaxOptions } from "./format.ts";
import { boundaryAfter } from "./lines.ts";
import {
  assignRoles,
  commonest,
  findColumn,
  fitsHeader,
  isHeader,
  isTagName,
  isWordName,
  looksLikeTag,
  MOST_PREAMBLE_LINES,
  raggedRowError,
  share,
  splitAtGaps,
  trimGaps,
} from "./table.ts";

const SENTENCE_MARKER = /^<\/?(s|sentence)( [^<>]*=[^<>]*)?>([ \t]|$)/i;
/** With a real tag after it, and not only placeholders or a document's name, it is a word. */
const DOCUMENT_MARKER = /^-DOCSTART-([ \t]+(-X-|-DOCSTART-|[O_-]))*([ \t]+\(.*|[ \t]*)$/;
const NAMED_COMMENT = /^# ?(new(doc|par)$|[A-Za-z_.]+( id)? = )/;

function splitAtTabs(line: string): string[] {
  const fields = line.split("\t");
  return line.includes(" ") ? fields.map((field) => trimGaps(field).replace(/^ +/, "")) : fields;
}

function splitAtSpaces(line: string): string[] {
  const fields = line.split(" ");
  return fields.includes("") || line.includes("\t") ? splitAtGaps(line) : fields;
}

/** A `#` that is a token has columns after it, as every token has. */
function isComment(line: string): boolean {
  return line[0] === "#" && !line.includes("\t") && NAMED_COMMENT.test(line);
}

/** `<s>` is a word like any other, unless such rows open the file or stand where blank lines would. */
function usesMarkers(lines: string[]): boolean {
  const rows = lines.filter((line) => trimGaps(line) !== "");
  if (!rows.some((row) => SENTENCE_MARKER.test(row))) return false;
  const opens =
    SENTENCE_MARKER.test(rows[0]) && rows.some((row) => row[1] === "/" && SENTENCE_MARKER.test(row));
  return opens || (rows.length === lines.length && rows.some((row) => /^<\//.test(row)));
}

/** The lines of a sample that hold tokens. */
export function tokenLines(lines: string[]): string[] {
  const hasMarkers = usesMarkers(lines);
  return lines
    .filter((line) => trimGaps(line) !== "" && !isComment(line) && !DOCUMENT_MARKER.test(line))
    .filter((line) => !(hasMarkers && SENTENCE_MARKER.test(line)));
}

/** The index of the header line, or -1. A title may stand above it, but no token may. */
export function findHeader(lines: string[], options: SyntaxOptions): number {
  const split = (line: string): string[] => (line.includes("\t") ? splitAtTabs(line) : splitAtGaps(line));
  const opening = lines.slice(0, MOST_PREAMBLE_LINES).map((line) => split(trimGaps(line)));
  const index = opening.findIndex((names) => isHeader(names, options));
  if (index < 0) return -1;
  const names = opening[index];
  const isTabbed = lines[index].includes("\t");
  const below = lines.slice(index + 1, index + 50).map((line) => split(trimGaps(line)));
  if (!isTabbed && !fitsHeader(below, names, options)) return -1;
  const isBelowTokens = opening
    .slice(0, index)
    .some((fields, line) => fields.length === names.length && lines[line].includes("\t") === isTabbed);
  // In `word POS`, POS may be a tag: then other rows have it too.
  const isUsedAsTag = lines.slice(index + 1).some((line) => {
    const fields = split(trimGaps(line));
    return (
      fields.at(-1) === names.at(-1) && fields[0] !== names[0] && names.length === 2 && names[0] === "word"
    );
  });
  return isBelowTokens || isUsedAsTag ? -1 : index;
}

/** Tabs alone separate columns, so that words may hold spaces, unless it takes spaces to make the rows even. */
function usesTabs(lines: string[]): boolean {
  const tabbed = lines.filter((line) => line.trimStart().includes("\t"));
  const gapCounts = lines.map((line) => splitAtSpaces(line).length);
  // In a list of bare words, the few that hold a space are still one word each.
  if (tabbed.length === 0) return share(gapCounts, (count) => count === 1) > 0.9;
  if (2 * tabbed.length < gapCounts.filter((count) => count > 1).length) return false;
  const isEven = lines.length > 2 && gapCounts.every((count) => count === gapCounts[0]);
  return !(isEven && share(lines, (line) => splitAtTabs(trimGaps(line)).length !== gapCounts[0]) > 0.5);
}

/** The usual number of columns, or one more if the usual row only leaves the last of them empty. */
function widthOf(rows: string[][], lines: string[]): number | undefined {
  const usual = commonest(rows.map((row) => row.length).filter((count) => count > 1));
  if (usual === undefined) return rows[0]?.length;
  const isLastEmpty = rows.every((row, index) => row.length !== usual || lines[index].endsWith("\t"));
  return isLastEmpty && rows.some((row) => row.length === usual + 1) ? usual + 1 : usual;
}

/** Whether the first column runs 1, 2, 3 in each sentence, and is not itself the words, as in `1 CD`, `2 CD`. */
function isNumbered(rows: string[][]): boolean {
  const follows = (row: string[], index: number): boolean =>
    row[0] === "1" || (index > 0 && row[0] === String(Number(rows[index - 1][0]) + 1));
  const isBeforeOneTag = rows.every((row) => row[1] === rows[0][1] && looksLikeTag(row[1]));
  return rows.some((row) => row[0] === "2") && rows.every(follows) && !isBeforeOneTag;
}

export function areTagsFirst(rows: string[][]): boolean {
  const [firsts, lasts] = [0, -1].map((column) => rows.map((row) => row.at(column) ?? ""));
  const isSpelledSo = share(firsts, looksLikeTag) > 0.7 && share(lasts, looksLikeTag) < 0.3;
  return rows.length >= 20 && isSpelledSo && new Set(lasts).size > 2 * new Set(firsts).size;
}

/** Refuses rows that seem to have the tag first, which would train a tagger to guess words from tags. */
function checkOrder(rows: string[][]): void {
  if (areTagsFirst(rows)) {
    throw new InputError(
      `the tags seem to be in the first column, not the last; give --column 1, or --column ${rows[0].length} if they are last`,
    );
  }
}

/** Refuses a second row that names the columns, below a first that could be a token or more of the header. */
function checkSecondRow(rows: string[][], line: number, options: SyntaxOptions): void {
  const [, names, ...below] = rows;
  const last = names?.at(-1) ?? "";
  if (!isTagName(last) || looksLikeTag(last) || !isHeader(names, options)) return;
  if (below.some((row) => row.at(-1) === last)) return;
  throw new InputError(
    "the header seems to take two rows; remove the first, or give --format columns if both are tokens",
    { line },
  );
}

function open({ lines }: Sample, options: SyntaxOptions): ScannedSyntax {
  const { plainColumns: isPlain, model } = options;
  const header = isPlain ? -1 : findHeader(lines, options);
  const body = lines.slice(header + 1);
  const hasMarkers = !isPlain && usesMarkers(body);
  const rowTexts = isPlain ? body.filter((line) => trimGaps(line) !== "") : tokenLines(body);
  const isTabbed = !isPlain && (header >= 0 ? lines[header].includes("\t") : usesTabs(rowTexts));
  const split = isTabbed ? splitAtTabs : splitAtSpaces;
  const rows = rowTexts.map((line) => split(trimGaps(line)));
  const names = header < 0 ? [] : split(trimGaps(lines[header]));
  const width =
    names.length || (isPlain ? rows[0]?.length : widthOf(rows, rowTexts)) || (model?.columnCount ?? 1);

  const mayBeNumbered =
    !isPlain && !options.keepNumbers && (model ? model.columnCount === 1 && width > 1 : width === 3);
  const word = header >= 0 ? names.findIndex(isWordName) : Number(mayBeNumbered && isNumbered(rows));
  const usable = Array.from({ length: width }, (_, column) => column).slice(word);
  const lastColumn = usable.length > 1 ? width - 1 : -1;
  const defaultTag = names.some(isTagName) ? names.findLastIndex(isTagName) : lastColumn;
  const asked = options.column === undefined ? defaultTag : findColumn(options.column, names, width);
  const firstLine = lines.indexOf(rowTexts[0]) + 1;
  const { inputs, tag } = assignRoles(usable, asked, options, firstLine || undefined);
  if (!options.format && !model && !isPlain && header < 0) {
    checkSecondRow(rows, firstLine, options);
    if (options.column === undefined) checkOrder(rows);
  }
  const areInputsFirst = inputs.every((column, index) => column === index);
  const seenTags = new Set(rows.map((row) => row[tag]));
  /** A row may lack its tag only where that leaves no doubt about which column is missing. */
  const fewest =
    !isPlain && tag === width - 1 && (options.hints || inputs.length === 1)
      ? inputs[inputs.length - 1] + 1
      : width;
  const isBreak = (line: string): boolean =>
    line === "" ||
    (hasMarkers && SENTENCE_MARKER.test(line)) ||
    (!isPlain && line[0] === "-" && DOCUMENT_MARKER.test(line));

  /** Reads a row of a file of tabs that has spaces in their place, or has tabs to spare. */
  function mend(line: string, fields: string[]): string[] {
    const loose = splitAtGaps(line);
    if (loose.length === width && (fields.length > width || seenTags.has(loose[tag]))) return loose;
    if (fields.length === 1 && loose.length > 1 && width > 1 && !model) {
      throw new InputError(
        "this row has spaces where the others have tabs; put a tab before its tag, or after it if it has none, or # before a title",
      );
    }
    return fields;
  }

  function readRecord(text: string): RecordRow | "skip" | "break" {
    const line = trimGaps(text);
    if (isBreak(line) || (header >= 0 && line === trimGaps(lines[header]))) return "break";
    if (!isPlain && isComment(line)) return "skip";
    let fields = split(line);
    let cut = line.length;
    if (fields.length !== width) {
      if (!isPlain && line.startsWith("# ") && !line.includes("\t") && !seenTags.has(line.slice(2)))
        return "skip";
      const padded = isTabbed ? splitAtTabs(text) : fields;
      if (fields.length < width && padded.length >= width)
        [fields, cut] = [padded.slice(0, width), text.length];
      else if (isTabbed) fields = mend(line, fields);
      if (fields.length > width || (fields.length < width && fields.length !== fewest))
        throw raggedRowError(fields.length, width);
    }
    if (fields[inputs[0]] === "")
      throw new InputError("this row has no word; give it one, or remove the row");
    return {
      fields: areInputsFirst ? fields : inputs.map((column) => fields[column]),
      tag: fields[tag] || undefined,
      cutStart: cut,
      cutEnd: text.length,
    };
  }

  return {
    mode: { unit: "line" },
    columnCount: inputs.length,
    preambleLines: header + 1,
    joiner: "\t",
    taggedHeader: (line) => `${trimGaps(line)}\tpredicted`,
    lastBoundary: boundaryAfter((line) => isBreak(trimGaps(line))),
    readRecord,
  };
}

export const columns: Format = {
  open,
  holds: { tags: true, columns: true, spaces: true },
  writeSentence: (rows) =>
    `${rows.map(({ fields, tag }) => `${fields.join("\t")}\t${tag ?? ""}\n`).join("")}\n`,
};
