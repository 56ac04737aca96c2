/**
 * The two decisions that make a new word's lemma, with their features: which edit, and then which casing. The
 * features follow Müller et al., "Joint Lemmatization and Morphological Tagging with Lemming" (2015). Beyond its
 * edits seen in training, any cut that leads to a known lemma is a candidate, as chains of suffixes seldom repeat.
 */
import { Analyzer } from "../analyzer.ts";
import type { LanguagePack } from "../pack.ts";
import { Choices } from "./choices.ts";
import { changeHead, type Edit, editBetween, type Head, NO_HEAD, placeOf, splitsPair } from "./edits.ts";
import { EMPTY, extend, hashText, join, slide, type TagHashes } from "./hashes.ts";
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

/**
 * A rare rule that drops little fits many words, and is right for few. So to give an unknown lemma a rule needs support,
 * its count doubled for each code unit that it drops, of 1 for so many entries. That halves the candidates.
 */
const ENTRIES_PER_SUPPORT = 1000;

const NONE: number[] = [];

const hashHead = ({ removed, added, isInner }: Head): number =>
  join(hashText(removed) + Number(isInner), hashText(added));

/** 0, 1, 2 to 3, 4 to 7 and so on. */
const magnitude = (count: number): number => Math.min(32 - Math.clz32(count), 5);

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
    this.#roots = roots.map((root) => hashText(keyOf(root, this.#orthography)));
    for (let index = 0, fitted = 0; index < heads.length && fitted < MOST_FITTING_HEADS; index++) {
      const place = placeOf(heads[index], key);
      const after = key.length - place - heads[index].removed.length;
      if (place < 0 || after === 0) continue;
      this.#cut(heads[index], this.#headHashes[index], changeHead(heads[index], key, key), after - 1);
      fitted++;
    }
    for (const [index, root] of roots.entries()) {
      const lemma = this.#roots[index];
      if (this.#found.some((found) => found.lemma === lemma)) continue;
      const edit = editBetween(key, keyOf(root, this.#orthography), root);
      this.#describe({ ...edit, lemma }, hashHead(edit.head), changeHead(edit.head, key, key), 0, 0);
    }
    return this.#found;
  }

  /** Lists the casings, in their order, for a lemma whose stem the word writes in the casing `own`. */
  casings(lemma: number, length: number, own: number, { coarse, whole, parts }: TagHashes): void {
    const { choices, lexicon } = this;
    const isKnown = lexicon.countOf(lemma) > 0;
    choices.clear();
    for (let casing = 0; casing <= Math.max(own, Casing.upper); casing++) {
      const change = 4 * own + casing;
      const known = isKnown ? 1 + magnitude(lexicon.countWith(lemma, casing)) : 0;
      choices.reserve(8 + parts.length);
      choices.add(40, change, 0);
      choices.add(41, change, coarse);
      choices.add(42, change, whole);
      choices.add(43, change, known);
      choices.add(44, 16 * Math.min(known, 2) + change, coarse);
      choices.add(45, 16 * Math.min(length, 6) + change, coarse);
      choices.add(46, Number(own === casing), 0);
      for (const part of parts) choices.add(47, change, part);
      choices.close();
    }
  }

  /** The roots that the analyser finds, best first. An induced dictionary lists the training words as roots. */
  #rootsOf(key: string): string[] {
    const analyzer = this.#analyzer;
    if (!analyzer) return [];
    const analyses = analyzer.morphology.induced ? analyzer.derive(key) : analyzer.analyze(key);
    return analyses.slice(0, 4).flatMap(({ morphemes }) => {
      const roots = morphemes.filter(({ role }) => role === "root");
      return roots.length > 1 ? [] : lowerCase(roots[0].entry?.form ?? roots[0].text, this.#orthography);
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
    const { whole, coarse, parts } = this.#tag;
    const { head, drop, added, lemma } = candidate;
    const end = text.length - drop;
    let stemEnd = 0;
    for (let at = Math.max(end - 3, 0); at < end; at++) stemEnd = slide(stemEnd, text.charCodeAt(at));
    let lemmaEnd = stemEnd;
    for (let at = 0; at < added.length; at++) lemmaEnd = slide(lemmaEnd, added.charCodeAt(at));
    let dropped = 0;
    for (let at = Math.min(end + 3, text.length) - 1; at >= end; at--)
      dropped = slide(dropped, text.charCodeAt(at));
    const rule = join(removal, hashText(added));
    const addition = hashText(added, coarse);
    const isSame = Number(head === NO_HEAD && drop === 0 && added === "");
    const length = Math.min(end + added.length, 10);
    const known = magnitude(lexicon.countOf(lemma));
    const knownAs = known > 0 ? 1 + magnitude(lexicon.countWith(lemma, coarse)) : 0;
    const knownKind = Math.min(knownAs, 2);

    choices.reserve(32 + 2 * parts.length);
    choices.add(0, rule, 0);
    choices.add(1, rule, coarse);
    choices.add(2, rule, whole);
    for (const part of parts) choices.add(3, rule, part);
    choices.add(4, rule, stemEnd & 0xff);
    choices.add(5, rule, stemEnd & 0xffff);
    choices.add(7, magnitude(count), 2 * knownKind + isSame);
    choices.add(8, known, isSame);
    choices.add(9, knownAs, isSame);
    choices.add(10, knownKind, length);
    choices.add(11, 2 * knownKind + isSame, coarse);
    choices.add(12, coarse, lemmaEnd & 0xff);
    choices.add(13, coarse, lemmaEnd & 0xffff);
    choices.add(14, coarse, lemmaEnd & 0xffffff);
    choices.add(16, addition, dropped & 0xff);
    choices.add(17, addition, dropped & 0xffff);
    choices.add(18, addition, dropped);
    choices.add(19, addition, (dropped << 16) | (stemEnd & 0xff));
    choices.add(21, Math.min(drop, 10), whole);
    choices.add(22, length, coarse);
    choices.add(23, 2 * this.#casing + isSame, coarse);
    choices.add(24, addition, whole);
    choices.add(26, 0, lemmaEnd & 0xffffff);
    choices.add(27, 0, dropped);
    if (head !== NO_HEAD) {
      const start = slide(text.charCodeAt(0), text.charCodeAt(text.length > 1 ? 1 : 0));
      choices.add(30, headHash, knownKind);
      choices.add(31, headHash, coarse);
      choices.add(32, headHash, start);
      for (const part of parts) choices.add(33, headHash, part);
    }
    const rank = this.#roots.indexOf(lemma);
    if (rank >= 0) {
      choices.add(34, 0, 0);
      choices.add(35, rank, isSame);
      choices.add(36, isSame, coarse);
    }
    choices.close();
    this.#found.push(candidate);
  }
}
