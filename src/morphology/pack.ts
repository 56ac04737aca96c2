import type { Conventions } from "../text/conventions.ts";

/** What roots and affixes have in common. */
export interface Entry {
  form: string;
  /** Other spellings, which occur only next to another morpheme. */
  variants?: string[];
  gloss?: string;
  /** Grammatical features, such as `tense: past`. */
  features?: Record<string, string>;
  /** A root's frequency among the roots of its form; an affix's reliability, up to 1. The default is 1. */
  weight?: number;
}

export interface Root extends Entry {
  /** Its category, which is its tag when it stands alone. */
  tag: string;
  /** It never stands alone. */
  bound?: boolean;
}

/** An affix with its rule: a stem of a category in `takes`, plus the affix, has the tag `gives`. */
export interface Affix extends Entry {
  /** Any category if absent. */
  takes?: string[];
  /** The stem's category if absent. */
  gives?: string;
  /** It applies to stems that are not in the dictionary, instead of to those that are. */
  guess?: boolean;
}

/** Gives `choose` to a word that may have that tag, if every other field that is present holds. */
export interface ContextRule {
  choose: string;
  /** The tag that the word has out of context. Neighbours' tags are also those out of context. */
  over?: string;
  word?: string;
  previousWord?: string;
  nextWord?: string;
  previousTag?: string;
  nextTag?: string;
  position?: "first" | "last";
}

export interface Morphology {
  /** The tag of a word that cannot be analysed. */
  unknown: string;
  /** The tag of a compound of different roots; that of its last part if absent. */
  compound?: string;
  /** Whether it was drawn from a corpus, whose words it therefore lists. */
  induced?: boolean;
  prefixes: Affix[];
  suffixes: Affix[];
  /** The first that holds for a word wins. */
  context: ContextRule[];
  roots: Root[];
}

/** A regular expression that guesses a tag. It has the `u` flag, and is anchored at the start of the word. */
export interface Pattern {
  pattern: string;
  tag: string;
}

/** What is known of a language apart from any corpus. Plain data, stored in the model. */
export interface LanguagePack {
  code: string;
  name: string;
  /** Where the entries come from. */
  source?: string;
  tagset: { tag: string; description: string; coarse: string }[];
  /** Classes of rare and unknown words by prefix, such as `_JING_` for "jing", tried in order. */
  pseudoWords: { name: string; prefix: string; except: string[] }[];
  /** Tried in order. */
  patterns: Pattern[];
  tokenizer?: Partial<Conventions>;
  morphology?: Morphology;
}

export function compilePattern(pattern: string): RegExp {
  return new RegExp(`^(?:${pattern})`, "u");
}

/** Each tag that a pack's rules and dictionaries name, with the path to its first mention. */
export function tagsNamedBy({
  patterns,
  morphology,
}: Pick<LanguagePack, "patterns" | "morphology">): Map<string, (string | number)[]> {
  const paths = new Map<string, (string | number)[]>();
  function note(tag: string | undefined, ...path: (string | number)[]): void {
    if (tag !== undefined && !paths.has(tag)) paths.set(tag, path);
  }
  for (const [index, { tag }] of patterns.entries()) note(tag, "patterns", index);
  if (!morphology) return paths;
  note(morphology.unknown, "morphology", "unknown");
  note(morphology.compound, "morphology", "compound");
  for (const [index, { tag }] of morphology.roots.entries()) note(tag, "morphology", "roots", index);
  for (const list of ["prefixes", "suffixes"] as const) {
    for (const [index, { takes = [], gives }] of morphology[list].entries())
      for (const tag of [...takes, gives]) note(tag, "morphology", list, index);
  }
  for (const [index, { choose, over, previousTag, nextTag }] of morphology.context.entries())
    for (const tag of [choose, over, previousTag, nextTag]) note(tag, "morphology", "context", index);
  return paths;
}
