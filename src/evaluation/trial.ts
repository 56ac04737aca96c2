/** What passes between an experiment and its workers. The trainers themselves are loaded only in a worker. */
import { type CorpusInput, toCorpus } from "../corpus/builder.ts";
import type { Corpus } from "../corpus/corpus.ts";
import { UsageError } from "../errors.ts";
import { type LanguageSource, loadLanguage } from "../morphology/language.ts";
import type { FitOptions } from "../taggers/fit.ts";
import { Thread } from "../threads/thread.ts";
import type { Predictions } from "./score.ts";

export type TrialRequest =
  | { step: "plan"; taggers: string[]; options: FitOptions; tune: boolean }
  | { step: "try"; training: Corpus; test: Corpus; options: FitOptions; tune: boolean; weigh: boolean }
  | { step: "tune"; corpus: Corpus; options: FitOptions; threads: number };

/** A tagger with those of the experiment's options that it takes. */
export interface Contender {
  options: FitOptions;
  tune: boolean;
}

export interface TrialResult {
  predictions: Predictions;
  trainingSeconds: number;
  taggingSeconds: number;
  /** 0 unless the request asked to `weigh` the model. */
  modelBytes: number;
}

export type ExperimentOptions = Omit<FitOptions, "dev"> & {
  /** A language pack, or the code of a shipped one. */
  lang?: LanguageSource;
  dev?: CorpusInput;
  /** Defaults to the machine's cores. No accuracy depends on it. */
  threads?: number;
  signal?: AbortSignal;
};

export async function toFitOptions(
  options: Omit<ExperimentOptions, "threads" | "signal">,
): Promise<FitOptions> {
  const { lang, dev, ...rest } = options;
  return {
    ...rest,
    language: lang === undefined ? rest.language : await loadLanguage(lang),
    dev: dev && toCorpus(dev),
  };
}

export function checkCount(name: string, value: number, least: number): void {
  if (!Number.isInteger(value) || value < least)
    throw new UsageError(`${name} must be a whole number, ${least} or more`);
}

/** Lends worker threads to `work`, and ends them when it is done, fails or is aborted. */
export async function withThreads<Result>(
  count: number,
  signal: AbortSignal | undefined,
  work: (threads: Thread[]) => Promise<Result>,
): Promise<Result> {
  signal?.throwIfAborted();
  const threads = Array.from({ length: count }, () => new Thread());
  const stop = (): void => {
    for (const thread of threads) thread.stop(signal?.reason);
  };
  signal?.addEventListener("abort", stop);
  try {
    return await work(threads);
  } finally {
    signal?.removeEventListener("abort", stop);
    stop();
  }
}
