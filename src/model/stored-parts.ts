/** The stored forms of what several families hold. */
import type { AttributeNames } from "../features/names.ts";
import { columnsRead, parseTemplate } from "../features/templates.ts";
import { functionsWith, type WordKnowledge } from "../features/word-knowledge.ts";
import type { WordTags } from "../words/word-tags.ts";
import { areIndexes, areWithin, haveLength, sumWithin } from "./bounds.ts";
import { array, type Fields, integer, list, oneOf, optional, record, texts } from "./form.ts";
import { morphology, pseudoWords } from "./stored-language.ts";

/** No corpus is this wide, and each column has a table of its own. */
const MOST_COLUMNS = 1_000_000;
export const integers = array<Int32Array>(Int32Array);
export const shorts = array<Uint16Array>(Uint16Array);
export const floats = array<Float32Array>(Float32Array);

/** The fields that every model has. */
export function modelFields<Kind extends string>(
  kind: Kind,
): Fields<{ kind: Kind; labels: string[]; columnCount: number }> {
  return {
    kind: ["family", oneOf(kind)],
    labels: ["labels", texts],
    columnCount: ["columns", integer(1, MOST_COLUMNS)],
  };
}

/** Whether `starts` cuts the entries into `rowCount` rows, each of one label or more, all different. */
export function areLabelRows(
  { starts, labels }: { starts: Int32Array; labels: Uint16Array },
  rowCount: number,
  labelCount: number,
): boolean {
  if (starts.length !== rowCount + 1 || starts[0] !== 0 || starts[rowCount] !== labels.length) return false;
  const lastRows = new Int32Array(labelCount).fill(-1);
  for (let row = 0; row < rowCount; row++) {
    if (starts[row] >= starts[row + 1]) return false;
    for (let entry = starts[row]; entry < starts[row + 1]; entry++) {
      // A label out of bounds has no last row, and fails this too.
      if (!(lastRows[labels[entry]] < row)) return false;
      lastRows[labels[entry]] = row;
    }
  }
  return true;
}

/** Whether rows of these sizes, each of at most all labels, have just these entries. */
export function areSizedRows(rowSizes: Uint16Array, labels: Uint16Array, labelCount: number): boolean {
  return sumWithin(rowSizes, 0, labelCount) === labels.length && areIndexes(labels, labelCount);
}

export const wordTags = record<WordTags>(
  {
    words: ["words", texts],
    pseudoWords: ["pseudoWords", pseudoWords],
    starts: ["starts", integers],
    labels: ["labels", shorts],
    counts: ["counts", floats],
  },
  ({ labels, counts }) => counts.length === labels.length && areWithin(counts, 1, 2 ** 32),
);

export function fitsLabels(table: WordTags, labels: readonly string[]): boolean {
  return areLabelRows(table, table.words.length + table.pseudoWords.length + 1, labels.length);
}

/** A run without macros has only one name to give. */
const run = record<AttributeNames["runs"][number]>(
  { literals: ["literals", texts], count: ["count", integer()], parts: ["parts", list(integers)] },
  ({ literals, count, parts }) =>
    literals.length === parts.length + 1 && haveLength(count, ...parts) && (parts.length > 0 || count <= 1),
);

export const attributeNames = record<AttributeNames>(
  { strings: ["strings", texts], runs: ["runs", list(run)] },
  ({ strings, runs }) => runs.every(({ parts }) => parts.every((part) => areIndexes(part, strings.length))),
);

export function countNames({ runs }: AttributeNames): number {
  return runs.reduce((sum, { count }) => sum + count, 0);
}

export const knowledge = record<WordKnowledge>({
  frequent: ["frequent", optional(texts)],
  morphology: ["morphology", optional(morphology)],
});

/** Whether the templates read only the first `columnCount` columns. One that does not parse throws. */
export function readWithin(templates: readonly string[], columnCount: number): boolean {
  const functions = functionsWith();
  return columnsRead(templates.map((template) => parseTemplate(template, 1, functions))) <= columnCount;
}
