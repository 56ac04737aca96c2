import { normalizePattern } from "./normalize-pattern.ts";
import type { Entry, LanguagePack } from "./pack.ts";

/** The pack with all that is compared with a model's words spelled as they are. The tokenizer reads raw text. */
export function normalizePack(pack: LanguagePack, spell: (text: string) => string): LanguagePack {
  const { pseudoWords, patterns, morphology } = pack;
  const lower = (word: string): string => spell(word).toLowerCase();
  const entries = <Item extends Entry>(items: Item[]): Item[] =>
    items.map((item) => ({ ...item, form: spell(item.form), variants: item.variants?.map(spell) }));
  return {
    ...pack,
    pseudoWords: pseudoWords.map(({ name, prefix, except }) => ({
      name,
      prefix: lower(prefix),
      except: except.map(lower),
    })),
    patterns: patterns.map(({ pattern, tag }) => ({ pattern: normalizePattern(pattern, spell), tag })),
    morphology: morphology && {
      ...morphology,
      prefixes: entries(morphology.prefixes),
      suffixes: entries(morphology.suffixes),
      roots: entries(morphology.roots),
      context: morphology.context.map((rule) => ({
        ...rule,
        word: rule.word && spell(rule.word),
        previousWord: rule.previousWord && spell(rule.previousWord),
        nextWord: rule.nextWord && spell(rule.nextWord),
      })),
    },
  };
}

/** The words and affixes that a pack's dictionaries and rules name. */
export function wordsOf({ pseudoWords, morphology }: LanguagePack): string[] {
  const { prefixes = [], suffixes = [], roots = [], context = [] } = morphology ?? {};
  return [
    pseudoWords.map(({ prefix }) => prefix),
    [...prefixes, ...suffixes, ...roots].flatMap(({ form, variants = [] }) => [form, ...variants]),
    context.flatMap(({ word = "", previousWord = "", nextWord = "" }) => [word, previousWord, nextWord]),
  ].flat();
}
