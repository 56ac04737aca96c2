/** Training on the calling thread, from a corpus to the contents of a model file. */
import { type Corpus, typeCount, UNLABELLED } from "../corpus/corpus.ts";
import { normalizeCorpus } from "../corpus/normalized.ts";
import { InputError, LimitError } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import type { LanguagePack } from "../morphology/pack.ts";
import type { Normalization } from "../text/normalize.ts";
import type { Team } from "../wasm/team.ts";
import type { ModelContents } from "./contents.ts";
import { openModel } from "./decoders.ts";
import { chooseTagger, DEFAULT_TAGGER } from "./settings.ts";
import type { Progress, TrainingContext } from "./trainer.ts";
import type { FamilyOptions } from "./trainers.ts";

/** Plain data, so that it can be posted to a worker. */
export type FitOptions = FamilyOptions & {
  /** A name, or `name:preset`. The default is the most accurate tagger, or `crf` when given a template. */
  tagger?: string;
  seed?: number;
  language?: LanguagePack;
  /** Held-out data, for the taggers that stop early or tune on it. */
  dev?: Corpus;
  normalization?: Normalization;
};

export function taggerNameOf(options: { tagger?: string; template?: unknown }): string {
  return options.tagger ?? (options.template === undefined ? DEFAULT_TAGGER : "crf");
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

function vocabularyOf({ types, tokens, labels }: Corpus): ModelContents["vocabulary"] {
  const AMBIGUOUS = -2;
  const merge = (known: number, label: number): number =>
    known === UNLABELLED || known === label ? label : AMBIGUOUS;
  const labelOfType = new Int32Array(typeCount(types)).fill(UNLABELLED);
  for (let token = 0; token < tokens.length; token++) {
    if (labels[token] !== UNLABELLED)
      labelOfType[tokens[token]] = merge(labelOfType[tokens[token]], labels[token]);
  }
  const labelOfWord = new Map<string, number>();
  for (const [type, word] of types.columns[0].entries()) {
    if (labelOfType[type] !== UNLABELLED)
      labelOfWord.set(word, merge(labelOfWord.get(word) ?? UNLABELLED, labelOfType[type]));
  }
  const words = [...labelOfWord.keys()];
  return { words, ambiguous: words.filter((word) => labelOfWord.get(word) === AMBIGUOUS) };
}

export function fit(
  corpus: Corpus,
  options: FitOptions,
  team: Team,
  onProgress: (progress: Progress) => void = () => {},
): ModelContents {
  const { tagger: _, seed = 1, language, dev, normalization = "standard", ...given } = options;
  const tagger = taggerNameOf(options);
  const { trainer, settings, options: chosen } = chooseTagger(tagger, given);
  const spell = normalization === "none" ? (same: Corpus): Corpus => same : normalizeCorpus;
  const training: NonNullable<ModelContents["training"]> = { tagger, seed };
  for (const [name, value] of Object.entries(chosen)) {
    const type = settings.get(name)?.type;
    if (type === "corpus") chosen[name] = spell(value as Corpus);
    else if (type !== "model" && type !== "text")
      training[name] = type === "list" ? String(value) : (value as string);
  }
  const context: TrainingContext = {
    seed,
    language,
    dev: dev && spell(dev),
    team,
    report: onProgress,
    open: openModel,
    train(part, innerTagger, innerOptions) {
      const inner = chooseTagger(innerTagger, innerOptions);
      return inner.trainer.train(part, inner.options, context);
    },
  };
  checkCorpus(corpus, trainer.needsNoCorpus?.(chosen, context) ?? false);
  const normalized = spell(corpus);
  const { model, figures } = trainer.train(normalized, chosen, context);
  Object.assign(
    training,
    { sentences: corpus.sentenceStarts.length - 1, tokens: corpus.tokens.length },
    figures,
  );
  return { model, normalization, vocabulary: vocabularyOf(normalized), language, training };
}
