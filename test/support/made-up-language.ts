/** A noisy language of any tags, on which the figures of other tools were recorded. */
import { dice, range } from "./numbers.ts";
import { wordsOf } from "./toy-language.ts";

export const TEMPLATE = "Ubias\nU0:%x[0,0]\nU1:%x[-1,0]\nU2:%suffix[0,0,1]\nU3:%x[0,0]/%x[1,0]\nB\n";

/** Sentences of [word, tag] from a noisy Markov chain, in which a word's ending hints at its tag. */
export function madeUpSentences(seed, count, tags = ["A", "B", "C", "D", "E", "F"]) {
  const { below, chance } = dice(seed);
  return range(count).map(() => {
    let state = below(tags.length);
    return range(1 + below(12)).map(() => {
      state = chance(0.75) ? (state + 1) % tags.length : below(tags.length);
      const ending = tags[chance(0.9) ? state : below(tags.length)].toLowerCase();
      return [`w${below(1 + below(30))}${ending}`, tags[state]];
    });
  });
}

/** Each token as a feature function would give it, with every kind of value. */
export function itemsOf(sentences) {
  return wordsOf(sentences).map((words) =>
    words.map((word, at) => ({
      bias: 1,
      word,
      first: at === 0,
      lean: word.length - 3.25,
      parts: [word.at(-1), word.at(-1), word[1]],
      before: { word: words[at - 1] ?? "", distance: at / 4 },
    })),
  );
}
