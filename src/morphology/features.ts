/** The analyser as features for statistical taggers: the third level of the Kokborok paper. */
import { canonical } from "../text/normalize.ts";
import { type Analysis, Analyzer, type Morpheme, rankTags } from "./analyzer.ts";
import type { Morphology, Root } from "./pack.ts";

/** Words' analyses are kept, as each is asked for once by every function. Past this many they are dropped. */
const MOST_REMEMBERED = 100_000;

/** What a function gives when the word has no such part. */
const NOTHING = "-";

const FUNCTIONS = {
  /** The root of the best analysis, or else the word. */
  root: ([best], word) => (rootOf(best)?.form ?? word).toLowerCase(),
  /** That root's category. */
  rootTag: ([best]) => rootOf(best)?.tag ?? NOTHING,
  prefixes: ([best]) => affixesOf(best, "prefix"),
  suffixes: ([best]) => affixesOf(best, "suffix"),
  /** Whether the affixes change the root's category. */
  changesTag: ([best]) => (best ? String(Number(best.tag !== rootOf(best)?.tag)) : NOTHING),
  /** The likeliest tag of all its analyses. */
  morphTag: (analyses) => rankTags(analyses)[0]?.[0] ?? NOTHING,
} satisfies Record<string, (analyses: Analysis[], word: string) => string>;

export const MORPHOLOGY_FUNCTION_NAMES: string[] = Object.keys(FUNCTIONS);

function rootOf(analysis: Analysis | undefined): Root | undefined {
  return analysis?.morphemes.findLast(({ role }) => role === "root")?.entry as Root | undefined;
}

function affixesOf(analysis: Analysis | undefined, role: Morpheme["role"]): string {
  const affixes = analysis?.morphemes.filter((morpheme) => morpheme.role === role) ?? [];
  return affixes.map(({ text }) => text).join("+") || NOTHING;
}

/**
 * Template functions of a normalised word, by name. An induced dictionary lists every training word with its tag,
 * which a tagger would learn to copy and then miss on new words. So there a word's own entries are left out.
 */
export function morphologyFunctions(morphology?: Morphology): [name: string, (word: string) => string][] {
  let analyzer: Analyzer | undefined;
  const remembered = new Map<string, Analysis[]>();
  const analysesOf = (word: string): Analysis[] => {
    if (!morphology) return [];
    analyzer ??= new Analyzer(morphology);
    if (remembered.size > MOST_REMEMBERED) remembered.clear();
    const analyses =
      remembered.get(word) ??
      (morphology.induced ? analyzer.derive(word) : analyzer.analyze(canonical(word)));
    remembered.set(word, analyses);
    return analyses;
  };
  return Object.entries(FUNCTIONS).map(([name, read]) => [name, (word) => read(analysesOf(word), word)]);
}
