import { engineOf } from "../../src/taggers/tagging/engine.ts";

/** A word as the tagger's store spells it. */
export function spelledBy(tagger, word) {
  const { words } = engineOf(tagger);
  return words.textOf(words.internRows([[word]], [0])[0]);
}
