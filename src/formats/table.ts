/** What the formats made of rows and columns have in common: finding a table's shape, and the part each column plays. */

import { isSameName, targetNamed } from "../corpus/targets.ts";
import { InputError, UsageError } from "../errors.ts";
import { normalize } from "../text/normalize.ts";
import type { Syntax, SyntaxOptions } from "./format.ts";
import { commonest, isOneWord, isPhrase, looksLikeTag, most } from "./recognition/evidence.ts";

const WORD_NAME = /^(words?|tokens?|forms?|word ?form|text)$/i;
const TAG_NAME =
  /^((pos|ner|chunk|gold|bis|[ux]pos)?[ _-]?(tags?|labels?)|[ux]?pos|ner|chunk|part[ _-]of[ _-]speech|class|category)$/i;
const SENTENCE_NAME = /^(sentence|sent|s)[ _.-]?(#|id|idx|index|no\.?|num|number)?$/i;

const SENTENCE_MARKER = /^<\/?(s|sentence)( [^<>]*=[^<>]*)?>([ \t]|$)/i;
/** With a real tag after it, and not only placeholders or a document's name, it is a word. */
const DOCUMENT_MARKER = /^-DOCSTART-([ \t]+(-X-|-DOCSTART-|[O_-]))*([ \t]+\(.*|[ \t]*)$/;
/** A `#` that is a token has a tab after it, or else no name and equals sign. */
export const NAMED_COMMENT = /^# ?(new(doc|par)$|[A-Za-z_.]+( id)? = [^\t]*$)/;

export const EMPTY_ROW = /^[\s,;]*$/;

/** A title may take this many lines above the header. */
export const MOST_PREAMBLE_LINES = 12;

export interface Table {
  delimiter: string;
  /** The index of the header line, or -1. */
  header: number;
  names: string[];
  /** The sample's rows of tokens. */
  rows: string[][];
  width: number;
  /** The columns of the words and of the sentence ids; the latter may be -1. */
  word: number;
  sentence: number;
  /** Whether a row starts a sentence, by the number in its first cell. */
  isFirst(cell: string): boolean;
  /** Whether a line, without the gaps at its end, stands between sentences. */
  isBreak(line: string): boolean;
}

export function splitAtGaps(line: string): string[] {
  return line.match(/[^ \t]+/g) ?? [];
}

/** Without spaces and tabs at the end. Other white space, such as a no-break space, may be a token. */
export function trimGaps(line: string): string {
  let end = line.length;
  while (line[end - 1] === " " || line[end - 1] === "\t") end--;
  return line.slice(0, end);
}

export function splitCells(line: string, delimiter: string): string[] {
  const cells = line.split(delimiter);
  if (delimiter === " ") return cells.includes("") || line.includes("\t") ? splitAtGaps(line) : cells;
  return line.includes(" ") ? cells.map((cell) => trimGaps(cell).replace(/^ +/, "")) : cells;
}

/** A line's cells without quotation marks, which is near enough to tell a table's shape without loading the parser. */
function glanceAtCells(line: string, delimiter: string): string[] {
  if (delimiter === " " || !line.includes('"')) return splitCells(trimGaps(line), delimiter);
  const unquote = (field: string): string => field.slice(1, -1).replaceAll(delimiter, "_");
  return splitCells(
    trimGaps(line.replace(delimiter === "\t" ? /"[^"\t]+"/g : /"[^"]*"/g, unquote)),
    delimiter,
  );
}

/** Whether a row names its columns. One name could be chance, so it takes the word's and another. */
export function isHeader(names: string[], { column, target, laterTargets = [] }: SyntaxOptions): boolean {
  const isOther = (name: string): boolean =>
    TAG_NAME.test(name) ||
    SENTENCE_NAME.test(name) ||
    [column ?? target, ...laterTargets].some((each) => isSameName(name, each));
  return names.some((name) => WORD_NAME.test(name)) && names.some(isOther);
}

/** The index of the header line, or -1. Rows as wide as it follow, and no line of a title above it has a tag. */
function findHeader(lines: string[], delimiter: string, options: SyntaxOptions): number {
  const split = (line: string): string[] => glanceAtCells(line, delimiter);
  const opening = lines.slice(0, MOST_PREAMBLE_LINES).map(split);
  const index = opening.findIndex((names) => isHeader(names, options));
  if (index < 0) return -1;
  const names = opening[index];
  const rest = lines.slice(index + 1).filter((line) => !EMPTY_ROW.test(line) && line !== lines[index]);
  const rows = rest.map(split).filter((row) => !isOneWord(row.join(" ")));
  const below = rows.filter((row) => row.length === names.length);
  const isToken = (row: string[]): boolean =>
    row.length === names.length && below.some((other) => other.at(-1) && other.at(-1) === row.at(-1));
  const fits =
    delimiter === "\t" || options.format || 2 * below.length > rows.length - Number(!options.model);
  return fits && !opening.slice(0, index).some(isToken) ? index : -1;
}

/** Whether a delimiter is what parts the columns of lines that have no header. */
function partsColumns(lines: string[], delimiter: string): boolean {
  const hasColumns = (line: string): boolean => line.trim().includes(delimiter);
  const opensWithWord = (line: string): boolean => isOneWord(line.split(delimiter)[0].trim());
  if (delimiter === " ") return most(lines, hasColumns);
  if (delimiter !== "\t")
    return most(lines, hasColumns) && (opensWithWord(lines[0]) || most(lines, opensWithWord));
  // Words between tabs may hold spaces, but not on every row alike.
  const wide = lines.filter((line) => !isOneWord(line.trim()));
  const isEven = (): boolean => new Set(wide.map((line) => splitAtGaps(line).length)).size === 1;
  return (
    most(wide, hasColumns) && !(wide.length > 2 && most(wide, (line) => /\S +\S/.test(line)) && isEven())
  );
}

/** `<s>` is a word like any other, unless such rows open the file or stand where blank lines would. */
function breakTest(lines: string[]): Table["isBreak"] {
  const filled = lines.filter((line) => line !== "");
  const closes = filled.some((line) => line[1] === "/" && SENTENCE_MARKER.test(line));
  const hasMarkers = closes && (SENTENCE_MARKER.test(filled[0]) || filled.length === lines.length);
  return (line) =>
    line === "" ||
    (hasMarkers && SENTENCE_MARKER.test(line)) ||
    (line[0] === "-" && DOCUMENT_MARKER.test(line));
}

const numberIn = (cell: string): number => Number(normalize(cell));

/** What a first column of numbers counts, unless those are the words, as in `1 CD`, `2 CD`, or inputs of a model. */
function whatIsCounted(rows: string[][], width: number, options: SyntaxOptions): string | undefined {
  const { model, keepNumbers, columnCount = model?.columnCount ?? 1 } = options;
  const hasTags = !model || (columnCount > 1 && most(rows, (row) => model.labels.includes(row[width - 1])));
  const areWords = rows.every((row) => row[1] === rows[0][1] && looksLikeTag(row[1]));
  const areNumbers = rows.every(([cell]) => Number.isInteger(numberIn(cell)));
  if (width - Number(hasTags) <= columnCount || areWords || !areNumbers) return;
  const numbers = rows.map(([cell]) => numberIn(cell));
  const steps = numbers.slice(1).map((number, at) => (rows[at + 1][0] === "" ? 0 : number - numbers[at]));
  const counts = steps.every((step, at) => step === 1 || numbers[at + 1] === numbers[0]);
  if (counts && !most(steps, (step) => step === 0)) return keepNumbers ? undefined : "tokens";
  return steps.includes(0) && steps.every((step) => step >= 0) ? "sentences" : undefined;
}

/** The table that the lines make with the likeliest of these delimiters, whether or not they are one. */
export function findTable(lines: string[], delimiters: string[], options: SyntaxOptions): Table {
  const headers = delimiters.map((delimiter) => findHeader(lines, delimiter, options));
  const header = headers.find((index) => index >= 0) ?? -1;
  const body = lines.slice(header + 1);
  const isBreak = breakTest(body.map(trimGaps));
  const texts = body.filter((line) => !isBreak(trimGaps(line)) && !NAMED_COMMENT.test(line));
  const likeliest = header < 0 ? delimiters.find((each) => partsColumns(texts, each)) : undefined;
  const delimiter = likeliest ?? delimiters[headers.indexOf(header)];
  const names = header < 0 ? [] : glanceAtCells(lines[header], delimiter);
  const cells = texts.map((line) => glanceAtCells(line, delimiter)).filter((row) => row.some(Boolean));
  const filled = Math.max(2, names.length, ...cells.map((row) => row.findLastIndex(Boolean) + 1));
  const rows = cells.map((row) => row.slice(0, filled));
  // A row that ends in a tab may only have left its last column empty.
  const whole = rows.filter((row, at) => row.length > 1 && !texts[at].endsWith("\t"));
  const usual = commonest((whole.length > 0 ? whole : rows).map((row) => row.length));
  const width = names.findLastIndex(Boolean) + 1 || (usual ?? 1);
  const counted = whatIsCounted(rows, width, options);
  const sentence =
    header < 0 && counted === "sentences" ? 0 : names.findIndex((name) => SENTENCE_NAME.test(name));
  // Beside a column of words, `text` holds the sentence.
  const named = names.findIndex((name) => WORD_NAME.test(name) && !isSameName(name, "text"));
  const word =
    header < 0
      ? Number(counted !== undefined)
      : named < 0
        ? names.findIndex((name) => WORD_NAME.test(name))
        : named;
  const first = counted === "tokens" && word > 0 && sentence < 0 ? numberIn(rows[0][0]) : undefined;
  const isFirst = (cell: string): boolean => first !== undefined && numberIn(cell) === first;
  return { delimiter, header, names, rows, width, word, sentence, isFirst, isBreak };
}

/** The index of the column that `--column` names. */
export function findColumn(column: number | string, names: readonly string[], width: number): number {
  const index = /^\d+$/.test(String(column))
    ? Number(column) - 1
    : names.findIndex((name) => isSameName(name, column));
  if (index >= 0 && index < width) return index;
  const named = names.length > 0 ? `, or one of ${names.join(", ")}` : "";
  throw new UsageError(`there is no column "${column}"; give --column a number from 1 to ${width}${named}`);
}

interface Roles extends Pick<Syntax, "target" | "description"> {
  /** The word's column, then the other inputs'. */
  inputs: number[];
  /** The tags' column, or -1. */
  tag: number;
}

/**
 * Picks the tags' column, and the inputs: those from the word up to it. Columns after the tags are further
 * annotation, which a tagger would not have when it runs.
 */
export function assignRoles(table: Table, { column, target, model, laterTargets }: SyntaxOptions): Roles {
  const { names, rows, width, word, sentence, header } = table;
  if (rows.length > 1 && most(rows, (row) => isPhrase(row[word]))) {
    const remedy = "give each token a row, with a column of sentence ids, or give --format text";
    throw new InputError(`the rows hold whole sentences; ${remedy}`, { line: header + 2 });
  }
  const usable = Array.from({ length: width }, (_, at) => at).filter((at) => at >= word && at !== sentence);
  const own = names.findIndex((name) => isSameName(name, target));
  const named = own >= 0 ? own : names.findLastIndex((name) => TAG_NAME.test(name));
  const usual = named >= 0 || usable.length === 1 ? named : usable[usable.length - 1];
  let tag = column === undefined ? usual : findColumn(column, names, width);
  let inputs = usable.filter(
    (at) => at !== tag && !laterTargets?.some((name) => isSameName(name, names[at])),
  );
  if (inputs.length === 0) throw new UsageError("--column names the only column, which leaves no words");
  if (!model) inputs = inputs[0] < tag ? inputs.filter((at) => at < tag) : inputs;
  else if (inputs.length >= model.columnCount) inputs = inputs.slice(0, model.columnCount);
  else if (usable.length === model.columnCount) [inputs, tag] = [usable, -1];
  else {
    throw new InputError(
      `the model reads ${model.columnCount} columns for each token, but this has ${usable.length}; give it the columns that it was trained on`,
      { line: header + 2 },
    );
  }
  const nameOf = (at: number): string => `column ${at + 1}${names[at] ? ` (${names[at]})` : ""}`;
  const others = inputs.length > 1 ? `, ${inputs.length - 1} more for input` : "";
  const tags = model || tag < 0 ? "" : `, tags in ${nameOf(tag)}`;
  const description = `words in ${nameOf(inputs[0])}${others}${tags}`;
  return { inputs, tag, target: names[tag] ? targetNamed(names[tag]) : undefined, description };
}

/** The header of a table that is written anew. */
export function columnNames(columnCount: number, targets: readonly string[] = ["tag"]): string[] {
  return ["word", ...Array.from({ length: columnCount - 1 }, (_, index) => `column${index + 2}`), ...targets];
}

/** What tagging adds to a header. */
export function addedNames({ targets }: SyntaxOptions): string[] {
  return targets?.map((name) => `predicted_${name.toLowerCase()}`) ?? ["predicted"];
}

export function raggedRowError(found: number, width: number, line?: number): InputError {
  return new InputError(
    `this row has ${found} column${found === 1 ? "" : "s"}, but the others have ${width}; give every row the same columns`,
    { line },
  );
}

export function noWordError(line?: number): InputError {
  return new InputError("this row has no word; give it one, or remove the row", { line });
}
