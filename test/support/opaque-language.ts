/** A language whose unseen words only raw text, vectors or a word list can explain. */
import { dice, range } from "./numbers.ts";

const TAGS = ["A", "B", "C", "D"];
const LETTERS = "bcdfghklmnprstvz";

/** [tag][word]: 150 words for each tag, whose spellings say nothing of it. */
export const LEXICON = (() => {
  const { below } = dice(7);
  const words = new Set();
  while (words.size < 150 * TAGS.length)
    words.add(
      range(6)
        .map(() => LETTERS[below(LETTERS.length)])
        .join(""),
    );
  return TAGS.map((tag, index) => ({ tag, words: [...words].slice(150 * index, 150 * (index + 1)) }));
})();

/** Sentences of [word, tag]. Each tag has a particle of its own, which stands before its word only now and then. */
export function opaqueSentences(seed, count, particleShare = 0.3) {
  const { below, chance } = dice(seed);
  return range(count).map(() =>
    range(3 + below(5)).flatMap(() => {
      const { tag, words } = LEXICON[below(TAGS.length)];
      const word = [words[below(words.length)], tag];
      return chance(particleShare) ? [[`${tag.toLowerCase()}a`, "PART"], word] : [word];
    }),
  );
}

/** GloVe's text, in which the words of a tag lie near one axis. */
export function opaqueVectors() {
  const { below } = dice(3);
  const line = (word, axis) =>
    `${word} ${range(10)
      .map((at) => (+(at === axis) + below(100) / 200).toFixed(3))
      .join(" ")}\n`;
  return LEXICON.flatMap(({ words }, axis) => words.map((word) => line(word, axis))).join("");
}
