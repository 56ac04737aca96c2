/**
 * Dictionaries drawn from a tagged corpus. An affix is what turns one attested word into another, often enough and
 * with a regular effect on the tag. A guessing suffix is an ending of rare words that says more about the tag than
 * the next shorter ending does. Everything is counted over word types, which resemble unseen words more than tokens.
 */
import { type Corpus, UNLABELLED } from "../corpus/corpus.ts";
import { Analyzer, rankTags } from "./analyzer.ts";
import { splitsPair } from "./lemmas/edits.ts";
import type { Affix, LanguagePack, Morphology, Root } from "./pack.ts";

const SHORTEST_STEM = 2;
const LONGEST_AFFIX = 8;
const LONGEST_ENDING = 5;
/** Words seen at most this often stand in for unseen ones. */
export const RARE = 3;
/** Added to the count that a rule's successes are divided by, so that little evidence gives little weight. */
const DOUBT = 3;
const SUFFIX_EVIDENCE = { count: 3, weight: 0.1 };
const PREFIX_EVIDENCE = { count: 5, weight: 0.5 };
/** How many words' worth of the shorter ending's distribution is mixed into an ending's own. */
const ENDING_PRIOR = 4;
const LEAST_ENDING_CHANGE = 0.3;
const LEAST_GUESS = 0.05;

/** Counts by name, in order of first appearance. */
export type Tally = Map<string, number>;

export function add(tally: Tally, name: string, count = 1): void {
  tally.set(name, (tally.get(name) ?? 0) + count);
}

export function total(tally: Tally): number {
  let sum = 0;
  for (const count of tally.values()) sum += count;
  return sum;
}

/** The name with the highest count; the first of equals. */
export function commonest(tally: Tally): string {
  let best = "";
  let most = -1;
  for (const [name, count] of tally) if (count > most) [best, most] = [name, count];
  return best;
}

/** The map under a key, which is added if it is missing. */
function within<Value>(maps: Map<string, Map<string, Value>>, key: string): Map<string, Value> {
  const map = maps.get(key) ?? new Map();
  if (map.size === 0) maps.set(key, map);
  return map;
}

/** Each labelled word's tags, with their counts. */
export function countWords({ types, tokens, labels, labelNames }: Corpus): Map<string, Tally> {
  const words = new Map<string, Tally>();
  const byType: Tally[] = new Array(types.columns[0].length);
  for (let token = 0; token < tokens.length; token++) {
    if (labels[token] === UNLABELLED) continue;
    byType[tokens[token]] ??= within(words, types.columns[0][tokens[token]]);
    add(byType[tokens[token]], labelNames[labels[token]]);
  }
  words.delete("");
  return words;
}

function rounded(weight: number): number {
  return Math.round(weight * 100) / 100;
}

/** `tags` has the commonest tag of each word of letters, in lower case. */
function induceAffixes(tags: Map<string, string>, isSuffix: boolean): Affix[] {
  const evidence = isSuffix ? SUFFIX_EVIDENCE : PREFIX_EVIDENCE;
  /** affix → the stem's tag → the word's tag → count. */
  const effects = new Map<string, Map<string, Tally>>();
  for (const [word, tag] of tags) {
    for (let length = 1; length <= Math.min(LONGEST_AFFIX, word.length - SHORTEST_STEM); length++) {
      const at = isSuffix ? word.length - length : length;
      const category = tags.get(isSuffix ? word.slice(0, at) : word.slice(at));
      if (category === undefined || splitsPair(word, at)) continue;
      const form = isSuffix ? word.slice(at) : word.slice(0, at);
      add(within(within(effects, form), category), tag);
    }
  }
  const found: [Affix, number][] = [];
  for (const [form, byCategory] of effects) {
    for (const [category, results] of byCategory) {
      const trials = total(results) + DOUBT;
      for (const [gives, count] of results) {
        if (count >= evidence.count && count / trials >= evidence.weight)
          found.push([{ form, takes: [category], gives, weight: rounded(count / trials) }, count]);
      }
    }
  }
  return found.sort((first, second) => second[1] - first[1]).map(([affix]) => affix);
}

