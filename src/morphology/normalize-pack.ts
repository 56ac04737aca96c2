import { normalizePattern } from "./normalize-pattern.ts";
import type { LanguagePack } from "./pack.ts";

/** The fields of entries and context rules that hold words or affixes. */
const WORD_FIELDS = ["form", "variants", "word", "previousWord", "nextWord"];

function spellWords<Item extends object>(items: Item[], spell: (text: string) => string): Item[] {
  const spellField = ([name, value]: [string, string | string[] | undefined]): unknown[] =>
    value && WORD_FIELDS.includes(name)
      ? [name, Array.isArray(value) ? value.map(spell) : spell(value)]
      : [name, value];
  return items.map((item) => Object.fromEntries(Object.entries(item).map(spellField)));
}

/** The pack with all that is compared with a model's words spelled as they are. The tokenizer reads raw text. */
export function normalizePack(pack: LanguagePack, spell: (text: string) => string): LanguagePack {
  const { pseudoWords, patterns, morphology } = pack;
  const lower = (word: string): string => spell(word).toLowerCase();
  const spelled = {
    ...pack,
    pseudoWords: pseudoWords.map(({ name, prefix, except }) => ({
      name,
      prefix: lower(prefix),
      except: except.map(lower),
    })),
    patterns: patterns.map(({ pattern, tag }) => ({ pattern: normalizePattern(pattern, spell), tag })),
  };
  if (!morphology) return spelled;
  const lists = ["prefixes", "suffixes", "roots", "context"] as const;
  const entries = lists.map((list) => [list, spellWords<object>(morphology[list], spell)]);
  return { ...spelled, morphology: { ...morphology, ...Object.fromEntries(entries) } };
}

/** The words and affixes that a pack's dictionaries and rules name. */
export function wordsOf(pack: LanguagePack): string[] {
  const words: string[] = [];
  normalizePack({ ...pack, patterns: [] }, (word) => {
    words.push(word);
    return word;
  });
  return words;
}
