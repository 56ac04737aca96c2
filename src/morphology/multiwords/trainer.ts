/**
 * Learns to split multiword tokens. Every distinct token counts alike, since new tokens resemble rare ones. While the
 * ranker learns from a token, the words and the rule that only it has are hidden, so that it looks new.
 */
import { Random } from "../../random.ts";
import { canonical } from "../../text/normalize.ts";
import { sharedLength } from "../lemmas/edits.ts";
import { Learner } from "../lemmas/learner.ts";
import { casingOf } from "../lemmas/spelling.ts";
import { applyRule, SplitCandidates } from "./candidates.ts";
import { BETWEEN_WORDS, keyOf, LONGEST_TOKEN, type SplitModel, type SplitRule } from "./model.ts";

const EPOCHS = 6;
const WEIGHTS_PER_TOKEN = 8;

/** One occurrence of a token, with its words and the numbers of their tags. */
export interface SplitExample {
  text: string;
  words: string[];
  tags: number[];
  areTokens: boolean;
}

/** A distinct token, as it is mostly split. */
interface Lesson extends Omit<SplitExample, "text"> {
  key: string;
  casing: number;
  count: number;
}

function lessonsOf(examples: Iterable<SplitExample>): Lesson[] {
  const readings = new Map<string, SplitExample & { count: number }>();
  for (const example of examples) {
    const name =
      example.words.length > 1 ? [example.text, ...example.words].join(BETWEEN_WORDS) : example.text;
    const known = readings.get(name);
    if (known) known.count++;
    else if (example.text.length <= LONGEST_TOKEN) readings.set(name, { ...example, count: 1 });
  }
  const merged = new Map<string, Lesson>();
  for (const { text, words: written, tags, areTokens, count } of readings.values()) {
    const [key, ...words] = [text, ...written].map((part) => keyOf(canonical(part)));
    const name = [key, ...words].join(BETWEEN_WORDS);
    const lesson = merged.get(name) ?? { key, casing: casingOf(text), words, tags, areTokens, count: 0 };
    lesson.count += count;
    merged.set(name, lesson);
  }
  const commonest = new Map<string, Lesson>();
  for (const lesson of merged.values())
    if (lesson.count > (commonest.get(lesson.key)?.count ?? 0)) commonest.set(lesson.key, lesson);
  return [...commonest.values()];
}

/** The rule whose stem is the longest beginning of the token's rarest word that the token has. */
function ruleOf({ key, words }: Lesson, uses: Map<string, number>): SplitRule {
  const rarity = words.map((word) => word.length / LONGEST_TOKEN - (uses.get(word) ?? 0));
  const host = rarity.indexOf(Math.max(...rarity));
  const lengths = Array.from({ length: key.length }, (_, start) => sharedLength(key, words[host], start));
  const length = Math.max(...lengths);
  const start = lengths.indexOf(length);
  return {
    prefix: key.slice(0, start),
    suffix: key.slice(start + length),
    head: [...words.slice(0, host), ""].join(BETWEEN_WORDS),
    tail: words.slice(host).join(BETWEEN_WORDS).slice(length),
  };
}

/** Gives nothing if no token is mostly several words. */
export function trainSplits(examples: Iterable<SplitExample>, seed: number): SplitModel | undefined {
  const lessons = lessonsOf(examples);
  const multiwords = lessons.filter(({ words }) => words.length > 1);
  if (multiwords.length === 0) return undefined;
  /** A word → how many distinct tokens have it. */
  const uses = new Map<string, number>();
  const tags = new Map<string, number>();
  for (const lesson of lessons) {
    for (const word of new Set(lesson.words)) uses.set(word, (uses.get(word) ?? 0) + 1);
    for (const [index, word] of lesson.words.entries())
      if (!tags.has(word)) tags.set(word, lesson.tags[index]);
  }
  const rules = new Map<string, { rule: SplitRule; users: Lesson[] }>();
  for (const lesson of multiwords) {
    const rule = ruleOf(lesson, uses);
    const name = JSON.stringify(rule);
    if (rules.has(name)) rules.get(name)?.users.push(lesson);
    else rules.set(name, { rule, users: [lesson] });
  }
  const used = [...rules.values()];
  const model: SplitModel = {
    tokens: multiwords.map(({ key }) => key),
    splits: multiwords.map(({ words }) => words.join(BETWEEN_WORDS)),
    areTokens:
      multiwords.reduce((votes, { areTokens, count }) => votes + (areTokens ? count : -count), 0) > 0,
    words: [...tags.keys()],
    tags: Uint16Array.from(tags.values()),
    rules: used.map(({ rule }) => rule),
    weights: new Uint8Array(2 ** (32 - Math.clz32(Math.max(WEIGHTS_PER_TOKEN * lessons.length, 4095)))),
  };

  const candidates = new SplitCandidates(model);
  const learner = new Learner(model.weights.length);
  const random = new Random(seed);
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    for (const index of random.permutation(lessons.length)) {
      const lesson = lessons[index];
      const { key, casing, words } = lesson;
      const found = candidates.find(key).filter(({ id }) => used[id].users.some((user) => user !== lesson));
      if (found.length === 0) continue;
      const hidden = words.filter((word) => uses.get(word) === 1);
      for (const word of hidden) candidates.tags.delete(word);
      candidates.describe(key, casing, found);
      for (const word of hidden) candidates.tags.set(word, tags.get(word) as number);
      const right = words.join(BETWEEN_WORDS);
      learner.learn(
        candidates.choices,
        (choice) => right === (choice > 0 ? applyRule(found[choice - 1], key) : key),
      );
    }
  }
  return { ...model, weights: learner.bytes() };
}
