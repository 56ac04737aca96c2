/**
 * The morphological analyser of Patra et al., "Part of Speech (POS) Tagger for Kokborok", section 4. A word is
 * prefixes, a root and suffixes; failing that, several such words joined. Prefixes apply to the root first, then
 * suffixes from the inside out, each checking and perhaps changing the category. Beyond the paper, an affix may
 * guess the tag of a word whose root is unknown.
 */
import { PairTable } from "../corpus/pair-table.ts";
import { canonical, normalizeLetters } from "../text/normalize.ts";
import type { Affix, Entry, Morphology, Root } from "./pack.ts";

export interface Morpheme {
  role: "prefix" | "root" | "suffix";
  /** As the word spells it, in lower case. */
  text: string;
  /** Its dictionary entry; absent for the unknown stem of a guess. */
  entry?: Root | Affix;
}

export interface Analysis {
  tag: string;
  kind: "root" | "affixed" | "compound" | "reduplication" | "guess";
  morphemes: Morpheme[];
  /** Those of all its morphemes. Where two differ, the later wins. */
  features: Record<string, string>;
  /** How much to trust it beside the word's other analyses. */
  weight: number;
}

/** The start of an analysis, up to `end`, as a list from its last morpheme back. */
interface Path extends Morpheme {
  before: Path | undefined;
  end: number;
  tag: string;
  weight: number;
}

/** Longer words are only looked up whole, or guessed. */
const LONGEST_WORD = 64;
const MOST_PREFIXES = 3;
/** Dictionaries of short morphemes allow exponentially many analyses, so the search stops after this many steps. */
const MOST_STEPS = 2000;
/** Each affix multiplies the weight by this, so that the simplest analysis comes first. */
const AFFIX_FACTOR = 0.5;
const GUESS_FACTOR = 0.2;
/** Induced dictionaries fit almost any word somehow, so their faint analyses and their short parts are dropped. */
const INDUCED = { leastWeight: 0.02, shortestPart: 4, mostRoots: 2 };
const WRITTEN = { leastWeight: 0, shortestPart: 1, mostRoots: 4 };

/** Lower case, unless that would move offsets. */
function fold(word: string): string {
  const lower = word.toLowerCase();
  return lower.length === word.length ? lower : word;
}

/** Entries by spelling, in a trie over code units. */
class Dictionary<Item extends Entry> {
  /** (node, unit) → node. The root is node -1. */
  readonly #edges: PairTable;
  readonly #entries: (Item[] | undefined)[] = [];
  readonly #step: number;

  /** A dictionary with a `step` of -1 reads words backwards. */
  constructor(entries: Item[], step = 1) {
    this.#step = step;
    this.#edges = new PairTable(entries.length);
    for (const entry of entries) {
      this.#add(fold(entry.form), entry);
      for (const variant of entry.variants ?? []) this.#add(fold(variant), entry);
    }
  }

  #add(spelling: string, entry: Item): void {
    let node = -1;
    for (let at = this.#step > 0 ? 0 : spelling.length - 1; spelling[at]; at += this.#step)
      node = this.#edges.add(node, spelling.charCodeAt(at));
    const entries = this.#entries[node];
    if (!entries) this.#entries[node] = [entry];
    else if (entries.at(-1) !== entry) entries.push(entry);
  }

  /** Visits the entries whose spelling `word` has from `from` on, shortest first, with its length. */
  match(word: string, from: number, visit: (entries: Item[], length: number) => void): void {
    let node = -1;
    for (let at = from, length = 1; at >= 0 && at < word.length; at += this.#step, length++) {
      node = this.#edges.find(node, word.charCodeAt(at));
      if (node < 0) return;
      const entries = this.#entries[node];
      if (entries) visit(entries, length);
    }
  }
}

function morphemesOf(last: Path): Morpheme[] {
  const morphemes: Morpheme[] = [];
  for (let path: Path | undefined = last; path; path = path.before)
    morphemes.unshift({ role: path.role, text: path.text, entry: path.entry });
  return morphemes;
}

function analysisOf(tag: string, kind: Analysis["kind"], morphemes: Morpheme[], weight: number): Analysis {
  const features = {};
  for (const { entry } of morphemes) if (entry?.features) Object.assign(features, entry.features);
  return { tag, kind, morphemes, features, weight };
}

