/**
 * Trains a lemma model. Every word counts alike, however common, since new words resemble rare ones. While the
 * weights learn from a word, its own entries and rules are taken out of the counts, so that it looks new.
 */
import { Random } from "../../random.ts";
import { compose } from "../../text/compose.ts";
import type { LanguagePack } from "../pack.ts";
import { Candidates, candidateFor } from "./candidates.ts";
import { stemOf } from "./edits.ts";
import { hashTag, type TagHashes } from "./hashes.ts";
import { Learner } from "./learner.ts";
import type { LemmaExample, LemmaModel } from "./model.ts";
import { casingOf, keyOf, type Orthography } from "./spelling.ts";
import { entriesOf, groupBy, orthographyOf, rulesOf, type Use } from "./tables.ts";

const EPOCHS = 3;
const WEIGHTS_PER_ENTRY = 8;
const LEAST_WEIGHTS = 4096;
/** A tagger is often wrong about a new word. So this share of the lessons is taught with another word's tag. */
const WRONG_TAGS = 0.12;

/** What an entry teaches. */
interface Lesson extends Use {
  entry: number;
  tag: TagHashes;
  lemmaLength: number;
  wordCasing: number;
  stemCasing: number;
  lemmaCasing: number;
}

function lessonOf({ word, tag, lemma }: LemmaExample, entry: number, orthography: Orthography): Lesson {
  const key = keyOf(word, orthography);
  const edit = candidateFor(key, lemma, orthography);
  const stem = stemOf(edit, key, word);
  return {
    entry,
    key,
    edit,
    rule: undefined,
    tag: hashTag(tag),
    lemmaLength: stem.length + edit.added.length,
    wordCasing: casingOf(word),
    stemCasing: casingOf(stem || word),
    lemmaCasing: casingOf(lemma),
  };
}

/** Each word and tag with its commonest lemma. A word's examples adjoin, commonest first. */
function commonestOf(examples: LemmaExample[]): LemmaExample[] {
  if (examples.length === 1) return examples;
  const summed = groupBy(examples, ({ word, tag, lemma }) => `${word}\n${tag}\n${lemma}`)
    .map((same) => ({ ...same[0], count: same.reduce((sum, { count }) => sum + count, 0) }))
    .sort((first, second) => second.count - first.count);
  const commonest = groupBy(summed, ({ word, tag }) => `${word}\n${tag}`).map(([first]) => first);
  return groupBy(commonest, ({ word }) => word).flat();
}

/** A row for each key. They are sorted, as sorted words compress best. */
function rowsOf(examples: LemmaExample[], orthography: Orthography): LemmaExample[][] {
  const composed = examples.map((example) => ({ ...example, word: compose(example.word) }));
  return groupBy(composed, ({ word }) => keyOf(word, orthography))
    .map((row) => ({ key: keyOf(row[0].word, orthography), row }))
    .sort((first, second) => (first.key < second.key ? -1 : 1))
    .map(({ row }) => commonestOf(row));
}

function learnWeights(
  model: LemmaModel,
  rows: Lesson[][],
  seed: number,
  language?: LanguagePack,
): Uint8Array {
  const candidates = new Candidates(model, language);
  const { lexicon, choices } = candidates;
  const learner = new Learner(model.weights.length);
  const random = new Random(seed);
  function count(row: Lesson[], change: number): void {
    for (const { entry, rule } of row) {
      lexicon.count(entry, change);
      if (rule !== undefined) model.rules.counts[rule] += change;
    }
  }
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    for (const index of random.permutation(rows.length)) {
      count(rows[index], -1);
      for (const { key, edit, tag, lemmaLength, wordCasing, stemCasing, lemmaCasing } of rows[index]) {
        const given = random.next() < WRONG_TAGS ? rows[Math.floor(random.next() * rows.length)][0].tag : tag;
        const edits = candidates.edits(key, wordCasing, given);
        learner.learn(choices, (choice) => edits[choice].lemma === edit.lemma);
        candidates.casings(edit.lemma, lemmaLength, stemCasing, tag);
        learner.learn(choices, (choice) => choice === lemmaCasing);
      }
      count(rows[index], 1);
    }
  }
  return learner.bytes();
}

export function trainLemmas(
  examples: LemmaExample[],
  { seed, language }: { seed: number; language?: LanguagePack },
): LemmaModel {
  const usable = examples.filter(({ word, lemma }) => word !== "" && lemma !== "");
  const orthography = orthographyOf(usable);
  const rows = rowsOf(usable, orthography);
  let entry = 0;
  const lessons = rows.map((row) => row.map((example) => lessonOf(example, entry++, orthography)));
  const entries = entriesOf(rows.flat(), orthography);
  const rules = rulesOf(lessons.flat());
  const wanted = Math.max(WEIGHTS_PER_ENTRY * entries.tags.length, LEAST_WEIGHTS);
  const model = { orthography, entries, rules, weights: new Uint8Array(2 ** Math.ceil(Math.log2(wanted))) };
  return { ...model, weights: learnWeights(model, lessons, seed, language) };
}
