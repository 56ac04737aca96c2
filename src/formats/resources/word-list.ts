/** A word list: on each line a word and its categories, as a spreadsheet or a dictionary tool saves them. */
import { InputError } from "../../errors.ts";
import type { FormatName } from "../format.ts";
import { decodeText, isBlank, markLength, splitLines, takeSample, withoutMark } from "../lines.ts";
import { parseCorpus } from "../parse.ts";
import { looksLikeTag, most, share } from "../recognition/evidence.ts";
import { recognizeFormat } from "../recognition/recognize.ts";
import { readRows, sampleRows } from "../records/rows.ts";
import { splitAtGaps } from "../table.ts";

/** A word, and one or more categories in a text, as src/corpus/word-list.ts takes them. */
type Entry = [word: string, categories: string];

const WORD_NAME = /^(words?|tokens?|forms?|word ?form|head ?word|lemma|lexeme|entry)$/i;
const CATEGORY_NAME =
  /^((pos[ _-]?)?tags?|labels?|[ux]?pos|parts?[ _-]of[ _-]speech|(word[ _-])?class(es)?|(grammatical )?(categor(y|ies)|info\.?))[ _]?\d?$/i;
/** Those that a corpus has, and a list of words does not. */
const CORPUS_FORMATS: readonly FormatName[] = ["conllu", "jsonl", "ssf", "inline"];
/** Fewer values than this may all differ by chance. */
const FEW = 20;
/** More than most words have categories. */
const MOST_SPACED_CELLS = 6;

const isWordName = (name: string): boolean => WORD_NAME.test(name.trim());
const isHeader = (row: string[]): boolean =>
  row.some(isWordName) && row.some((name) => CATEGORY_NAME.test(name.trim()));

/** Whether a delimiter stands between the columns, and not between the categories as in `walk N,V`. */
function partsColumns(delimiter: string, lines: string[]): boolean {
  const rows = sampleRows(lines, delimiter);
  const parted = rows.filter((row) => row.length > 1);
  if (rows.slice(0, FEW).some(isHeader)) return true;
  if (!most(rows, (row) => row.length > 1)) return false;
  return delimiter === "\t" || share(parted, ([word]) => !/[\s,;]/.test(word.trim())) >= 0.25;
}

