/** Sums, counts and orders that scores and statistics share. */
import { type Labelling, UNLABELLED } from "../corpus/corpus.ts";

export function sumOf<Item>(items: readonly Item[], measure: (item: Item) => number): number {
  return items.reduce((sum, item) => sum + measure(item), 0);
}

export function meanOf<Item>(items: readonly Item[], measure: (item: Item) => number): number {
  return sumOf(items, measure) / items.length;
}

export function countOne<Key>(counts: Map<Key, number>, key: Key): void {
  counts.set(key, (counts.get(key) ?? 0) + 1);
}

export function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

/** Orders text by code units, which is the same on every host. */
export function byText(first: string, second: string): number {
  return first < second ? -1 : Number(first > second);
}

export interface TagCount {
  tag: string;
  count: number;
}

/** Counts by label as counts by tag, commonest first. */
export function rankTags(
  counts: Iterable<[label: number, count: number]>,
  labelNames: readonly string[],
): TagCount[] {
  return Array.from(counts, ([label, count]) => ({ tag: labelNames[label], count })).sort(
    (first, second) => second.count - first.count,
  );
}

/** The tags that occur, commonest first. */
export function countTags({ labels, labelNames }: Labelling): TagCount[] {
  const counts = new Int32Array(labelNames.length);
  for (let token = 0; token < labels.length; token++)
    if (labels[token] !== UNLABELLED) counts[labels[token]]++;
  return rankTags(counts.entries(), labelNames).filter(({ count }) => count > 0);
}
