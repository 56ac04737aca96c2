import { type AnyCorpusInput, toAnyCorpus } from "../corpus/attribute-corpus.ts";
import { withResources } from "../formats/resources/read.ts";
import { usableThreads } from "../runtime/with-threads.ts";
import { withTrainers } from "../taggers/fitting/with-trainers.ts";
import { type ModelOptions, type RunOptions, toFitOptions } from "../taggers/options/library-options.ts";
import type { Tuning } from "./regularization.ts";
import type { TrialRequest } from "./trial-job.ts";

export type TuneOptions = ModelOptions & RunOptions;

/** Picks `c2` for a CRF or hybrid, or `cost` for an SVM, on `dev` or else on a held-out fifth of the corpus. */
export async function tune(input: AnyCorpusInput, options: TuneOptions = {}): Promise<Tuning> {
  const { threads, signal, onProgress, ...rest } = options;
  const most = usableThreads(threads);
  return withTrainers(1, signal, async ([thread]) => {
    const corpus = toAnyCorpus(input);
    const fitOptions = await withResources(corpus, await toFitOptions(rest), options);
    const request: TrialRequest = { step: "tune", corpus, options: fitOptions, threads: most };
    return thread.call("trial", request, { onEvent: onProgress });
  });
}
