/** Where the tag starts in `word_N_NN` or `New_York_NNP`, settled from how the whole file uses each part. */
import { InputError } from "../errors.ts";
import { looksLikeTag, share } from "./evidence.ts";

const MOST_LEVELS = 4;

function tally(counts: Map<string, number>, key: string): void {
  counts.set(key, (counts.get(key) ?? 0) + 1);
}

/**
 * The parts that open or continue a tag, such as `N` in `N_NN`. A part belongs to the tag if what follows it
 * comes after it in more distinct tokens than come straight after a word.
 */
function findTagParts(tokens: string[][]): Set<string> {
  const tagParts = new Set<string>();
  const areLevelsUsual = share(tokens, (parts) => parts.length > 2) > 0.25;
  for (let levels = 1; levels < MOST_LEVELS; levels++) {
    const afterWord = new Map<string, number>();
    const afterPart = new Map<string, number>();
    const deeper: string[][] = [];
    for (const parts of tokens) {
      if (parts.length <= levels || !parts.slice(-levels, -1).every((part) => tagParts.has(part))) continue;
      if (parts.length === levels + 1) tally(afterWord, parts.slice(-levels).join("_"));
      else {
        tally(afterPart, parts.slice(-levels - 1).join("_"));
        deeper.push(parts.slice(-levels - 1));
      }
    }
    for (const [part, ...rest] of deeper) {
      const count = afterPart.get([part, ...rest].join("_")) ?? 0;
      const isLikely = count > 2 || (areLevelsUsual && looksLikeTag(part));
      if (part !== "" && isLikely && count > (afterWord.get(rest.join("_")) ?? 0)) tagParts.add(part);
    }
  }
  return tagParts;
}

/** Gives a function that finds the underscore before a token's tag, or -1. */
export function settleUnderscores(words: string[]): (word: string) => number {
  const tokens = [...new Set(words)].map((word) => word.split("_")).filter((parts) => parts.length > 1);
  const tagParts = findTagParts(tokens);
  const doubtful = new Map<string, number>();
  for (const parts of tokens) {
    const part = parts[parts.length - 2];
    if (parts.length > 2 && looksLikeTag(part) && !tagParts.has(part)) tally(doubtful, part);
  }
  return (word) => {
    let at = word.lastIndexOf("_");
    for (let levels = 1; at > 0 && levels < MOST_LEVELS; levels++) {
      const before = word.lastIndexOf("_", at - 1);
      const part = word.slice(before + 1, at);
      if (before > 0 && levels === 1 && (doubtful.get(part) ?? 0) > Math.max(1, tokens.length / 200)) {
        throw new InputError(
          `the tag in "${word}" may be ${word.slice(at + 1)} or ${word.slice(before + 1)}, and the file has both kinds; choose with --split last or --split first`,
        );
      }
      if (before <= 0 || !tagParts.has(part)) break;
      at = before;
    }
    return at;
  };
}
