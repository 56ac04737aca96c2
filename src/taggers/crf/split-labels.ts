/** Finds the parts of a tagset's labels from how they are spelled. */
import type { TagParts } from "../../lattice/tag-parts.ts";

/** Labels that join several columns have a tab between their cells. */
const CELL_BREAK = "\t";
const EMPTY_CELL = "_";
/** A mark between two pieces, such as the one in N_NN, nn-tl or V.Past. */
const SEPARATOR = /(?<=[\p{L}\p{N}$*])[-_.+:;,|/ ]+(?=[\p{L}\p{N}])/u;
/** Fewer values than this are more likely to be abbreviations than codes with a letter for each feature. */
const LEAST_CODES = 64;

type Scheme = (cell: string) => string[];

const byFeature: Scheme = (cell) => cell.split("|");
const bySeparator: Scheme = (cell) => cell.split(SEPARATOR);
/** A hyphen stands for a feature that does not apply. */
const byPosition: Scheme = (cell) =>
  [...cell].flatMap((letter, place) => (place > 0 && letter === "-" ? [] : `${place + 1}:${letter}`));
/** In codes of several lengths, such as Ncmsn and Vmip3s, what a position means depends on the first letter. */
const byCategoryAndPosition: Scheme = (cell) =>
  byPosition(cell).map((piece, place) => (place > 0 ? `${[...cell][0]} ${piece}` : piece));

function schemeOf(cells: readonly string[]): Scheme {
  const values = [...new Set(cells)].filter((cell) => cell !== EMPTY_CELL);
  const shareOf = (test: (cell: string) => boolean): number => values.filter(test).length / values.length;
  const usualLength = values.map(({ length }) => length).sort((first, second) => first - second)[
    values.length >> 1
  ];
  if (shareOf((cell) => /[^|=]=[^|=]+\|/.test(cell)) >= 0.25) return byFeature;
  if (usualLength >= 5 && shareOf(({ length }) => length === usualLength) >= 0.9) return byPosition;
  if (shareOf((cell) => SEPARATOR.test(cell)) >= 0.25) return bySeparator;
  return values.length >= LEAST_CODES ? byCategoryAndPosition : () => [];
}

interface Part {
  name: string;
  /** The labels that have it, ascending, and how many tokens have those. */
  labels: number[];
  tokens: number;
  /** Whether it is made of other parts, so that the labels can do without it. */
  isWhole: boolean;
}

/** Every part, with those that the same labels have taken as one; and [label] → its first. */
function allParts(labels: readonly string[], counts: ArrayLike<number>): { parts: Part[]; firsts: Part[] } {
  const rows = labels.map((label) => label.split(CELL_BREAK));
  const width = Math.max(...rows.map(({ length }) => length));
  const schemes = Array.from({ length: width }, (_, column) =>
    schemeOf(rows.map((cells) => cells[column] ?? EMPTY_CELL)),
  );
  const found = new Map<string, Part>();
  const add = (label: number, column: number, name: string, isWhole: boolean): Part => {
    const key = `${column} ${isWhole} ${name}`;
    const part = found.get(key) ?? { name, labels: [], tokens: 0, isWhole };
    found.set(key, part);
    if (part.labels.at(-1) === label) return part;
    part.labels.push(label);
    part.tokens += counts[label];
    return part;
  };
  const firsts = rows.map((cells, label) => {
    const own = cells.flatMap((cell, column) => {
      const pieces = cell === EMPTY_CELL ? [] : schemes[column](cell);
      return [
        ...pieces.map((piece) => add(label, column, piece, false)),
        add(label, column, cell, pieces.length > 0),
      ];
    });
    add(label, width, labels[label], true);
    return own[0];
  });
  const merged = new Map<string, Part>();
  for (const part of [...found.values()].sort(
    (first, second) => Number(first.isWhole) - Number(second.isWhole),
  ))
    if (!merged.has(String(part.labels))) merged.set(String(part.labels), part);
  return {
    parts: [...merged.values()],
    firsts: firsts.map(({ labels: own }) => merged.get(String(own)) as Part),
  };
}

/** Rows of weights are as wide as there are parts, so only this many wholes are kept: those with most tokens. */
const MOST_WHOLES = 64;

/** `counts` is [label] → how many tokens have it. */
export function splitLabels(labels: readonly string[], counts: ArrayLike<number>): TagParts {
  const { parts: all, firsts } = allParts(labels, counts);
  const wholes = all.filter(({ isWhole }) => isWhole).sort((first, second) => second.tokens - first.tokens);
  const kept = [...all.filter(({ isWhole }) => !isWhole), ...wholes.slice(0, MOST_WHOLES)];
  kept.sort((first, second) => second.labels.length - first.labels.length);
  const lists = firsts.map((first) => [kept.indexOf(first)]);
  for (const [index, part] of kept.entries())
    for (const label of part.labels) if (part !== firsts[label]) lists[label].push(index);
  // Labels such as A_B and B_A have the same pieces, and need a part of their own to be told apart.
  const names = kept.map(({ name }) => name);
  const seen = new Set<string>();
  for (const [label, list] of lists.entries()) {
    if (seen.has(String(list.toSorted()))) list.push(names.push(labels[label]) - 1);
    seen.add(String(list.toSorted()));
  }
  const starts = new Int32Array(labels.length + 1);
  for (const [label, { length }] of lists.entries()) starts[label + 1] = starts[label] + length;
  return { kind: "parts", names, starts, parts: Uint16Array.from(lists.flat()) };
}
