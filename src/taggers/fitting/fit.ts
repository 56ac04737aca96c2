/** Training on the calling thread, from a corpus to the contents of a model file. */

import * as v from "valibot";
import { hasAttributes } from "../../corpus/attributes.ts";
import { checkCorpus } from "../../corpus/check-corpus.ts";
import { type Corpus, sentenceCount } from "../../corpus/corpus.ts";
import { normalizeCorpus, Spelling } from "../../corpus/normalized.ts";
import { LEMMA } from "../../corpus/targets.ts";
import { UsageError } from "../../errors.ts";
import { normalizePack, wordsOf } from "../../morphology/normalize-pack.ts";
import type { LanguagePack } from "../../morphology/pack.ts";
import type { Team } from "../../runtime/team.ts";
import type { ModelContents } from "../contents.ts";
import { count, oneOf, schemaOf } from "../options/schema.ts";
import { chooseTagger, DEFAULT_TAGGER, type TaggerChoice } from "../options/settings.ts";
import { ascending } from "../tagging/constraints.ts";
import type { FurtherTargets } from "../targets/model.ts";
import { contextOf, trainChosen } from "./context.ts";
import { during } from "./progress.ts";
import type { GivenTo, Progress, Trained } from "./trainer.ts";
import type { FamilyOptions } from "./trainers.ts";
import { joinVocabularies, vocabularyOf } from "./vocabulary.ts";

/** The options that every family takes. */
export const commonSchema = schemaOf({
  seed: v.optional(count("seed for shuffling"), 1),
  normalization: v.optional(
    oneOf(["standard", "none"], "how words are spelled for the model", { usual: "standard" }),
  ),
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

/** Unless a family is asked to take them as tags, lemmas need no tagger. */
function wantsLemmasAlone(corpus: Corpus, { tagger, template, from }: FitOptions): boolean {
  return corpus.target === LEMMA && !hasAttributes(corpus) && (tagger ?? template ?? from) === undefined;
}

function taggerFor(corpus: Corpus, options: FitOptions): string {
  // The simplest tagger holds the first target's place.
  if (wantsLemmasAlone(corpus, options)) return "baseline";
  if (!hasAttributes(corpus)) return taggerNameOf(options);
  const { tagger = "crf" } = options;
  if (tagger.split(":")[0] === "crf") return tagger;
  throw new UsageError(`${tagger} needs words, and this corpus has attributes; train a crf`);
}

/** The options that were asked for, as a model records them. Files are left out. */
function recordOf({ asked, settings }: TaggerChoice): ModelContents["training"] {
  const record: ModelContents["training"] = {};
  for (const [name, value] of Object.entries(asked)) {
    const type = settings.get(name)?.type;
    if (!type || type === "corpus" || type === "model" || type === "text") continue;
    record[name] = type === "list" ? String(value) : (value as string);
  }
  return record;
}

/** The options that are corpora, such as raw text. */
function corporaIn({ asked, settings }: TaggerChoice): [name: string, Corpus][] {
  return Object.entries(asked).filter(([name]) => settings.get(name)?.type === "corpus") as [
    string,
    Corpus,
  ][];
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
  const { tagger: _, seed: _seed, normalization: _asked, from, language: pack, dev, ...given } = options;
  const { seed, normalization: asked = from?.normalization ?? "standard" } = commonSchema.parse(options);
  if (from && corpus.further)
    throw new UsageError("training can carry on with one target; give --column one name");
  const tagger = taggerFor(corpus, options);
  const choice = chooseTagger(tagger, { ...given, from: from?.model });

  const spelling = new Spelling(corpus, hasAttributes(corpus) ? "none" : asked);
  const spell = (text: Corpus): Corpus => normalizeCorpus(text, spelling.normalize);
  const written = pack ?? from?.language;
  const language = written && normalizePack(written, spelling.normalize);
  for (const [name, text] of corporaIn(choice)) choice.options[name] = spell(text);

  const isOfLemmas = wantsLemmasAlone(corpus, options);
  const tags = isOfLemmas ? { ...corpus, labels: corpus.labels.map(() => 0), labelNames: ["_"] } : corpus;
  checkCorpus(
    corpus.labelNames.length > 0 ? tags : corpus,
    choice.trainer.needsNoCorpus?.(choice.options) ?? false,
  );
  const setup = { seed, normalization: spelling.inTraining, language };
  const firstShare = corpus.further?.some(({ name }) => name !== LEMMA) ? FIRST_SHARE : 1;
  const trainTags = (text: Corpus, heldOut: Corpus | undefined, isJoined: boolean): Promise<Trained> => {
    const report = isJoined ? during(onProgress, firstShare, 1) : during(onProgress, 0, firstShare);
    const context = contextOf({ ...setup, dev: heldOut && spell(heldOut) }, team, report);
    return trainChosen(choice, text, { ...context, isFirstCellGiven: isJoined });
  };
  const normalized = spell(tags);
  const { model, figures } = await trainTags(normalized, dev, false);
  let further: FurtherTargets | undefined;
  if (corpus.further || isOfLemmas) {
    const { trainFurther } = await import("../targets/trainer.ts");
    further = await trainFurther(corpus, dev, setup, (text, heldOut) =>
      trainTags(spell(text), heldOut, true),
    );
  }

  // Written patterns are for text that training never saw, and must meet its marks as they are.
  const hasPatterns = "patterns" in model && Boolean(choice.options.patterns ?? language?.patterns.length);
  const named = [
    language ? wordsOf(language) : [],
    ...corporaIn(choice).flatMap(([, text]) => text.types.columns),
  ];
  const contents = {
    model,
    target: corpus.target,
    further,
    normalization: hasPatterns ? spelling.basis : spelling.withMarksOf(normalized, named.flat()),
    vocabulary: hasAttributes(corpus) ? undefined : vocabularyOf(normalized),
    language,
    training: {
      tagger,
      seed,
      ...recordOf(choice),
      sentences: sentenceCount(corpus),
      tokens: corpus.tokens.length,
      ...figures,
      ...(corpus.integerTargets && { integerTargets: corpus.integerTargets.join() }),
    },
  };
  return from ? { ...contents, ...inheritedFrom(from, contents) } : contents;
}
