/** What the formats made of rows and columns have in common. */
import { InputError, UsageError } from "../errors.ts";
import type { SyntaxOptions } from "./format.ts";

const WORD_NAME = /^(words?|tokens?|forms?|word ?form|text)$/i;
const TAG_NAME =
  /^((pos|ner|chunk|gold|bis|[ux]pos)?[ _-]?(tags?|labels?)|[ux]?pos|ner|chunk|part[ _-]of[ _-]speech|class|category)$/i;
const SENTENCE_NAME = /^(sentence|sent|s)[ _.-]?(#|id|idx|index|no\.?|num|number)?$/i;

/** A title may take this many lines above the header. */
export const MOST_PREAMBLE_LINES = 12;

export const isWordName = (name: string): boolean => WORD_NAME.test(name.trim());
export const isTagName = (name: string): boolean => TAG_NAME.test(name.trim());
export const isSentenceName = (name: string): boolean => SENTENCE_NAME.test(name.trim());

/** Whether text is spelled as most tags are, such as `N_NN`, `B-NP`, `B-person` or `PRP$`. */
export function looksLikeTag(text: string): boolean {
  return /^(\d?[A-Z][A-Z\d_$.:+*|-]*|[BIES]-\S+)$/.test(text);
}

/** Whether a row names its columns. One name could be chance, so it takes the word's and another. */
export function isHeader(names: string[], { column }: SyntaxOptions): boolean {
  const isAsked = (name: string): boolean => name.trim().toLowerCase() === String(column).toLowerCase();
  return (
    names.some(isWordName) && names.some((name) => isTagName(name) || isSentenceName(name) || isAsked(name))
  );
}

/** Whether rows fit the header above them. Prose may hold "word" and "label" too, but not in even rows. */
export function fitsHeader(rows: string[][], names: string[], { model, format }: SyntaxOptions): boolean {
  const filled = rows.filter((row) => row.join("").trim() !== "");
  if (format || filled.length === 0) return Boolean(format) || !model;
  const fits = (row: string[]): boolean =>
    row.length === names.length || (row.length === 1 && !row[0].includes(" "));
  return share(filled, fits) >= 0.5;
}

/** The index of the column that `--column` names. */
export function findColumn(column: number | string, names: readonly string[], width: number): number {
  const index = /^\d+$/.test(String(column))
    ? Number(column) - 1
    : names.findIndex((name) => name.trim().toLowerCase() === String(column).toLowerCase());
  if (index >= 0 && index < width) return index;
  const named = names.length > 0 ? `, or one of ${names.join(", ")}` : "";
  throw new UsageError(`there is no column "${column}"; give --column a number from 1 to ${width}${named}`);
}

export interface Roles {
  /** The word's column, then the other inputs'. */
  inputs: number[];
  /** The tags' column, or -1. */
  tag: number;
}

/**
 * Picks the tags' column, and the inputs: those from the word up to it. Columns after the tags are further
 * annotation, which a tagger would not have when it runs.
 */
export function assignRoles(usable: number[], tag: number, { model }: SyntaxOptions, line?: number): Roles {
  const others = usable.filter((column) => column !== tag);
  if (others.length === 0) throw new UsageError("--column names the only column, which leaves no words");
  if (!model) return { inputs: others[0] < tag ? others.filter((column) => column < tag) : others, tag };
  if (others.length >= model.columnCount) return { inputs: others.slice(0, model.columnCount), tag };
  if (usable.length === model.columnCount) return { inputs: usable, tag: -1 };
  throw new InputError(
    `the model reads ${model.columnCount} columns for each token, but this has ${usable.length}; give it the columns that it was trained on`,
    { line },
  );
}

/** The value that occurs most often; the earliest, in a tie. */
export function commonest<Value>(values: readonly Value[]): Value | undefined {
  const counts = new Map<Value, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  let best = values[0];
  for (const [value, count] of counts) if (count > (counts.get(best) ?? 0)) best = value;
  return best;
}

/** The fraction of the items that pass a test; 0 if there are none. */
export function share<Item>(items: readonly Item[], test: (item: Item) => unknown): number {
  return items.filter(test).length / (items.length || 1);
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

export function raggedRowError(found: number, width: number, line?: number): InputError {
  return new InputError(
    `this row has ${found} column${found === 1 ? "" : "s"}, but the others have ${width}; give every row the same columns`,
    { line },
  );
}
