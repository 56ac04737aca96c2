/** What each link of the chain looks at. Training and tagging share these. */
import { LIMITS } from "../../limits.ts";
import { compilePattern } from "../../morphology/pack.ts";
import type { LinkName, NgramModel } from "./model.ts";

/** An affix link abstains unless this many code points are left over, as NLTK's does. */
export const LEAST_STEM = 2;

/** A history is the label before last and the last, each plus 1, times these. Before the sentence the label is -1. */
export function historyFactorsOf(name: LinkName): [beforeLast: number, last: number] {
  if (name === "trigram") return [LIMITS.labels + 1, 1];
  return [0, name === "bigram" ? 1 : 0];
}

export function isAffixLink(name: LinkName): boolean {
  return name === "suffix" || name === "prefix";
}

/** Makes the end of the chain: the label of the first pattern that matches, or else the default. */
export function lastResortOf({
  patterns,
  defaultLabel,
}: Pick<NgramModel, "patterns" | "defaultLabel">): (word: string) => number {
  const expressions = patterns.map(({ pattern }) => compilePattern(pattern));
  return (word) =>
    patterns[expressions.findIndex((expression) => expression.test(word))]?.label ?? defaultLabel;
}