function totalWeight(roots: Root[]): number {
  return roots.reduce((sum, { weight = 1 }) => sum + weight, 0);
}

function bestFirst(analyses: Analysis[]): Analysis[] {
  return analyses.sort((first, second) => second.weight - first.weight);
}

/** The tags of some analyses, by their summed weights. Of equals, the earlier comes first. */
export function rankTags(analyses: readonly Analysis[]): [tag: string, weight: number][] {
  const weights = new Map<string, number>();
  for (const { tag, weight } of analyses) weights.set(tag, (weights.get(tag) ?? 0) + weight);
  return [...weights].sort((first, second) => second[1] - first[1]);
}

export class Analyzer {
  readonly morphology: Morphology;
  readonly #roots: Dictionary<Root>;
  readonly #prefixes: Dictionary<Affix>;
  readonly #suffixes: Dictionary<Affix>;
  readonly #guessing: Record<"prefix" | "suffix", Dictionary<Affix>>;
  readonly #bounds: typeof WRITTEN;
  #steps = 0;

  constructor(morphology: Morphology) {
    const { roots, prefixes, suffixes } = morphology;
    const chosen = (affixes: Affix[], guess: boolean): Affix[] =>
      affixes.filter((affix) => Boolean(affix.guess) === guess);
    this.morphology = morphology;
    this.#bounds = morphology.induced ? INDUCED : WRITTEN;
    this.#roots = new Dictionary(roots);
    this.#prefixes = new Dictionary(chosen(prefixes, false));
    this.#suffixes = new Dictionary(chosen(suffixes, false));
    this.#guessing = {
      prefix: new Dictionary(chosen(prefixes, true)),
      suffix: new Dictionary(chosen(suffixes, true), -1),
    };
  }

  /** Every analysis: the word's own entries, then what it can be built from, best first. Else, any guesses. */
  analyze(word: string): Analysis[] {
    const spelled = normalizeLetters(word);
    const found = [...this.lookUp(spelled), ...this.derive(spelled)];
    return found.length > 0 ? found : this.guess(spelled);
  }

  /**
   * The tags that a word may have, likeliest first: those of its own entries, or else those of its derivations
   * and guesses. There are none if it has no known root, as guesses alone rule nothing out.
   */
  tagsOf(word: string): string[] {
    const spelled = canonical(word);
    let found = this.lookUp(spelled);
    if (found.length === 0) {
      found = this.derive(spelled);
      if (found.length > 0) found.push(...this.guess(spelled));
    }
    return rankTags(found).map(([tag]) => tag);
  }

  /** The analyses of a normalised word as a root on its own. */
  lookUp(word: string): Analysis[] {
    const text = fold(word);
    let free: Root[] = [];
    this.#roots.match(text, 0, (entries, length) => {
      if (length === text.length) free = entries.filter(({ bound, form }) => !bound && fold(form) === text);
    });
    // "Bill" and "bill" may both be listed, and then each is only itself.
    const exact = free.filter(({ form }) => form === word);
    const roots = exact.length > 0 ? exact : free;
    return bestFirst(
      roots.map((entry) =>
        analysisOf(
          entry.tag,
          "root",
          [{ role: "root", text, entry }],
          (entry.weight ?? 1) / totalWeight(roots),
        ),
      ),
    );
  }

  /** The analyses of a normalised word into several morphemes. Compounds are tried only if affixes fail. */
  derive(word: string): Analysis[] {
    if (word.length > LONGEST_WORD) return [];
    const text = fold(word);
    this.#steps = MOST_STEPS;
    const firstParts = this.#partsFrom(text, 0);
    const found = firstParts
      .filter(({ end, before }) => end === text.length && before)
      .map((part) => analysisOf(part.tag, "affixed", morphemesOf(part), part.weight));
    const later: Path[][] = [];
    // Fewer roots first, so that a word is not also cut into a string of short ones.
    for (let more = 1; more < this.#bounds.mostRoots && found.length === 0; more++)
      for (const part of firstParts) this.#compound(text, [part], more, later, found);
    return bestFirst(found);
  }

  /** What the longest guessing suffix and prefix of a normalised word say. */
  guess(word: string): Analysis[] {
    const text = fold(word);
    const found: Analysis[] = [];
    for (const role of ["suffix", "prefix"] as const) {
      const isSuffix = role === "suffix";
      let longest: Affix[] = [];
      let cut = 0;
      this.#guessing[role].match(text, isSuffix ? text.length - 1 : 0, (entries, length) => {
        if (length < text.length) [longest, cut] = [entries, isSuffix ? -length : length];
      });
      const [head, tail] = [text.slice(0, cut), text.slice(cut)];
      for (const entry of longest) {
        const stem: Morpheme = { role: "root", text: isSuffix ? head : tail };
        const morphemes = isSuffix
          ? [stem, { role, text: tail, entry }]
          : [{ role, text: head, entry }, stem];
        const tag = entry.gives ?? this.morphology.unknown;
        found.push(analysisOf(tag, "guess", morphemes, GUESS_FACTOR * (entry.weight ?? 1)));
      }
    }
    return bestFirst(found);
  }

  /** Every run of prefixes, a root and suffixes that starts at `from`, wherever it ends. */
  #partsFrom(text: string, from: number, before?: Path, depth = 0, parts: Path[] = []): Path[] {
    this.#roots.match(text, from, (entries, length) => {
      const total = totalWeight(entries);
      const spelling = text.slice(from, from + length);
      for (const entry of entries) {
        let { tag } = entry;
        let weight = (entry.weight ?? 1) / total;
        for (let prefix = before; prefix && weight > 0; prefix = prefix.before) {
          const affix = prefix.entry as Affix;
          weight *= affix.takes?.includes(tag) === false ? 0 : AFFIX_FACTOR * (affix.weight ?? 1);
          tag = affix.gives ?? tag;
        }
        const root: Path = { role: "root", text: spelling, entry, before, end: from + length, tag, weight };
        if (weight > 0) this.#addSuffixes(text, root, parts);
      }
    });
    if (depth === MOST_PREFIXES) return parts;
    this.#prefixes.match(text, from, (entries, length) => {
      const end = from + length;
      const spelling = text.slice(from, end);
      for (const entry of entries) {
        const prefix: Path = { role: "prefix", text: spelling, entry, before, end, tag: "", weight: 1 };
        if (this.#steps-- > 0) this.#partsFrom(text, end, prefix, depth + 1, parts);
      }
    });
    return parts;
  }

  #addSuffixes(text: string, before: Path, parts: Path[]): void {
    if (before.weight < this.#bounds.leastWeight) return;
    parts.push(before);
    this.#suffixes.match(text, before.end, (entries, length) => {
      const end = before.end + length;
      for (const entry of entries) {
        if (entry.takes?.includes(before.tag) === false || this.#steps-- <= 0) continue;
        const tag = entry.gives ?? before.tag;
        const weight = before.weight * AFFIX_FACTOR * (entry.weight ?? 1);
        const spelling = text.slice(before.end, end);
        this.#addSuffixes(text, { role: "suffix", text: spelling, entry, before, end, tag, weight }, parts);
      }
    });
  }

  /** Adds to `parts` so many `more` that they spell the word. `later` keeps the parts found at each offset. */
  #compound(text: string, parts: Path[], more: number, later: Path[][], found: Analysis[]): void {
    const { end } = parts[parts.length - 1];
    const from = text[end] === "-" ? end + 1 : end;
    if (from === end && Math.min(from, text.length - from) < this.#bounds.shortestPart) return;
    later[from] ??= this.#partsFrom(text, from);
    for (const next of later[from]) {
      if (this.#steps-- <= 0) return;
      if (more > 1) this.#compound(text, [...parts, next], more - 1, later, found);
      else if (next.end === text.length) found.push(this.#joined([...parts, next], next.tag));
    }
  }

  #joined(parts: Path[], lastTag: string): Analysis {
    const morphemes = parts.flatMap(morphemesOf);
    const roots = new Set(morphemes.filter(({ role }) => role === "root").map(({ entry }) => entry));
    const weight = parts.reduce((product, part) => product * part.weight * AFFIX_FACTOR ** 2, 1);
    if (roots.size === 1) return analysisOf(lastTag, "reduplication", morphemes, weight);
    return analysisOf(this.morphology.compound ?? lastTag, "compound", morphemes, weight);
  }
}