function induceGuesses(rare: [word: string, tag: string][], base: Tally): Affix[] {
  const guesses: Affix[] = [];
  // Each word carries the distribution of its longest ending so far. Words with a unique ending drop out.
  let groups: [[string, string][], Tally][] = [[rare, base]];
  for (let length = 1; length <= LONGEST_ENDING; length++) {
    groups = groups.flatMap(([words, shorter]) => {
      const byEnding = new Map<string, [string, string][]>();
      for (const row of words) {
        if (row[0].length <= length) continue;
        const ending = row[0].slice(-length);
        if (!byEnding.get(ending)?.push(row)) byEnding.set(ending, [row]);
      }
      return [...byEnding].flatMap(([form, members]): typeof groups => {
        if (members.length < 2) return [];
        const shares: Tally = new Map();
        const size = members.length + ENDING_PRIOR;
        for (const [tag, share] of shorter) add(shares, tag, (share * ENDING_PRIOR) / size);
        for (const [, tag] of members) add(shares, tag, 1 / size);
        let change = 0;
        for (const [tag, share] of shares) change += Math.max(0, share - (shorter.get(tag) ?? 0));
        const isNews =
          length === 1 || change >= LEAST_ENDING_CHANGE || commonest(shares) !== commonest(shorter);
        if (!isNews || /^[\udc00-\udfff]/.test(form)) return [[members, shorter]];
        for (const [gives, share] of [...shares].sort((first, second) => second[1] - first[1]))
          if (share >= LEAST_GUESS) guesses.push({ form, guess: true, gives, weight: rounded(share) });
        return [[members, shares]];
      });
    });
  }
  return guesses;
}

/** The dictionaries for a corpus's words, without context rules. Every word is listed as a root. */
export function induceMorphology(words: Map<string, Tally>): Morphology {
  const roots: Root[] = [];
  const merged = new Map<string, Tally>();
  for (const [form, tally] of words) {
    const ranked = [...tally].sort((first, second) => second[1] - first[1]);
    for (const [tag, weight] of ranked) roots.push(ranked.length > 1 ? { form, tag, weight } : { form, tag });
    if (/^\p{L}/u.test(form))
      for (const [tag, count] of tally) add(within(merged, form.toLowerCase()), tag, count);
  }
  const tags = new Map([...merged].map(([word, tally]) => [word, commonest(tally)]));
  const rare = [...tags].filter(([word]) => total(merged.get(word) as Tally) <= RARE);
  const base: Tally = new Map();
  for (const [, tag] of rare) add(base, tag, 1 / rare.length);
  return {
    unknown: rare.length > 0 ? commonest(base) : (roots[0]?.tag ?? ""),
    induced: true,
    prefixes: induceAffixes(tags, false),
    suffixes: [...induceAffixes(tags, true), ...induceGuesses(rare, base)],
    context: [],
    roots,
  };
}

/** The share of a word's weight that its derivations must give its only tag, for its own entry to be dropped. */
const SURE = 0.9;

/** Drops those `listed` words that the affixes account for, so that inflected forms are not listed whole. */
export function withoutInflectedForms(morphology: Morphology, listed: Set<Root>): Morphology {
  const analyzer = new Analyzer(morphology);
  const dropped = new Set<Root>();
  const spellings: Tally = new Map();
  for (const { form } of morphology.roots) add(spellings, form.toLowerCase());
  // Shorter words first, so that the fate of a word's roots is settled before its own.
  for (const root of morphology.roots.toSorted((first, second) => first.form.length - second.form.length)) {
    // Only a word in lower case, with one entry however it is capitalised, may go.
    if (!listed.has(root) || spellings.get(root.form) !== 1) continue;
    const analyses = analyzer
      .derive(root.form)
      .filter(({ morphemes }) => !morphemes.some(({ entry }) => dropped.has(entry as Root)));
    if (analyses[0]?.kind !== "affixed") continue;
    const ranked = rankTags([...analyses, ...analyzer.guess(root.form)]);
    if (ranked[0][0] === root.tag && ranked[0][1] >= SURE * total(new Map(ranked))) dropped.add(root);
  }
  return { ...morphology, roots: morphology.roots.filter((root) => !dropped.has(root)) };
}

/** The pack's morphology if it has one, or else one induced from the normalised corpus. Plain data. */
export function morphologyFor(corpus: Corpus, language?: LanguagePack): Morphology {
  return language?.morphology ?? induceMorphology(countWords(corpus));
}
