/** Training from untagged text, with a tagged seed or a dictionary to start from. */

import { CorpusBuilder } from "../../corpus/builder.ts";
import {
  type Corpus,
  type Sentences,
  selectSentences,
  sentenceCount,
  UNLABELLED,
} from "../../corpus/corpus.ts";
import { StringInterner } from "../../corpus/interner.ts";
import { listedTags } from "../../corpus/word-list.ts";
import { withoutFold } from "../fitting/folds.ts";
import type { Figures, Trained, TrainingContext } from "../fitting/trainer.ts";
import { allowedLabels, ascending } from "../tagging/constraints.ts";
import { Engine } from "../tagging/engine.ts";
import { type AdaptedHmm, reestimate, tabulateEmissions } from "./baum-welch.ts";
import { estimateHmm } from "./estimate.ts";
import type { HmmModel } from "./model.ts";
import type { HmmOptions } from "./options.ts";

/** Without a dev set, one sentence of the seed in this many is held out. */
const HELD_OUT_EVERY = 5;
/** Passes without a new best on held-out text before giving up. */
const PATIENCE = 3;

/** Word → labels, which are numbered by `labelNames` and added to it. */
function readDictionary(dictionary: Corpus | undefined, labelNames: StringInterner): Map<string, number[]> {
  const entries = new Map<string, number[]>();
  if (!dictionary) return entries;
  for (const [word, tags] of listedTags(dictionary, labelNames.strings))
    entries.set(word, ascending([...tags].map((tag) => labelNames.add(tag))));
  return entries;
}

/** The model that re-estimation starts from, and the raw text over its words. */
function firstModel(
  seed: Corpus,
  options: HmmOptions,
  context: TrainingContext,
): { model: AdaptedHmm; figures?: Figures; raw: Sentences } {
  const builder = new CorpusBuilder();
  for (const name of seed.labelNames) builder.labelNames.add(name);
  const dictionary = readDictionary(options.dictionary, builder.labelNames);
  const append = (corpus: Corpus, labelOf: (word: string, token: number) => number): void => {
    for (let sentence = 0, token = 0; sentence < sentenceCount(corpus); sentence++) {
      for (; token < corpus.sentenceStarts[sentence + 1]; token++) {
        const word = corpus.types.columns[0][corpus.tokens[token]];
        builder.add(builder.types.addWord(word), labelOf(word, token));
      }
      builder.endSentence();
    }
  };
  append(seed, (_, token) => seed.labels[token]);
  // With no seed, the words that have only one tag give the first transitions.
  const onlyLabel = (labels: number[] = []): number => (labels.length === 1 ? labels[0] : UNLABELLED);
  if (options.raw && seed.labelNames.length === 0)
    append(options.raw, (word) => onlyLabel(dictionary.get(word)));
  // Each entry counts as one token, between unlabelled ones so that it makes no transition.
  for (const [word, labels] of dictionary) {
    for (const label of labels.flatMap((label) => [UNLABELLED, label, UNLABELLED]))
      builder.add(builder.types.addWord(word), label);
  }
  const { model, figures } = estimateHmm(builder.finish(), options, context);
  const { types, tokens, sentenceStarts } = options.raw ?? new CorpusBuilder().finish();
  const words = new StringInterner(dictionary.keys());
  const wordOfType = types.columns[0].map((word) => words.add(word));
  const list = words.strings;
  const allowed = allowedLabels(list.length, model.labels, undefined, (word) => dictionary.get(list[word]));
  const raw = { types: { columns: [list] }, tokens: tokens.map((type) => wordOfType[type]), sentenceStarts };
  return { model: tabulateEmissions(model, list, allowed), figures, raw };
}

function countCorrect(model: HmmModel, heldOut: Corpus): number {
  const isCorrect = (label: number, token: number): boolean =>
    model.labels[label] === heldOut.labelNames[heldOut.labels[token]];
  return new Engine({ model, normalization: "none" }).decode(heldOut).filter(isCorrect).length;
}

/** Runs up to `maxPasses` passes, and keeps the last model or, given held-out text, the most accurate. */
function adapt(
  seed: Corpus,
  options: HmmOptions,
  context: TrainingContext,
  maxPasses: number,
  heldOut?: Corpus,
): Trained<HmmModel> & { figures: { passes: number } } {
  let { model, figures, raw } = firstModel(seed, options, context);
  let best = { model, passes: 0, correct: heldOut ? countCorrect(model, heldOut) : 0 };
  for (let passes = 1; passes <= maxPasses && passes <= best.passes + PATIENCE; passes++) {
    const { next, logLikelihood } = reestimate(model, raw);
    context.report({ stage: "Baum-Welch", fraction: passes / maxPasses, passes, objective: -logLikelihood });
    model = next;
    const correct = heldOut ? countCorrect(model, heldOut) : 0;
    if (!heldOut || correct > best.correct) best = { model, passes, correct };
  }
  return { model: best.model, figures: { ...figures, passes: best.passes } };
}

export function trainFromRawText(
  seed: Corpus,
  options: HmmOptions,
  context: TrainingContext,
): Trained<HmmModel> {
  const maxPasses = options.raw?.tokens.length ? options.maxPasses : 0;
  if (options.allPasses || seed.labelNames.length === 0 || context.dev || maxPasses === 0)
    return adapt(seed, options, context, maxPasses, options.allPasses ? undefined : context.dev);
  const sentences = [...Array(sentenceCount(seed)).keys()];
  const fold = sentences.filter((sentence) => sentence % HELD_OUT_EVERY === HELD_OUT_EVERY - 1);
  const [heldOut, kept] = [selectSentences(seed, fold), withoutFold(seed, fold)];
  const canHoldOut = kept !== seed && heldOut.labelNames.length > 0;
  const passes = canHoldOut ? adapt(kept, options, context, maxPasses, heldOut).figures.passes : 0;
  return adapt(seed, options, context, passes);
}
