/** Random labels with parts, and a language whose tags have them. */
import { dice, range } from "./numbers.ts";

/** [label] → its parts, of which the first is one of three categories. No two labels have the same. */
export function randomParts({ below, chance }, labelCount, partCount) {
  const lists = new Map();
  while (lists.size < labelCount) {
    const list = [below(3), ...range(partCount).filter((part) => part >= 3 && chance(0.4))];
    lists.set(String(list), list);
  }
  const partsOf = [...lists.values()];
  const starts = Int32Array.from(range(labelCount + 1), (label) => partsOf.slice(0, label).flat().length);
  const names = range(partCount).map((part) => `P${part}`);
  return { partsOf, parts: { kind: "parts", names, starts, parts: Uint16Array.from(partsOf.flat()) } };
}

/**
 * Sentences of [word, tag] in which the words agree in case and number. A word's first letter gives its category, its
 * stem its gender, and its ending, less surely, its case and number. `spell` writes a tag from those four numbers.
 */
export function inflectedSentences(seed, count, spell) {
  const { below, chance } = dice(seed);
  return range(count).map(() => {
    const [grammaticalCase, number] = [below(6), below(2)];
    return range(2 + below(5)).map(() => {
      const [category, stem] = [below(4), below(9)];
      const ending = "aeiouy"[chance(0.7) ? grammaticalCase : below(6)] + "st"[number];
      return [
        `${"bdfg"[category]}${"klm"[stem % 3]}${"nprvwxzch"[stem]}${ending}`,
        spell(category, stem % 3, number, grammaticalCase),
      ];
    });
  });
}

export const asFeatures = (category, gender, number, grammaticalCase) =>
  `Case=${grammaticalCase}|Gender=${"MFN"[gender]}|Number=${"SP"[number]}|Pos=${"NAPD"[category]}`;
