/**
 * Transformation-based learning (Brill, 1995) with counts that are kept up to date, after Ngai and Florian (2001).
 *
 * A situation is a current tag with a template's values, and a rule is a situation with a new tag. A rule's score
 * is the wrong tokens that it fixes less the right tokens in its situation. When a tag changes, only the counts
 * of the places within REACH of it change.
 *
 * Most situations that name a word never matter, so their right tokens are counted only once a rule of theirs
 * fixes enough to be the best. An index of places makes that cheap.
 */
import { UNLABELLED } from "../../corpus/corpus.ts";
import { type Condition, REACH, type Rule, TAG } from "./model.ts";
import {
  FIXED,
  HASH,
  hashOf,
  IS_COUNTED,
  IS_LISTED,
  KEY_SIZE,
  NEWEST_RULE,
  OLDER,
  RIGHT,
  RULE_SIZE,
  SITUATION,
  Situations,
  TO,
} from "./situations.ts";
import { NONE, type RuleText } from "./text.ts";

/**
 * A probe reads one situation at a place. It is the template; whether that is eager; the cells, relative to the
 * place, of three values; and the cells of two values that the first must not repeat, or NO_CELL.
 */
const PROBE_SIZE = 7;
const NO_CELL = -REACH - 1;
const FILTER_SHIFT = 14;

/** Whether it reads only tags, in which case its situations are always counted. */
function isEager(template: Condition[]): boolean {
  return template.every(({ property }) => property === TAG);
}

/** A template has a probe for each offset of its first condition. */
function probesOf(
  templates: Condition[][],
  size: number,
  isChosen: (template: Condition[]) => boolean,
): Int32Array {
  const probes = templates.flatMap((template, index) => {
    if (!isChosen(template)) return [];
    const [firsts, [second] = [0], [third] = [0]] = template.map(({ property, offsets }) =>
      offsets.map((offset) => property * size + offset),
    );
    return firsts.flatMap((first, at) => [
      ...[index, Number(isEager(template)), first, second, third],
      ...[firsts[at - 1] ?? NO_CELL, firsts[at - 2] ?? NO_CELL],
    ]);
  });
  return Int32Array.from(probes);
}

export class RuleLearner {
  readonly #text: RuleText;
  readonly #templates: Condition[][];
  /** [place] → the right label, or UNLABELLED. */
  readonly #gold: Int32Array;
  /** [offset + REACH] → the probes of the templates whose situation depends on the tag at that offset. */
  readonly #readers: Int32Array[];
  /** A head is tag × templates + template. */
  readonly #situations = new Situations();
  /** The keys of one place's situations. */
  readonly #keys: Int32Array;
  /** By the top bits of the hash. It spares right tokens most look-ups. */
  readonly #mayBeCounted = new Uint8Array(1 << (32 - FILTER_SHIFT));
  /** Every situation with a rule that may score `#threshold` is on the shortlist. */
  #threshold = Infinity;
  readonly #shortlist: number[] = [];
  /** Tags changed since the text last listed them. */
  #changes = 0;

