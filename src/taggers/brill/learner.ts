/**
 * Transformation-based learning (Brill, 1995) with counts that are kept up to date, after Ngai and Florian (2001).
 *
 * A situation is a current tag with a template's values, and a rule is a situation with a new tag. A rule's score
 * is the wrong tokens that it fixes less the right tokens in its situation. When a tag changes, only the counts
 * of the places within REACH of it change.
 *
 * Most situations that name a word never matter, so their right tokens are counted only once a rule of theirs
 * fixes enough to be the best. The text's index of words makes that cheap.
 */
import { UNLABELLED } from "../../corpus/corpus.ts";
import { PairTable } from "../../corpus/pair-table.ts";
import type { Condition, Rule } from "./model.ts";
import { NONE, REACH, type RuleText, TAG } from "./text.ts";

/** A zeroed array of at least `length` that starts with the same items. */
function withRoom(items: Int32Array, length: number): Int32Array {
  if (length <= items.length) return items;
  const grown = new Int32Array(2 * length);
  grown.set(items);
  return grown;
}

export class RuleLearner {
  readonly #text: RuleText;
  readonly #templates: Condition[][];
  /** [place] → the right label, or UNLABELLED. */
  readonly #gold: Int32Array;
  /** [template] → whether it reads only tags, in which case its situations are always counted. */
  readonly #isEager: boolean[];
  /** [offset + REACH] → the templates whose situation depends on the tag at that offset. */
  readonly #readers: number[][];
  /** A trie whose roots are -1 - (tag × templates + template), and whose steps are values. */
  readonly #situations = new PairTable(1 << 14);
  /** (situation, new tag) pairs. */
  readonly #rules = new PairTable(1 << 14);
  /** [situation] → its right tokens, which mean something only if it is eager or counted. */
  #right: Int32Array = new Int32Array(0);
  #isCounted: Int32Array = new Int32Array(0);
  /** [rule] → the tokens it fixes. */
  #fixed: Int32Array = new Int32Array(0);
  /** Every rule that fixes at least `#threshold` is on the shortlist. */
  #threshold = Infinity;
  #shortlist: number[] = [];
  #isListed: Int32Array = new Int32Array(0);

  constructor(text: RuleText, gold: Int32Array, templates: Condition[][]) {
    this.#text = text;
    this.#templates = templates;
    this.#gold = new Int32Array(text.columns[TAG].length).fill(UNLABELLED);
    for (let token = 0; token < gold.length; token++) this.#gold[text.places[token]] = gold[token];
    this.#isEager = templates.map((template) => template.every(({ property }) => property === TAG));
    const all = [...templates.keys()];
    this.#readers = Array.from({ length: 2 * REACH + 1 }, (_, index) =>
      all.filter(
        (template) =>
          index === REACH ||
          templates[template].some(
            ({ property, offsets }) => property === TAG && offsets.includes(index - REACH),
          ),
      ),
    );
    const eager = all.filter((template) => this.#isEager[template]);
    for (const place of text.places)
      this.#count(place, text.columns[TAG][place] === this.#gold[place] ? eager : all, 1);
  }

  /** Adds `change` to the counts of the place's situations under these templates. */
  #count(place: number, templates: number[], change: number): void {
    if (this.#gold[place] === UNLABELLED) return;
    const root = -1 - this.#text.columns[TAG][place] * this.#templates.length;
    for (const template of templates) this.#countFrom(root - template, template, 0, place, change);
  }

