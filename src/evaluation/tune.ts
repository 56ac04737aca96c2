import { coreCount } from "#platform";
import { type CorpusInput, toCorpus } from "../corpus/builder.ts";
import type { Progress } from "../taggers/trainer.ts";
import type { Tuning } from "./regularization.ts";
import { checkCount, type ExperimentOptions, type TrialRequest, toFitOptions, withThreads } from "./trial.ts";

export type TuneOptions = ExperimentOptions & { onProgress?(progress: Progress): void };

/** Picks `c2` for a CRF or hybrid, or `cost` for an SVM, on `dev` or else on a held-out fifth of the corpus. */
export async function tune(input: CorpusInput, options: TuneOptions = {}): Promise<Tuning> {
  const { threads = coreCount(), signal, onProgress, ...rest } = options;
  checkCount("threads", threads, 1);
  const request: TrialRequest = {
    step: "tune",
    corpus: toCorpus(input),
    options: await toFitOptions(rest),
    threads,
  };
  return withThreads(1, signal, ([thread]) => thread.call("trial", request, { onEvent: onProgress }));
}