  constructor(text: RuleText, gold: Int32Array, templates: Condition[][]) {
    const size = text.tokens.length;
    this.#text = text;
    this.#templates = templates;
    this.#gold = text.tokens.map((token) => (token === NONE ? UNLABELLED : gold[token]));
    this.#readers = Array.from({ length: 2 * REACH + 1 }, (_, index) =>
      probesOf(
        templates,
        size,
        (template) =>
          index === REACH ||
          template.some(({ property, offsets }) => property === TAG && offsets.includes(index - REACH)),
      ),
    );
    this.#keys = new Int32Array((KEY_SIZE * this.#readers[REACH].length) / PROBE_SIZE);
    const eager = probesOf(templates, size, isEager);
    for (let place = 0; place < size; place++)
      this.#count(place, text.cells[place] === this.#gold[place] ? eager : this.#readers[REACH], 1);
  }

  /** Adds `change` to the counts of the place's situations under these probes. */
  #count(place: number, probes: Int32Array, change: number): void {
    const gold = this.#gold[place];
    if (gold === UNLABELLED) return;
    const { cells } = this.#text;
    const situations = this.#situations;
    const keys = this.#keys;
    let end = 0;
    const isRight = cells[place] === gold;
    const head = cells[place] * this.#templates.length;
    for (let at = 0; at < probes.length; at += PROBE_SIZE) {
      const first = cells[place + probes[at + 2]];
      const second = cells[place + probes[at + 3]];
      const third = cells[place + probes[at + 4]];
      if (first === NONE || second === NONE || third === NONE) continue;
      if (probes[at + 5] !== NO_CELL && first === cells[place + probes[at + 5]]) continue;
      if (probes[at + 6] !== NO_CELL && first === cells[place + probes[at + 6]]) continue;
      const hash = hashOf(head + probes[at], first, second, third);
      if (isRight && !probes[at + 1] && !this.#mayBeCounted[hash >>> FILTER_SHIFT]) continue;
      keys[end] = head + probes[at];
      keys[end + 1] = first;
      keys[end + 2] = second;
      keys[end + 3] = third;
      keys[end + HASH] = hash;
      end += KEY_SIZE;
    }
    if (!isRight) situations.warm(keys, end);
    for (let key = 0; key < end; key += KEY_SIZE) {
      const situation = situations.find(keys, key);
      if (isRight) situations.records[situation + RIGHT] += change;
      const mayRise = isRight ? change < 0 : situations.addFixed(situation, gold, change) >= this.#threshold;
      if (mayRise) this.#list(situation);
    }
  }

  #list(situation: number): void {
    const { records } = this.#situations;
    if (!records[situation + IS_LISTED]) this.#shortlist.push(situation);
    records[situation + IS_LISTED] = 1;
  }

  #spell(situation: number): Pick<Rule, "from" | "template" | "values"> {
    const { records } = this.#situations;
    const template = records[situation] % this.#templates.length;
    const values = this.#templates[template].map((_, index) => records[situation + 1 + index]);
    return { from: Math.floor(records[situation] / this.#templates.length), template, values };
  }

  #countRight(situation: number): void {
    const { records } = this.#situations;
    const { from, template, values } = this.#spell(situation);
    records[situation + IS_COUNTED] = 1;
    if (isEager(this.#templates[template])) return;
    const [head, first, second, third] = records.subarray(situation, situation + HASH);
    this.#mayBeCounted[hashOf(head, first, second, third) >>> FILTER_SHIFT] = 1;
    const places = this.#text.find(from, this.#templates[template], values);
    records[situation + RIGHT] = places.filter((place) => this.#gold[place] === from).length;
  }

  /** The best rule that reaches the threshold, or 0. Situations that have no such rule leave the shortlist. */
  #bestListed(minAccuracy: number): number {
    const { records, rules } = this.#situations;
    const shortlist = this.#shortlist;
    const threshold = this.#threshold;
    let best = 0;
    let bestScore = threshold;
    let kept = 0;
    for (const situation of shortlist) {
      let stays = 0;
      for (let rule = records[situation + NEWEST_RULE]; rule !== 0; rule = rules[rule + OLDER]) {
        const fixed = rules[rule + FIXED];
        if (fixed >= bestScore && !records[situation + IS_COUNTED]) this.#countRight(situation);
        const broken = records[situation + IS_COUNTED] * records[situation + RIGHT];
        if (fixed - broken >= threshold) stays = 1;
        if (fixed - broken < bestScore || fixed / (fixed + broken) < minAccuracy) continue;
        if (best && fixed - broken === bestScore && (fixed - rules[best + FIXED] || rule - best) > 0)
          continue;
        best = rule;
        bestScore = fixed - broken;
      }
      records[situation + IS_LISTED] = stays;
      shortlist[kept] = situation;
      kept += stays;
    }
    shortlist.length = kept;
    return best;
  }

  /** The rule with the best score, if any reaches `minScore`. Ties go to the one that breaks least, then the oldest. */
  best(minScore: number, minAccuracy: number): Rule | undefined {
    const { records, rules } = this.#situations;
    for (;;) {
      const best = this.#bestListed(minAccuracy);
      if (best) {
        const situation = rules[best + SITUATION];
        const { from, template, values } = this.#spell(situation);
        const [to, fixed, broken] = [rules[best + TO], rules[best + FIXED], records[situation + RIGHT]];
        return { from, to, template, values, fixed, broken };
      }
      if (this.#threshold <= minScore) return undefined;
      this.#lowerThreshold(minScore);
    }
  }

  #lowerThreshold(minScore: number): void {
    const { rules, rulesEnd } = this.#situations;
    let ceiling = this.#threshold;
    if (ceiling === Infinity) {
      ceiling = 0;
      for (let rule = RULE_SIZE; rule < rulesEnd; rule += RULE_SIZE)
        ceiling = Math.max(ceiling, rules[rule + FIXED]);
    }
    const threshold = Math.max(minScore, Math.floor(0.75 * ceiling));
    this.#threshold = threshold;
    for (let rule = RULE_SIZE; rule < rulesEnd; rule += RULE_SIZE)
      if (rules[rule + FIXED] >= threshold) this.#list(rules[rule + SITUATION]);
  }

  /** Finds all the rule's matches, then changes them. */
  apply({ from, to, template, values }: Rule): void {
    const places = this.#text.find(from, this.#templates[template], values);
    for (const place of places) {
      this.#countAround(place, -1);
      this.#text.retag(place, to);
      this.#countAround(place, 1);
    }
    this.#changes += places.length;
    const period = Math.ceil(this.#gold.length / 16);
    if (this.#changes >= period) this.#text.listTags();
    this.#changes %= period;
  }

  #countAround(place: number, change: number): void {
    for (let offset = -REACH; offset <= REACH; offset++)
      this.#count(place - offset, this.#readers[offset + REACH], change);
  }
}