  #countFrom(parent: number, template: number, depth: number, place: number, change: number): void {
    const { columns } = this.#text;
    const conditions = this.#templates[template];
    const { property, offsets } = conditions[depth];
    const column = columns[property];
    const isRight = columns[TAG][place] === this.#gold[place];
    for (let at = 0; at < offsets.length; at++) {
      const value = column[place + offsets[at]];
      let earliest = 0;
      while (column[place + offsets[earliest]] !== value) earliest++;
      if (value === NONE || earliest < at) continue;
      const mayAdd = !isRight || this.#isEager[template];
      const situation = mayAdd ? this.#situations.add(parent, value) : this.#situations.find(parent, value);
      if (situation < 0) continue;
      if (depth + 1 < conditions.length) this.#countFrom(situation, template, depth + 1, place, change);
      else if (isRight) {
        if (situation >= this.#right.length) this.#right = withRoom(this.#right, situation + 1);
        this.#right[situation] += change;
      } else {
        const rule = this.#rules.add(situation, this.#gold[place]);
        if (rule >= this.#fixed.length) this.#fixed = withRoom(this.#fixed, rule + 1);
        this.#fixed[rule] += change;
        if (this.#fixed[rule] >= this.#threshold) this.#list(rule);
      }
    }
  }

  #list(rule: number): void {
    this.#isListed = withRoom(this.#isListed, rule + 1);
    if (!this.#isListed[rule]) this.#shortlist.push(rule);
    this.#isListed[rule] = 1;
  }

  #spell(situation: number): Pick<Rule, "from" | "template" | "values"> {
    const values: number[] = [];
    let node = situation;
    for (; node >= 0; node = this.#situations.firsts[node]) values.unshift(this.#situations.seconds[node]);
    const count = this.#templates.length;
    return { from: Math.floor((-1 - node) / count), template: (-1 - node) % count, values };
  }

  #rightIn(situation: number): number {
    if (!this.#isCounted[situation]) {
      const { from, template, values } = this.#spell(situation);
      if (!this.#isEager[template]) {
        const places = this.#text.find(from, this.#templates[template], values);
        this.#right[situation] = places.filter((place) => this.#gold[place] === from).length;
      }
      this.#isCounted[situation] = 1;
    }
    return this.#right[situation];
  }

  /** The rule with the best score, if any reaches `minScore`. Ties go to the one that breaks least, then the oldest. */
  best(minScore: number, minAccuracy: number): Rule | undefined {
    this.#right = withRoom(this.#right, this.#situations.size);
    this.#isCounted = withRoom(this.#isCounted, this.#situations.size);
    const fixes = this.#fixed;
    for (;;) {
      let best = -1;
      let bestScore = Math.max(minScore, this.#threshold);
      for (const rule of this.#shortlist) {
        const fixed = fixes[rule];
        if (fixed < bestScore) continue;
        const broken = this.#rightIn(this.#rules.firsts[rule]);
        if (fixed - broken < bestScore || fixed / (fixed + broken) < minAccuracy) continue;
        if (best >= 0 && fixed - broken === bestScore && (fixed - fixes[best] || rule - best) > 0) continue;
        best = rule;
        bestScore = fixed - broken;
      }
      if (best >= 0) {
        const { from, template, values } = this.#spell(this.#rules.firsts[best]);
        const fixed = fixes[best];
        return { from, to: this.#rules.seconds[best], template, values, fixed, broken: fixed - bestScore };
      }
      if (this.#threshold <= minScore) return undefined;
      const ceiling = Math.min(this.#threshold, this.#gold.length);
      this.#threshold = Math.max(minScore, Math.floor(ceiling * 0.6));
      for (let rule = 0; rule < this.#rules.size; rule++)
        if (fixes[rule] >= this.#threshold) this.#list(rule);
    }
  }

  /** Finds all the rule's matches, then changes them. */
  apply({ from, to, template, values }: Rule): void {
    for (const place of this.#text.find(from, this.#templates[template], values)) {
      this.#countAround(place, -1);
      this.#text.columns[TAG][place] = to;
      this.#countAround(place, 1);
    }
  }

  #countAround(place: number, change: number): void {
    for (let offset = -REACH; offset <= REACH; offset++)
      this.#count(place - offset, this.#readers[offset + REACH], change);
  }
}
