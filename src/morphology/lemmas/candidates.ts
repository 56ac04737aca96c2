/**
 * The two decisions that make a new word's lemma, with their features: which edit, and then which casing.
 * Besides the rules seen in training, any cut that leads to a known lemma is a candidate, as chains of suffixes
 * seldom repeat. A model's weights are stored by these features' numbers, which must therefore never change.
 */
import { compose } from "../../text/compose.ts";
import { Analyzer } from "../analyzer.ts";
import type { LanguagePack } from "../pack.ts";
import { Choices } from "./choices.ts";
import { changeHead, type Edit, editBetween, type Head, NO_HEAD, placeOf, splitsPair } from "./edits.ts";
import { EMPTY, extend, hashPart, hashText, join, slide, type TagHashes } from "./hashes.ts";
import { Lexicon } from "./lexicon.ts";
import type { LemmaModel, Rules } from "./model.ts";
import { Casing, keyOf, lowerCase, type Orthography } from "./spelling.ts";

export interface Candidate extends Edit {
  /** The hash of its lemma's key. */
  lemma: number;
}

/** These bound the work for a word, whatever its length and however many rules there are. */
export const LONGEST_DROP = 24;
const MOST_FITTING_HEADS = 8;
const MOST_ANALYSES = 4;

/**
 * A rare rule that drops little fits many words, and is right for few. So a rule gives an unknown lemma only if its
 * support, count × 2^drop, is at least the number of entries divided by this. That halves the candidates.
 */
const ENTRIES_PER_SUPPORT = 1000;

const NONE: number[] = [];

const hashHead = ({ removed, added, isInner }: Head): number =>
  join(hashText(removed) + Number(isInner), hashText(added));

/** 0, 1, 2 to 3, 4 to 7 and so on. */
const magnitude = (count: number): number => Math.min(32 - Math.clz32(count), 5);

/** The edit from a word's key to a given lemma. */
export function candidateFor(key: string, lemma: string, orthography: Orthography): Candidate {
  const lower = lowerCase(compose(lemma), orthography);
  const lemmaKey = keyOf(lower, orthography);
  const { head, drop, added } = editBetween(key, lemmaKey, lower);
  return { head, drop, added, lemma: hashText(lemmaKey) };
}

export class Candidates {
  readonly lexicon: Lexicon;
  /** The features of the latest list. */
  readonly choices: Choices;
  readonly #orthography: Orthography;
  readonly #rules: Rules;
  readonly #heads: Head[];
  readonly #headHashes: number[];
  /** The hash of a head and of a removed ending → the rules that have both. */
  readonly #fitting = new Map<number, number[]>();
  readonly #leastSupport: number;
  readonly #analyzer: Analyzer | undefined;

  // The word in hand.
  #found: Candidate[] = [];
  #tag!: TagHashes;
  #casing = 0;
  /** The hashes of the analyser's roots. */
  #roots: number[] = [];
  /** [drop] → the hash of what is left. */
  readonly #stems = new Int32Array(LONGEST_DROP + 1);