function rowsOf(bytes: Uint8Array, opening: string[]): string[][] {
  const text = decodeText(bytes);
  const lines = opening.filter((line) => !/^(#|sep=.$)/.test(line));
  const delimiter = ["\t", ";", ","].find((mark) => partsColumns(mark, lines));
  if (!delimiter) {
    const filled = lines.filter((line) => !isBlank(line));
    if (most(filled, (line) => splitAtGaps(line).length > MOST_SPACED_CELLS))
      throw new InputError(
        "this seems to be running text or vectors; if it is a word list, put tabs between its columns",
      );
    return splitLines(text).map((line) => splitAtGaps(withoutMark(line)));
  }
  // A list that is typed by hand may have spaces for some of its tabs.
  return Array.from(readRows(bytes.subarray(markLength(bytes)), delimiter, true), (row) =>
    delimiter === "\t" && row.length === 1 ? splitAtGaps(row[0]) : row,
  );
}

function valuesOf(rows: string[][], column: number): string[] {
  return rows.flatMap((row) => row[column]?.split(/[,;]?\s+/, 1)[0] || []);
}

/** Whether values are too various to be categories, as words, glosses and counts are. */
function areOpen(values: string[], isTag: (value: string) => boolean): boolean {
  const isVarious = values.length >= FEW && new Set(values).size > 0.75 * values.length;
  return isVarious && !most(values, isTag);
}

/** Without a header, the words come first, and the categories are in the column of fewest values and those like it. */
function findCategories(rows: string[][], isTag: (value: string) => boolean): number[] {
  const width = rows.reduce((widest, row) => Math.max(widest, row.length), 0);
  const columns = Array.from({ length: Math.min(width, FEW) }, (_, column) => valuesOf(rows, column));
  const [words, second = []] = columns;
  const hasFewValues = words.length >= FEW && 4 * new Set(words).size < new Set(second).size;
  if (hasFewValues || (most(words, isTag) && !most(second, isTag)))
    throw new InputError("the first column seems to hold the categories; put the words first");
  const isFilled = (column: number): boolean => column === 1 || 2 * columns[column].length >= rows.length;
  // A column that says one thing throughout, such as a source or a language, tells no words apart. It may have a heading.
  const isConstant = (values: string[]): boolean => values.length > 2 && new Set(values.slice(1)).size === 1;
  const rankOf = (column: number): number =>
    (isConstant(columns[column]) ? rows.length + 1 : new Set(columns[column]).size) -
    rows.length * share(columns[column], isTag);
  const [best] = [...columns.keys()]
    .filter((column) => column > 0 && isFilled(column) && !areOpen(columns[column], isTag))
    .sort((first, later) => rankOf(first) - rankOf(later));
  if (best === undefined)
    throw new InputError("no column holds categories; give a word and then its categories on each line");
  const known = new Set(columns[best]);
  const isLike = (value: string): boolean => known.has(value) || isTag(value) || looksLikeTag(value);
  const isSmall = (column: number): boolean => rows.length < FEW && !isFilled(column);
  return [...columns.keys()].filter(
    (column) => column > 0 && (most(columns[column], isLike) || isSmall(column)),
  );
}

function entriesOf(rows: string[][], labels: readonly string[]): Entry[] {
  const tags = new Set(labels);
  const header = rows.slice(0, FEW).findIndex(isHeader);
  const names = rows[header] ?? [];
  const body = rows.slice(header + 1);
  // A column of lemmas is the words' only if there is no other.
  const form = names.findIndex((name) => isWordName(name) && !/lemma/i.test(name));
  const word = form >= 0 ? form : Math.max(0, names.findIndex(isWordName));
  const categories =
    header < 0
      ? findCategories(body, (value) => tags.has(value))
      : [...names.keys()].filter((at) => CATEGORY_NAME.test(names[at]));
  const entries = body.flatMap((row) =>
    categories.flatMap((at): Entry[] => (row[word] && row[at] ? [[row[word], row[at]]] : [])),
  );
  const used = new Set([
    ...labels,
    ...entries.flatMap(([own, category]) => (own[0] === "#" ? [] : category)),
  ]);
  // A line that opens with # is a comment, unless it has a category.
  return entries.filter(([own, category]) => own[0] !== "#" || used.has(category) || looksLikeTag(category));
}

/** Whether it is a tagged corpus: in a format of its own, or with sentences of rows that have further columns. */
function isCorpus(lines: string[]): boolean {
  const widths = new Set(lines.map((line) => splitAtGaps(line).length));
  if (widths.size === 2 && Math.max(...widths) > 2 && lines.slice(1, -2).some(isBlank)) return true;
  try {
    return CORPUS_FORMATS.includes(recognizeFormat(lines, {}));
  } catch (error) {
    // What is not clearly any corpus may still be a list.
    if (error instanceof InputError) return false;
    throw error;
  }
}

/** The entries of a word list, or of a tagged corpus. `labels` are the training corpus's tags. */
export function parseWordList(bytes: Uint8Array, labels: readonly string[]): Entry[] {
  const { lines } = takeSample(bytes);
  if (isCorpus(lines)) {
    const { types, tokens, labels: ids, labelNames } = parseCorpus(bytes);
    return [...tokens].flatMap((type, token): Entry[] =>
      ids[token] < 0 ? [] : [[types.columns[0][type], labelNames[ids[token]]]],
    );
  }
  const rows = rowsOf(bytes, lines)
    .map((row) => row.map((cell) => cell.trim()))
    .filter((row) => row.some(Boolean));
  const entries = rows.length > 0 ? entriesOf(rows, labels) : [];
  if (entries.length === 0)
    throw new InputError("the word list is empty; give a word and its categories on each line");
  return entries;
}
