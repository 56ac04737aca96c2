/** Where the tag starts in `word_N_NN` or `New_York_NNP`, settled from how the whole file uses each part. */
import { InputError } from "../../errors.ts";
import { looksLikeTag, share, tally } from "../recognition/evidence.ts";

const MOST_LEVELS = 4;

/**
 * The parts that open or continue a tag, such as `N` in `N_NN`. A part belongs to the tag if what follows it
 * comes after it in more distinct tokens than come straight after a word.
 */
function findTagParts(tokens: string[][]): Set<string> {
  const tagParts = new Set<string>();
  const areLevelsUsual = share(tokens, (parts) => parts.length > 2) > 0.25;
  for (let levels = 1; levels < MOST_LEVELS; levels++) {
    const isTagSoFar = (parts: string[]): boolean =>
      parts.slice(-levels, -1).every((part) => tagParts.has(part));
    const shallow = tokens.filter((parts) => parts.length === levels + 1 && isTagSoFar(parts));
    const deeper = tokens.filter((parts) => parts.length > levels + 1 && isTagSoFar(parts));
    const afterWord = tally(shallow.map((parts) => parts.slice(-levels).join("_")));
    for (const [ending, count] of tally(deeper.map((parts) => parts.slice(-levels - 1).join("_")))) {
      const [part, ...rest] = ending.split("_");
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
  const middles = tokens.filter((parts) => parts.length > 2).map((parts) => parts[parts.length - 2]);
  const doubtful = tally(middles.filter((part) => looksLikeTag(part) && !tagParts.has(part)));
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
