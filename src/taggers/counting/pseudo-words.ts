/** The options of the families that can map words to pseudo-words. */
import * as v from "valibot";
import type { TrainingContext } from "../fitting/trainer.ts";
import { count, names } from "../options/schema.ts";
import type { WordMapping } from "./count-word-tags.ts";

/** Either option turns the mapping on, so neither has a default in the schema. */
const RARE_COUNT = 1;

export const PSEUDO_WORD_OPTIONS = {
  rareCount: v.optional(
    count(
      "use pseudo-words: words seen at most this often become _UNK_, which then stands for unknown words",
      {
        usual: `${RARE_COUNT} with pseudo-prefixes`,
      },
    ),
  ),
  pseudoPrefixes: v.optional(
    names("use pseudo-words: the words with each of these prefixes become one", { usual: "the language's" }),
  ),
};

type PseudoWordOptions = v.InferOutput<v.ObjectSchema<typeof PSEUDO_WORD_OPTIONS, undefined>>;

/** The mappings of Tham's Khasi taggers. */
export const KHASI_PSEUDO_WORDS: PseudoWordOptions = {
  rareCount: 1,
  pseudoPrefixes: ["jing", "nong", "maw", "pyn", "ïa"],
};

/** The mapping to pseudo-words that the options ask for, if any. */
export function wordMappingOf(
  { rareCount, pseudoPrefixes }: PseudoWordOptions,
  { language, spell }: TrainingContext,
): WordMapping | undefined {
  if (rareCount === undefined && pseudoPrefixes === undefined) return undefined;
  const given = pseudoPrefixes?.map((text) => {
    const prefix = spell(text).toLowerCase();
    return { name: `_${prefix.toUpperCase()}_`, prefix, except: [prefix] };
  });
  return { rareCount: rareCount ?? RARE_COUNT, pseudoWords: given ?? language?.pseudoWords ?? [] };
}
