/** What each link of the chain looks at. Training and tagging share these. */
import { LIMITS } from "../../limits.ts";
import { compilePattern } from "../../morphology/pack.ts";
import type { LinkName, NgramModel } from "./model.ts";

/** An affix link abstains unless this many code points are left over, as NLTK's does. */
const LEAST_STEM = 2;

/** In place of a label before the first token. */
const NO_LABEL = -1;

/** Goes through each sentence in the chain's direction, and gives [token] → what `labelOf` said. */
export function walk(
  sentenceStarts: Int32Array,
  backward: boolean,
  labelOf: (token: number, beforeLast: number, last: number) => number,
): Int32Array {
  const labels = new Int32Array(sentenceStarts[sentenceStarts.length - 1]);
  for (let sentence = 1; sentence < sentenceStarts.length; sentence++) {
    const start = sentenceStarts[sentence - 1];
    const end = sentenceStarts[sentence];
    for (let step = start, beforeLast = NO_LABEL, last = NO_LABEL; step < end; step++) {
      const token = backward ? start + end - 1 - step : step;
      labels[token] = labelOf(token, beforeLast, last);
      beforeLast = last;
      last = labels[token];
    }
  }
  return labels;
}

export function historyOf(name: LinkName, beforeLast: number, last: number): number {
  if (name === "trigram") return (beforeLast + 1) * (LIMITS.labels + 1) + last + 1;
  return name === "bigram" ? last + 1 : 0;
}

export function isAffixLink(name: LinkName): boolean {
  return name === "suffix" || name === "prefix";
}

export function affixOf(name: LinkName, word: string, length: number): string | undefined {
  const letters = [...word];
  if (letters.length < length + LEAST_STEM) return undefined;
  return (name === "prefix" ? letters.slice(0, length) : letters.slice(letters.length - length)).join("");
}

/** Makes the end of the chain: the label of the first pattern that matches, or else the default. */
export function lastResort({
  patterns,
  defaultLabel,
}: Pick<NgramModel, "patterns" | "defaultLabel">): (word: string) => number {
  const expressions = patterns.map(({ pattern }) => compilePattern(pattern));
  return (word) =>
    patterns[expressions.findIndex((expression) => expression.test(word))]?.label ?? defaultLabel;
}
