/** Templates spelled out as strings, for people to read. Tagging and training use fingerprints instead. */
import type { WordStore } from "../words/store.ts";
import { compileViews, type Profiling } from "./compile.ts";
import { type FeatureSet, PADDING } from "./feature-set.ts";
import { REACH } from "./templates.ts";

export interface Expansion {
  name: string;
  isTransition: boolean;
}

/**
 * Makes a function from a sentence, as [group][token] → word, to the attributes that the templates give each token.
 * The first token has no transition attribute.
 */
export function expanderOf(
  words: WordStore,
  { views, positions, templates }: FeatureSet,
  profiling?: Profiling,
): (sentence: Int32Array[]) => Expansion[][] {
  const compiled = views.map((own, group) => compileViews(words, own, group ? undefined : profiling));
  return (sentence) => {
    const { length } = sentence[0];
    const valueAt = (token: number, view: number, position: number): string => {
      const { group, offset } = positions[position];
      const at = token + offset;
      if (at < 0 || at >= length) return PADDING[REACH + (at < 0 ? at : at - length)];
      return words.textAt(words.kernels.spellView(compiled[group], sentence[group][at], view));
    };
    return Array.from({ length }, (_, token) =>
      templates
        .filter(({ isTransition }) => token > 0 || !isTransition)
        .map(({ literals, macros, isTransition }) => ({
          name: macros.reduce(
            (name, { view, position }, index) => name + valueAt(token, view, position) + literals[index + 1],
            literals[0],
          ),
          isTransition,
        })),
    );
  };
}
