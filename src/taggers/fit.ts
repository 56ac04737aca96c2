/** Training on the calling thread, from a corpus to the contents of a model file. */

import * as v from "valibot";
import { hasAttributes } from "../corpus/attributes.ts";
import { type Corpus, sentenceCount } from "../corpus/corpus.ts";
import { normalizeCorpus, standardFor, withMarksOf } from "../corpus/normalized.ts";
import { LEMMA } from "../corpus/targets.ts";
import { InputError, LimitError, UsageError } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { normalizePack, wordsOf } from "../morphology/normalize-pack.ts";
import type { LanguagePack } from "../morphology/pack.ts";
import type { Team } from "../runtime/team.ts";
import { normalizerOf } from "../text/normalize.ts";
import { ascending } from "./constraints.ts";
import type { ModelContents } from "./contents.ts";
import { contextOf, trainChosen } from "./context.ts";
import { loadCodeFor } from "./lazy-code.ts";
import { during } from "./progress.ts";
import { count, oneOf, schemaOf } from "./schema.ts";
import { chooseTagger, DEFAULT_TAGGER } from "./settings.ts";
import type { FurtherTargets } from "./targets/model.ts";
import type { GivenTo, Progress, Trained } from "./trainer.ts";
import type { FamilyOptions } from "./trainers.ts";
import { joinVocabularies, vocabularyOf } from "./vocabulary.ts";

/** The options that every family takes. */
export const commonSchema = schemaOf({
  seed: v.optional(count("seed for shuffling"), 1),
  normalization: v.optional(oneOf(["standard", "none"], "how words are spelled for the model")),
});

/** Roughly the part of a run that the first target takes, where joined tags follow. */
const FIRST_SHARE = 0.3;

/** Plain data, so that it can be posted to a worker. */
export type FitOptions = Omit<FamilyOptions, "from"> &
  GivenTo<typeof commonSchema> & {
    /** A name, or `name:preset`. The default is the most accurate tagger, or `crf` for what only that takes. */
    tagger?: string;
    language?: LanguagePack;
    /** Held-out data, for the taggers that stop early or tune on it. */
    dev?: Corpus;
    /** A model to carry on from. Its language and normalisation are the defaults. */
    from?: ModelContents;
  };

export function taggerNameOf(options: { tagger?: string; template?: unknown; from?: unknown }): string {
  return options.tagger ?? ((options.template ?? options.from) === undefined ? DEFAULT_TAGGER : "crf");
}

function checkCorpus({ labelNames, sentenceStarts, tokens }: Corpus, mayBeEmpty: boolean): void {
  if (labelNames.length === 0 && !mayBeEmpty) {
    const fault = tokens.length === 0 ? "is empty" : "has no tags";
    throw new InputError(`the corpus ${fault}; training needs at least one tagged sentence`);
  }
  if (labelNames.length > LIMITS.labels) {
    throw new LimitError(
      `the corpus has ${labelNames.length} different tags, and the limit is ${LIMITS.labels}; is the tag in the column you meant?`,
    );
  }
  for (let sentence = 1; sentence < sentenceStarts.length; sentence++) {
    const length = sentenceStarts[sentence] - sentenceStarts[sentence - 1];
    if (length > LIMITS.sentenceTokens) {
      throw new LimitError(
        `sentence ${sentence} has ${length} tokens, and the limit is ${LIMITS.sentenceTokens}; put a blank line between sentences`,
      );
    }
  }
}

/** What a model takes over from the one that it carries on from, besides the weights. */
function inheritedFrom(earlier: ModelContents, { model, vocabulary }: ModelContents): Partial<ModelContents> {
  const labelIds = earlier.model.labels.map((tag) => model.labels.indexOf(tag));
  return {
    vocabulary: vocabulary && joinVocabularies(vocabulary, earlier.vocabulary),
    lexicon: earlier.lexicon?.map(([word, labels]) => [
      word,
      ascending(labels.map((label) => labelIds[label])),
    ]),
    credit: earlier.credit,
  };
}

