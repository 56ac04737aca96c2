/** Learns from a corpus how to cut raw text, and keeps the rules where they do as well. */
import { type Alignment, align, cuttingOf, cuttingOfText } from "../../corpus/alignment.ts";
import { type Corpus, selectSentences, sentenceCount } from "../../corpus/corpus.ts";
import { Flag, isUnspaced, runningText } from "../../corpus/spacing.ts";
import { trainSplits } from "../../morphology/multiwords/trainer.ts";
import type { Conventions } from "../../text/conventions.ts";
import { plainToken } from "../../text/tokenizer.ts";
import { WordStore } from "../../words/store.ts";
import type { CrfModel } from "../crf/model.ts";
import { chooseTagger } from "../settings.ts";
import type { TrainingContext } from "../trainer.ts";
import { fragmentsOf, splitExamplesOf, withLikelySpacing } from "./examples.ts";
import type { Boundaries, Segmenter } from "./model.ts";
import { templatesFor } from "./templates.ts";
import { LearnedTokenizer } from "./tokenizer.ts";
import { wholeWordsOf } from "./whole-words.ts";

/** One stretch of sentences in so many is held out. */
const FOLDS = 5;
const STRETCH_SENTENCES = 8;
/** Other languages have far fewer words with spaces than this. */
const SPACED_SHARE = 0.02;
/** How many runs of training are averaged, and about what share of the work comes before them. */
const TRIAL = { runs: 1, done: 0 };
const FINAL = { runs: 4, done: 0.4 };

/** What a model's `training` says of its tokenizer. The scores are F1, on `heldOutSentences`. */
export interface SegmentationFigures {
  tokenizer: "rules" | "learned";
  /** The sentences whose spacing is recorded. */
  spacedSentences: number;
  multiwordTokens: number;
  heldOutSentences?: number;
  learnedWordF1?: number;
  learnedSentenceF1?: number;
  rulesWordF1?: number;
  rulesSentenceF1?: number;
}

export interface Segmentation {
  segmenter?: Segmenter;
  wholeWords: string[];
  figures: SegmentationFigures;
}

/** Margin descent gives multiples of 1/64, whose sums are exact wherever a text is cut. */
async function trainBoundaries(
  corpus: Corpus,
  conventions: Partial<Conventions>,
  context: TrainingContext,
  { runs, done }: typeof TRIAL,
): Promise<Boundaries> {
  const { corpus: fragments, joinsRuns } = fragmentsOf(corpus, conventions, context.spell);
  const template = templatesFor(!joinsRuns && !(corpus.spacing && isUnspaced(corpus.spacing)));
  const { trainer, options } = chooseTagger("crf", { algorithm: "margin", runs, template });
  const report = (): void => context.report({ stage: "segmentation", fraction: done });
  const { model } = await trainer.train(fragments, options, { ...context, report });
  // So few templates span a column that looking them up is faster than summing them for each n-gram.
  return { chain: { ...(model as CrfModel), smallColumns: [] }, joinsRuns };
}

function sentencesWhere(corpus: Corpus, isChosen: (sentence: number) => boolean): Corpus {
  return selectSentences(corpus, [...corpus.sentenceStarts.subarray(1).keys()].filter(isChosen));
}

/** Whether many words hold spaces, as in Vietnamese. Then there is much to learn even without a record of spacing. */
function holdsSpaces({ types, tokens }: Corpus): boolean {
  return tokens.filter((type) => types.columns[0][type].includes(" ")).length > SPACED_SHARE * tokens.length;
}

/** Scores both ways of cutting on sentences that neither has seen. Gives nothing if there are too few. */
async function holdTrial(
  corpus: Corpus,
  conventions: Partial<Conventions>,
  context: TrainingContext,
): Promise<{ learned: Alignment; rules: Alignment } | undefined> {
  const stretch = Math.min(STRETCH_SENTENCES, Math.floor(sentenceCount(corpus) / FOLDS));
  if (stretch < 2) return undefined;
  const isHeldOut = (sentence: number): boolean => Math.floor(sentence / stretch) % FOLDS === FOLDS - 1;
  const heldOut = sentencesWhere(corpus, isHeldOut);
  const rest = sentencesWhere(corpus, (sentence) => !isHeldOut(sentence));
  const [text, gold] = [runningText(heldOut), cuttingOf(heldOut)];
  const multiwords = trainSplits(splitExamplesOf(rest), context.seed);
  const boundaries = await trainBoundaries(rest, conventions, context, TRIAL);
  const wholeWords = wholeWordsOf(rest, conventions);
  const words = new WordStore(context.spell);
  const score = (tokenizer: LearnedTokenizer): Alignment =>
    align(gold, cuttingOfText(tokenizer.split(text, () => plainToken)));
  return {
    learned: score(new LearnedTokenizer(words, { boundaries, multiwords }, conventions)),
    rules: score(new LearnedTokenizer(words, { multiwords }, conventions, { wholeWords })),
  };
}

/** `corpus` has its words as they are written. Without a `choice`, a trial makes it. */
export async function trainSegmenter(
  corpus: Corpus,
  choice: SegmentationFigures["tokenizer"] | undefined,
  conventions: Partial<Conventions>,
  context: TrainingContext,
): Promise<Segmentation> {
  const { spacing, sentenceStarts } = corpus;
  const spaced = sentencesWhere(
    corpus,
    (sentence) => ((spacing?.flags[sentenceStarts[sentence]] ?? 0) & Flag.isRecorded) !== 0,
  );
  const figures: SegmentationFigures = {
    tokenizer: choice ?? "rules",
    spacedSentences: sentenceCount(spaced),
    multiwordTokens: 0,
  };
  const mustGuess = figures.spacedSentences === 0 && (choice ? choice === "learned" : holdsSpaces(corpus));
  const teaching = mustGuess ? withLikelySpacing(corpus) : spaced;
  const trial = choice ? undefined : await holdTrial(teaching, conventions, context);
  if (trial) {
    const { learned, rules } = trial;
    const isBetter = learned.words.f1 + learned.sentences.f1 > rules.words.f1 + rules.sentences.f1;
    Object.assign(figures, {
      tokenizer: isBetter ? "learned" : "rules",
      heldOutSentences: rules.sentences.gold,
      learnedWordF1: learned.words.f1,
      learnedSentenceF1: learned.sentences.f1,
      rulesWordF1: rules.words.f1,
      rulesSentenceF1: rules.sentences.f1,
    });
  }
  const multiwords =
    choice !== "rules" && spacing ? trainSplits(splitExamplesOf(corpus), context.seed) : undefined;
  figures.multiwordTokens = multiwords?.tokens.length ?? 0;
  if (figures.tokenizer === "learned") {
    const boundaries = await trainBoundaries(teaching, conventions, context, FINAL);
    return { segmenter: { kind: "segmenter", boundaries, multiwords }, wholeWords: [], figures };
  }
  // A multiword token is to be kept whole only if it will then be split.
  const wholeWords = wholeWordsOf({ ...corpus, spacing: multiwords && spacing }, conventions);
  return {
    segmenter: multiwords && { kind: "segmenter", multiwords },
    wholeWords,
    figures,
  };
}
