/** What recognition goes by: ways to count, and what tags and tokens look like. */
import { normalizeTag } from "../../corpus/targets.ts";
import type { SyntaxOptions } from "../format.ts";

/** The fraction of the items that pass a test; 0 if there are none. */
export function share<Item>(items: readonly Item[], test: (item: Item) => unknown): number {
  return items.filter(test).length / (items.length || 1);
}

type Quantifier = <Item>(items: readonly Item[], test: (item: Item) => unknown) => boolean;
export const most: Quantifier = (items, test) => share(items, test) >= 0.5;
export const nearlyAll: Quantifier = (items, test) => share(items, test) >= 0.9;

/** How often each value occurs, in order of first appearance. */
export function tally<Value>(values: readonly Value[]): Map<Value, number> {
  const counts = new Map<Value, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

/** The value that occurs most often; the earliest, in a tie. */
export function commonest<Value>(values: readonly Value[]): Value | undefined {
  return [...tally(values)].sort((first, second) => second[1] - first[1])[0]?.[0];
}

export const isOneWord = (text: string): boolean => /^[^ \t]+$/.test(text);
export const isPhrase = (text: string): boolean => /[^ ] +[^ ]+ +[^ ]/.test(text);
/** Spelled as most tags are, such as `N_NN`, `B-NP`, `B-person` or `PRP$`. */
export const looksLikeTag = (text: string): boolean => /^(\d?[A-Z][A-Z\d_$.:+*|@-]*|[BIES]-\S+)$/.test(text);
export const endsInTag = (word: string): boolean => /.[/\\_]\d?[A-Z][A-Z$-]+$/.test(word);

/** Tells the tags of the model at hand, and choices among them such as `A|B`. */
export function ownTagTest({ model }: SyntaxOptions): (value: string) => boolean {
  // A set, where `findLabel` would go through every label for each word that is none.
  const labels = new Set(model?.labels.map(normalizeTag));
  return (value) => labels.has(normalizeTag(value)) || labels.has(normalizeTag(value.split("|")[0]));
}
