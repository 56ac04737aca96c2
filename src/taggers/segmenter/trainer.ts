/** Learns from a corpus how to cut raw text, and keeps the rules where they do as well. */
import { type Corpus, sentenceCount, sentencesWhere } from "../../corpus/corpus.ts";
import { Flag, isUnspaced } from "../../corpus/spacing.ts";
import { trainSplits } from "../../morphology/multiwords/trainer.ts";
import type { Conventions } from "../../text/conventions.ts";
import { WordStore } from "../../words/store.ts";
import type { CrfModel } from "../crf/model.ts";
import type { TrainingContext } from "../fitting/trainer.ts";
import { chooseTagger } from "../options/settings.ts";
import { fragmentsOf, splitExamplesOf, withLikelySpacing } from "./examples.ts";
import type { Boundaries, Segmenter } from "./model.ts";
import { templatesFor } from "./templates.ts";
import { LearnedTokenizer } from "./tokenizer.ts";
import { holdTrial, type Rivals, type Trial } from "./trial.ts";
import { wholeWordsOf } from "./whole-words.ts";

/** Other languages have far fewer words with spaces than this. */
const SPACED_SHARE = 0.02;
/** How many runs of training are averaged, and about what share of the work comes before them. */
const TRIAL = { runs: 1, done: 0 };
const FINAL = { runs: 4, done: 0.4 };

/** What a model's `training` says of its tokenizer. The scores are F1, on `heldOutSentences`. */
export interface SegmentationFigures extends Partial<Trial["figures"]> {
  tokenizer: "rules" | "learned";
  /** The sentences whose spacing is recorded. */
  spacedSentences: number;
  multiwordTokens: number;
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

/** Whether many words hold spaces, as in Vietnamese. Then there is much to learn even without a record of spacing. */
function holdsSpaces({ types, tokens }: Corpus): boolean {
  return tokens.filter((type) => types.columns[0][type].includes(" ")).length > SPACED_SHARE * tokens.length;
}

/** Both split multiword tokens alike. */
async function trainRivals(
  corpus: Corpus,
  conventions: Partial<Conventions>,
  context: TrainingContext,
): Promise<Rivals<LearnedTokenizer>> {
  const multiwords = trainSplits(splitExamplesOf(corpus), context.seed);
  const boundaries = await trainBoundaries(corpus, conventions, context, TRIAL);
  const wholeWords = wholeWordsOf(corpus, conventions);
  const words = new WordStore(context.spell);
  return {
    learned: new LearnedTokenizer(words, { boundaries, multiwords }, conventions),
    rules: new LearnedTokenizer(words, { multiwords }, conventions, { wholeWords }),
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
  const trial = choice
    ? undefined
    : await holdTrial(teaching, (rest) => trainRivals(rest, conventions, context));
  if (trial) Object.assign(figures, { tokenizer: trial.isWon ? "learned" : "rules" }, trial.figures);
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
