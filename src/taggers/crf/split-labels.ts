/** Finds the parts of a corpus's labels. */
import { type Corpus, typeCount } from "../../corpus/corpus.ts";
import { PairTable } from "../../corpus/pair-table.ts";
import type { TagParts } from "../../lattice/tag-parts.ts";
import { type Scheme, schemeOf } from "./tag-schemes.ts";

/** Labels that join several columns have a tab between their cells. */
const CELL_BREAK = "\t";
const EMPTY_CELL = "_";
/**
 * Pieces alone cannot say that a word is a genitive singular or else a nominative plural, so whole cells and labels
 * are parts too. Rows of weights are as wide as there are parts, so only this many are: those with most tokens.
 */
const MOST_WHOLES = 64;

interface Part {
  name: string;
  /** The labels that have it, ascending. */
  labels: number[];
  /** Whether it is made of other parts, so that its labels can do without it. */
  isWhole: boolean;
}

/** The distinct pairs of labels that a word takes, one after the other. */
function alternativesIn({ types, tokens, labels }: Corpus): number[][] {
  const pairs = new PairTable();
  const latest = new Int32Array(typeCount(types)).fill(-1);
  for (let token = 0; token < tokens.length; token++) {
    const [before, label] = [latest[tokens[token]], labels[token]];
    if (label < 0) continue;
    if (before >= 0 && before !== label) pairs.add(before, label);
    latest[tokens[token]] = label;
  }
  return Array.from({ length: pairs.size }, (_, pair) => [pairs.firsts[pair], pairs.seconds[pair]]);
}

/** [column] → how its cells are cut. `rows` is [label][column]. */
function schemesOf(rows: string[][], alternatives: number[][]): Scheme[] {
  return Array.from({ length: Math.max(...rows.map(({ length }) => length)) }, (_, column) => {
    const cells = rows.map((row) => row[column] || EMPTY_CELL);
    const pairs = alternatives
      .map((pair) => pair.map((label) => cells[label]))
      .filter((pair) => pair[0] !== pair[1] && !pair.includes(EMPTY_CELL));
    const tags = [...new Set(cells)].filter((cell) => cell !== EMPTY_CELL);
    const scheme = schemeOf(tags, pairs);
    return (cell) => (cell === EMPTY_CELL ? [] : scheme(cell));
  });
}

/** Every part, and [label] → its first. Those that just the same labels have are one part, and a piece if any is. */
function allParts(corpus: Corpus): { parts: Part[]; firsts: Part[] } {
  const rows = corpus.labelNames.map((label) => label.split(CELL_BREAK));
  const schemes = schemesOf(rows, alternativesIn(corpus));
  const found = new Map<string, Part>();
  const add = (label: number, column: number, name: string, isWhole: boolean): Part => {
    const key = `${column} ${isWhole} ${name}`;
    const part = found.get(key) ?? { name, labels: [], isWhole };
    found.set(key, part);
    if (part.labels.at(-1) !== label) part.labels.push(label);
    return part;
  };
  const firsts = rows.map((cells, label) => {
    const [first] = cells.flatMap((cell, column) => {
      const pieces = schemes[column](cell).map((piece) => add(label, column, piece, false));
      return [...pieces, add(label, column, cell, pieces.length > 0)];
    });
    add(label, schemes.length, cells.join(" "), true);
    return first;
  });
  const merged = new Map<string, Part>();
  for (const part of found.values())
    if (merged.get(String(part.labels))?.isWhole !== false) merged.set(String(part.labels), part);
  return {
    parts: [...merged.values()],
    firsts: firsts.map(({ labels }) => merged.get(String(labels)) as Part),
  };
}

function commonestWholes(parts: Part[], { labelNames, labels }: Corpus): Part[] {
  const counts = new Int32Array(labelNames.length);
  for (const label of labels) if (label >= 0) counts[label]++;
  return parts
    .filter(({ isWhole }) => isWhole)
    .map((part) => ({ part, tokens: part.labels.reduce((sum, label) => sum + counts[label], 0) }))
    .sort((first, second) => second.tokens - first.tokens)
    .slice(0, MOST_WHOLES)
    .map(({ part }) => part);
}

/** The parts, and how many of them are pieces. */
export function splitLabels(corpus: Corpus): { tagParts: TagParts; pieceCount: number } {
  const { labelNames } = corpus;
  const { parts, firsts } = allParts(corpus);
  const pieces = parts.filter(({ isWhole }) => !isWhole);
  const kept = [...pieces, ...commonestWholes(parts, corpus)];
  kept.sort((first, second) => second.labels.length - first.labels.length);
  const lists = firsts.map((first) => [kept.indexOf(first)]);
  for (const [index, part] of kept.entries())
    for (const label of part.labels) if (part !== firsts[label]) lists[label].push(index);
  // Labels such as A_B and B_A have the same pieces, and need a part of their own to be told apart.
  const names = kept.map(({ name }) => name);
  const seen = new Set<string>();
  const starts = new Int32Array(labelNames.length + 1);
  for (const [label, list] of lists.entries()) {
    const key = String([...list].sort());
    if (seen.has(key)) list.push(names.push(labelNames[label]) - 1);
    seen.add(key);
    starts[label + 1] = starts[label] + list.length;
  }
  return {
    tagParts: { kind: "parts", names, starts, parts: Uint16Array.from(lists.flat()) },
    pieceCount: pieces.length,
  };
}