export async function fit(
  corpus: Corpus,
  options: FitOptions,
  team: Team,
  onProgress?: (progress: Progress) => void,
): Promise<ModelContents> {
  const {
    tagger: _,
    seed: _seed,
    normalization: _asked,
    from,
    language: pack = from?.language,
    dev,
    ...given
  } = options;
  const { seed, normalization: spelling } = commonSchema.parse(options);
  const isOfAttributes = hasAttributes(corpus);
  // Unless a family is asked to take them as tags, lemmas need no tagger, and the simplest holds its place.
  const isOfLemmas =
    corpus.target === LEMMA && !isOfAttributes && (options.tagger ?? options.template ?? from) === undefined;
  if (from && corpus.further)
    throw new UsageError("training can carry on with one target; give --column one name");
  const tagger = isOfAttributes ? (options.tagger ?? "crf") : isOfLemmas ? "baseline" : taggerNameOf(options);
  if (isOfAttributes && tagger.split(":")[0] !== "crf")
    throw new UsageError(`${tagger} needs words, and this corpus has attributes; train a crf`);
  const wanted = isOfAttributes ? "none" : (spelling ?? from?.normalization ?? "standard");
  const basis = wanted === "standard" ? standardFor(corpus) : wanted;
  // Training sees every mark as it is. Only then is it known which of them need stand-ins.
  const inTraining = typeof basis === "string" ? basis : { ...basis, standIns: "" };
  const normalize = normalizerOf(inTraining);
  const language = pack && normalizePack(pack, normalize);
  const named = language ? [wordsOf(language)] : [];
  const choice = chooseTagger(tagger, { ...given, from: from?.model });
  const { trainer, settings, asked, options: chosen } = choice;
  const spell = (text: Corpus): Corpus => normalizeCorpus(text, normalize);
  const training: NonNullable<ModelContents["training"]> = { tagger, seed };
  for (const [name, value] of Object.entries(asked)) {
    const type = settings.get(name)?.type;
    if (type === "corpus") {
      chosen[name] = spell(value as Corpus);
      named.push(...(value as Corpus).types.columns);
    } else if (type && type !== "model" && type !== "text")
      training[name] = type === "list" ? String(value) : (value as string);
  }
  const setup = { seed, normalization: inTraining, language };
  const trainTags = (text: Corpus, heldOut: Corpus | undefined, isJoined: boolean): Promise<Trained> => {
    const firstShare = corpus.further?.some(({ name }) => name !== LEMMA) ? FIRST_SHARE : 1;
    const report = isJoined ? during(onProgress, firstShare, 1) : during(onProgress, 0, firstShare);
    const context = contextOf({ ...setup, dev: heldOut && spell(heldOut) }, team, report);
    return trainChosen(choice, text, { ...context, isFirstCellGiven: isJoined });
  };
  const tags = isOfLemmas ? { ...corpus, labels: corpus.labels.map(() => 0), labelNames: ["_"] } : corpus;
  checkCorpus(corpus.labelNames.length > 0 ? tags : corpus, trainer.needsNoCorpus?.(chosen) ?? false);
  const normalized = spell(tags);
  const { model, figures } = await trainTags(normalized, dev, false);
  let further: FurtherTargets | undefined;
  if (corpus.further || isOfLemmas) {
    const { trainFurther } = await import("./targets/trainer.ts");
    further = await trainFurther(
      corpus,
      dev,
      setup,
      async (text, heldOut) => (await trainTags(spell(text), heldOut, true)).model,
    );
    await loadCodeFor(further);
  }
  Object.assign(training, { sentences: sentenceCount(corpus), tokens: corpus.tokens.length }, figures);
  if (corpus.integerTargets) training.integerTargets = corpus.integerTargets.join();
  const vocabulary = isOfAttributes ? undefined : vocabularyOf(normalized);
  // Written patterns are for text that training never saw, and must meet its marks as they are.
  const hasPatterns = "patterns" in model && Boolean(chosen.patterns ?? language?.patterns.length);
  const normalization =
    typeof basis === "string" || hasPatterns ? basis : withMarksOf(basis, normalized, named.flat());
  const contents = { model, target: corpus.target, further, normalization, vocabulary, language, training };
  return from ? { ...contents, ...inheritedFrom(from, contents) } : contents;
}