  constructor({ orthography, entries, rules, weights }: LemmaModel, language?: LanguagePack) {
    this.lexicon = new Lexicon(entries, rules.completions, orthography);
    this.#leastSupport = entries.tags.length / ENTRIES_PER_SUPPORT;
    this.choices = new Choices(weights.length);
    this.#orthography = orthography;
    this.#rules = rules;
    this.#heads = [NO_HEAD, ...rules.heads];
    this.#headHashes = this.#heads.map(hashHead);
    this.#analyzer = language?.morphology && new Analyzer(language.morphology);
    for (const [rule, removed] of rules.removed.entries()) {
      let hash = this.#headHashes[rules.headIndexes[rule]];
      for (let at = removed.length - 1; at >= 0; at--) hash = extend(hash, removed.charCodeAt(at));
      if (!this.#fitting.get(hash >> 2)?.push(rule)) this.#fitting.set(hash >> 2, [rule]);
    }
  }

  /** The edits that a word may take. The first changes nothing, and none leaves nothing. */
  edits(key: string, casing: number, tag: TagHashes): Candidate[] {
    const heads = this.#heads;
    const roots = this.#rootsOf(key);
    this.choices.clear();
    this.#found = [];
    this.#tag = tag;
    this.#casing = casing;
    this.#roots = roots.map(({ lemma }) => lemma);
    for (let index = 0, fitted = 0; index < heads.length && fitted < MOST_FITTING_HEADS; index++) {
      const place = placeOf(heads[index], key);
      const after = key.length - place - heads[index].removed.length;
      if (place < 0 || after === 0) continue;
      this.#cut(heads[index], this.#headHashes[index], changeHead(heads[index], key, key), after - 1);
      fitted++;
    }
    for (const root of roots) {
      if (this.#has(root.lemma, 0)) continue;
      const text = changeHead(root.head, key, key);
      const headHash = hashHead(root.head);
      this.#describe(root, headHash, text, headHash, 0);
    }
    return this.#found;
  }

  /** Lists the casings, in their order, for a lemma whose stem the word writes in the casing `own`. */
  casings(lemma: number, length: number, own: number, tag: TagHashes): void {
    const { choices, lexicon } = this;
    const isKnown = lexicon.countOf(lemma) > 0;
    choices.clear();
    for (let casing = 0; casing <= Math.max(own, Casing.upper); casing++) {
      const change = 4 * own + casing;
      const known = isKnown ? 1 + magnitude(lexicon.countWith(lemma, casing)) : 0;
      choices.reserve(8 + tag.parts.length);
      choices.addTag(25, change, tag);
      choices.add(26, change, known);
      choices.add(27, 16 * Math.min(known, 2) + change, tag.coarse);
      choices.add(28, 16 * Math.min(length, 6) + change, tag.coarse);
      choices.add(29, Number(own === casing), 0);
      choices.close();
    }
  }

  /** The roots that the analyser finds, best first. An induced dictionary lists the training words as roots. */
  #rootsOf(key: string): Candidate[] {
    const analyzer = this.#analyzer;
    if (!analyzer) return [];
    const analyses = analyzer.morphology.induced ? analyzer.derive(key) : analyzer.analyze(key);
    return analyses.slice(0, MOST_ANALYSES).flatMap(({ morphemes }) => {
      const roots = morphemes.filter(({ role }) => role === "root");
      return roots.length > 1
        ? []
        : candidateFor(key, roots[0].entry?.form ?? roots[0].text, this.#orthography);
    });
  }

  /** Adds the candidates that change the end of `text`, which has had its head changed. */
  #cut(head: Head, headHash: number, text: string, mostDropped: number): void {
    const { added, counts, completions } = this.#rules;
    const { lexicon } = this;
    const stems = this.#stems;
    const longest = Math.min(mostDropped, LONGEST_DROP);
    for (let at = 0, hash = EMPTY; at < text.length; at++) {
      hash = extend(hash, text.charCodeAt(at));
      if (text.length - 1 - at <= longest) stems[text.length - 1 - at] = hash;
    }
    for (let drop = 0, removal = headHash; drop <= longest; drop++) {
      const end = text.length - drop;
      if (drop > 0) removal = extend(removal, text.charCodeAt(end));
      if (splitsPair(text, end)) continue;
      const first = this.#found.length;
      if (head === NO_HEAD && drop === 0)
        this.#describe({ head, drop, added: "", lemma: stems[0] }, headHash, text, removal, 0);
      for (const rule of this.#fitting.get(removal >> 2) ?? NONE) {
        if (counts[rule] === 0) continue;
        const lemma = hashText(added[rule], stems[drop]);
        if (counts[rule] * (1 << drop) < this.#leastSupport && lexicon.countOf(lemma) === 0) continue;
        this.#describe({ head, drop, added: added[rule], lemma }, headHash, text, removal, counts[rule]);
      }
      for (let left = lexicon.completionsOf(stems[drop]); left !== 0; left &= left - 1) {
        const ending = completions[31 - Math.clz32(left & -left)];
        // An ending that starts with the dropped letter belongs to a later cut.
        if (drop > 0 && ending !== "" && ending.charCodeAt(0) === text.charCodeAt(end)) continue;
        const lemma = hashText(ending, stems[drop]);
        if (this.#has(lemma, first)) continue;
        if (lexicon.countOf(lemma) > 0)
          this.#describe({ head, drop, added: ending, lemma }, headHash, text, removal, 0);
      }
    }
  }

  #has(lemma: number, first: number): boolean {
    for (let at = first; at < this.#found.length; at++) if (this.#found[at].lemma === lemma) return true;
    return false;
  }

  /** Adds a candidate. `removal` is the hash of its head and dropped ending, and `count` is its rule's. */
  #describe(candidate: Candidate, headHash: number, text: string, removal: number, count: number): void {
    const { choices, lexicon } = this;
    const tag = this.#tag;
    const { whole, coarse } = tag;
    const { head, drop, added, lemma } = candidate;
    const end = text.length - drop;
    // Windows on the stem's end, the lemma's end and the start of what is dropped.
    let stemEnd = 0;
    for (let at = Math.max(end - 3, 0); at < end; at++) stemEnd = slide(stemEnd, text.charCodeAt(at));
    let lemmaEnd = stemEnd;
    for (let at = 0; at < added.length; at++) lemmaEnd = slide(lemmaEnd, added.charCodeAt(at));
    let dropped = 0;
    for (let at = Math.min(end + 3, text.length) - 1; at >= end; at--)
      dropped = slide(dropped, text.charCodeAt(at));
    const ending = hashText(added);
    const rule = join(removal, ending);
    const addition = join(ending, coarse);
    const isSame = Number(head === NO_HEAD && drop === 0 && added === "");
    const length = Math.min(end + added.length, 10);
    const known = magnitude(lexicon.countOf(lemma));
    const knownAs = known > 0 ? 1 + magnitude(lexicon.countWith(lemma, coarse)) : 0;
    const knownKind = Math.min(knownAs, 2);
    const cut = Math.min(drop, 10);
    const joint = (dropped << 16) | (stemEnd & 0xff);

    choices.reserve(40 + 2 * tag.parts.length);
    // The rule, and how the lemma looks.
    choices.addTag(0, rule, tag);
    choices.addWindow(1, rule, stemEnd);
    choices.addWindow(2, coarse, lemmaEnd);
    choices.addWindow(3, 0, lemmaEnd);
    choices.add(4, coarse, length);
    choices.add(5, 2 * this.#casing + isSame, coarse);
    // The letters at the cut, which rare rules share with common ones.
    choices.addWindow(6, addition, dropped);
    choices.add(7, addition, joint);
    choices.add(8, addition, whole);
    choices.add(9, ending, joint);
    choices.add(10, 0, dropped);
    choices.add(11, cut, whole);
    // Whether other words have the lemma.
    choices.add(12, 8 * known + knownAs, isSame);
    choices.add(13, 2 * knownKind + isSame, coarse);
    choices.add(14, 2 * knownKind + isSame, magnitude(count));
    choices.add(15, knownKind, rule);
    choices.add(16, knownKind, length);
    choices.add(17, knownKind, cut);
    choices.add(18, knownKind, dropped & 0xffff);
    if (head !== NO_HEAD) {
      choices.addTag(19, headHash, tag);
      choices.add(20, headHash, knownKind);
      choices.add(21, headHash, hashPart(text, 0, Math.min(text.length, 2)));
    }
    const rank = this.#roots.indexOf(lemma);
    if (rank >= 0) {
      choices.add(22, 0, 0);
      choices.add(23, rank, isSame);
      choices.add(24, isSame, coarse);
    }
    choices.close();
    this.#found.push(candidate);
  }
}
