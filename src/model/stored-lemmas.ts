import type { Head } from "../morphology/lemmas/edits.ts";
import { type Entries, type LemmaModel, MOST_COMPLETIONS, type Rules } from "../morphology/lemmas/model.ts";
import type { Orthography } from "../morphology/lemmas/spelling.ts";
import { areIndexes, areWithin, haveLength, sumWithin } from "./bounds.ts";
import { array, type Form, flag, list, record, text, texts } from "./form.ts";
import { integers } from "./stored-parts.ts";

const bytes = array<Uint8Array>(Uint8Array);

export const orthography = record<Orthography>(
  {
    hasDotlessI: ["dotlessI", flag],
    isDecomposed: ["decomposed", flag],
    precomposed: ["precomposed", texts],
  },
  ({ precomposed }) => precomposed.every((character) => [...character].length === 1),
);

/** Whether each entry drops no more than its word has, and has something left or added. */
function giveLemmas({ words, sizes, drops, endingTexts, endings }: Entries): boolean {
  for (let word = 0, entry = 0; word < words.length; word++) {
    for (const end = entry + sizes[word]; entry < end; entry++) {
      const kept = words[word].length - drops[entry];
      if (drops[entry] < 0 || kept < 0 || (kept === 0 && endingTexts[endings[entry]] === "")) return false;
    }
  }
  return true;
}

const entries = record<Entries>(
  {
    words: ["words", texts],
    sizes: ["sizes", integers],
    tagNames: ["tagNames", texts],
    tags: ["tags", integers],
    lowered: ["lowered", bytes],
    drops: ["drops", integers],
    endingTexts: ["endingTexts", texts],
    endings: ["endings", integers],
    casings: ["casings", bytes],
  },
  (own) =>
    own.sizes.length === own.words.length &&
    haveLength(
      sumWithin(own.sizes, 1, own.tagNames.length),
      own.tags,
      own.lowered,
      own.drops,
      own.endings,
      own.casings,
    ) &&
    areIndexes(own.tags, own.tagNames.length) &&
    areIndexes(own.endings, own.endingTexts.length) &&
    giveLemmas(own),
);

const head = record<Head>({ removed: ["removed", text], added: ["added", text], isInner: ["inner", flag] });

const rules = record<Rules>(
  {
    heads: ["heads", list(head)],
    completions: ["completions", texts],
    headIndexes: ["headIndexes", bytes],
    removed: ["removed", texts],
    added: ["added", texts],
    counts: ["counts", integers],
  },
  ({ heads, completions, headIndexes, removed, added, counts }) =>
    completions[0] === "" &&
    completions.length <= MOST_COMPLETIONS &&
    haveLength(counts.length, headIndexes, removed, added) &&
    areIndexes(headIndexes, heads.length + 1) &&
    areWithin(counts, 1, 2 ** 31),
);

export const storedLemmas: Form<LemmaModel> = record<LemmaModel>(
  {
    orthography: ["orthography", orthography],
    entries: ["entries", entries],
    rules: ["rules", rules],
    weights: ["weights", bytes],
  },
  ({ weights }) => Number.isInteger(Math.log2(weights.length)),
);
