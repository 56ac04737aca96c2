/** A tiny English that every family can learn, and ways to write and take apart sentences. */
import { dice } from "./numbers.ts";

const WORDS = {
  DET: ["the", "a", "every", "this"],
  ADJ: ["red", "quick", "hopeful", "careful", "playful", "light"],
  NOUN: ["dog", "station", "nation", "motion", "walk", "watch", "light", "ration", "Cat"],
  VERB: ["walk", "watch", "jumped", "played", "light", "carried", "opened"],
  ADV: ["slowly", "badly", "quickly", "here"],
  PUNCT: [".", "!"],
};
const PATTERNS = [
  "DET NOUN VERB PUNCT",
  "DET ADJ NOUN VERB ADV PUNCT",
  "DET NOUN VERB DET NOUN PUNCT",
  "NOUN VERB",
];

/** Sentences of [word, tag] pairs from a small grammar with ambiguous words. `noise` is the share of random tags. */
export function toySentences(count, seed = 1, noise = 0) {
  const { pick, chance } = dice(seed);
  return Array.from({ length: count }, () =>
    pick(PATTERNS)
      .split(" ")
      .map((tag) => [pick(WORDS[tag]), chance(noise) ? pick(Object.keys(WORDS)) : tag]),
  );
}

export const wordsOf = (sentences) => sentences.map((sentence) => sentence.map(([word]) => word));
export const tagsOf = (sentences) => sentences.map((sentence) => sentence.map(([, tag]) => tag));

/** A sentence from "word/TAG word/TAG". */
export const sentenceOf = (line) => line.split(" ").map((token) => token.split("/"));
export const sentencesOf = (...lines) => lines.map(sentenceOf);

/** The share of these sentences' tags that a tagger gives, counted without the product's `evaluate`. */
export function accuracyOf(tagger, sentences) {
  const gold = tagsOf(sentences).flat();
  const found = tagger.tagAll(wordsOf(sentences)).flat();
  return found.filter((tag, token) => tag === gold[token]).length / gold.length;
}
