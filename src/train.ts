import { coreCount } from "#platform";
import { type AttributeRows, toAnyCorpus } from "./corpus/attribute-corpus.ts";
import type { CorpusInput } from "./corpus/builder.ts";
import { UsageError } from "./errors.ts";
import { type LanguageSource, loadLanguage } from "./morphology/language.ts";
import type { Lexicon } from "./taggers/constraints.ts";
import type { ModelContents } from "./taggers/contents.ts";
import type { FitOptions } from "./taggers/fit.ts";
import { Tagger } from "./taggers/tagger.ts";
import type { Progress } from "./taggers/trainer.ts";
import type { TrainingRequest } from "./taggers/training-job.ts";
import { Thread } from "./threads/thread.ts";

export type TrainOptions = Omit<FitOptions, "language" | "dev" | "from" | "earlierWords"> & {
  /** A CRF to carry on from, with its templates, tags and weights. */
  from?: Tagger;
  /** A language pack, or the code of a shipped one. */
  lang?: LanguageSource;
  dev?: CorpusInput | AttributeRows;
  lexicon?: Lexicon;
  /** Defaults to the machine's cores. The model does not depend on it. */
  threads?: number;
  onProgress?(progress: Progress): void;
  signal?: AbortSignal;
};

/** A thread is worth starting for each this many tokens. */
const TOKENS_PER_THREAD = 5000;

/** Trains a tagger in worker threads, leaving the caller's event loop free. */
export async function train(input: CorpusInput | AttributeRows, options: TrainOptions = {}): Promise<Tagger> {
  const { lang, dev, lexicon, threads = coreCount(), onProgress, signal, from, ...rest } = options;
  if (!Number.isInteger(threads) || threads < 1)
    throw new UsageError("threads must be a whole number, 1 or more");
  if (from !== undefined && !from?.contents)
    throw new UsageError("from must be a tagger, as load and train give");
  const earlier = from?.contents;
  const corpus = toAnyCorpus(input);
  const request: TrainingRequest = {
    corpus,
    options: {
      normalization: earlier?.normalization,
      ...rest,
      from: earlier?.model,
      earlierWords: earlier?.vocabulary,
      language: lang === undefined ? earlier?.language : await loadLanguage(lang),
      dev: dev && toAnyCorpus(dev),
    },
    threads: Math.min(threads, 1 + Math.floor(corpus.tokens.length / TOKENS_PER_THREAD)),
  };
  signal?.throwIfAborted();
  const thread = new Thread();
  const abort = (): void => thread.stop(signal?.reason);
  signal?.addEventListener("abort", abort);
  try {
    const tagger = new Tagger(await thread.call<ModelContents>("train", request, { onEvent: onProgress }));
    return lexicon ? tagger.withLexicon(lexicon) : tagger;
  } finally {
    signal?.removeEventListener("abort", abort);
    thread.stop();
  }
}
