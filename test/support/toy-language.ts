import { Random } from "../../src/random.ts";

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
  const random = new Random(seed);
  const pick = (items) => items[Math.floor(random.next() * items.length)];
  return Array.from({ length: count }, () =>
    pick(PATTERNS)
      .split(" ")
      .map((tag) => [pick(WORDS[tag]), random.next() < noise ? pick(Object.keys(WORDS)) : tag]),
  );
}

export const wordsOf = (sentences) => sentences.map((sentence) => sentence.map(([word]) => word));
export const tagsOf = (sentences) => sentences.map((sentence) => sentence.map(([, tag]) => tag));
