/** A word list: on each line a word and its categories, as a spreadsheet or a dictionary tool saves them. */
import { parseCsv } from "#csv";
import { InputError } from "../../errors.ts";
import { looksLikeTag, most, nearlyAll, share } from "../evidence.ts";
import type { FormatName } from "../format.ts";
import { decodeText, isBlank, splitLines, takeSample, withoutMark } from "../lines.ts";
import { parseCorpus } from "../parse.ts";
import { recognizeFormat } from "../recognize.ts";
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
const SAMPLE_LINES = 200;

function rowsOf(text: string, lines: string[]): string[][] {
  const sample = lines.filter((line) => !isBlank(line) && line[0] !== "#").slice(0, SAMPLE_LINES);
  if (most(sample, (line) => line.trim().includes("\t"))) {
    // Between tabs a quotation mark may be a word, so only a whole cell counts as quoted.
    const unquote = (cell: string): string => /^"(.+)"$/.exec(cell)?.[1].replaceAll('""', '"') ?? cell;
    return lines.map((line) => (line.includes("\t") ? line.split("\t").map(unquote) : splitAtGaps(line)));
  }
  const delimiter = [";", ","].find(
    (mark) =>
      nearlyAll(sample, (line) => line.includes(mark)) &&
      most(sample, (line) => line[0] === '"' || /^[^ ,;]+$/.test(line.split(mark)[0].trim())),
  );
  if (!delimiter) return lines.map(splitAtGaps);
  try {
    return parseCsv(text, {
      delimiter,
      relax_column_count: true,
      relax_quotes: true,
      record_delimiter: ["\r\n", "\n", "\r"],
    });
  } catch (error) {
    throw new InputError(`this is not valid CSV: ${(error as Error).message}`);
  }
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
  const rankOf = (column: number): number =>
    new Set(columns[column]).size - rows.length * share(columns[column], isTag);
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
  const isWordName = (name: string): boolean => WORD_NAME.test(name);
  const header = rows
    .slice(0, FEW)
    .findIndex((row) => row.some(isWordName) && row.some((name) => CATEGORY_NAME.test(name)));
  const names = rows[header] ?? [];
  const body = rows.slice(header + 1);
  // A column of lemmas is the words' only if there is no other.
  const word =
    Math.max(
      0,
      names.findIndex((name) => isWordName(name) && !/lemma/i.test(name)) + 1 ||
        names.findIndex(isWordName) + 1,
      1,
    ) - 1;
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
  if (isCorpus(takeSample(bytes).lines)) {
    const { types, tokens, labels: ids, labelNames } = parseCorpus(bytes);
    return [...tokens].flatMap((type, token): Entry[] =>
      ids[token] < 0 ? [] : [[types.columns[0][type], labelNames[ids[token]]]],
    );
  }
  const text = withoutMark(decodeText(bytes));
  const rows = rowsOf(text, splitLines(text).map(withoutMark))
    .map((row) => row.map((cell) => cell.trim()))
    .filter((row) => row.some(Boolean));
  if (rows.length === 0)
    throw new InputError("the word list is empty; give a word and its categories on each line");
  return entriesOf(rows, labels);
}
