/** The workers' side of training. */
import { WORKERS_WAIT_FOR_OWNER } from "#platform";
import type { Corpus } from "../../corpus/corpus.ts";
import { Team } from "../../runtime/team.ts";
import type { JobContext } from "../../runtime/thread.ts";
import type { ModelContents } from "../contents.ts";
import { describeFolds, type Fold, type FoldsRequest } from "../hybrid/jackknife.ts";
import { contextOf } from "./context.ts";
import { type FitOptions, taggerNameOf } from "./fit.ts";
import { fitWhole, type TokenizerOptions } from "./fit-whole.ts";
import { usesThreads } from "./trainers.ts";

export interface TrainingRequest {
  corpus: Corpus;
  options: FitOptions & TokenizerOptions;
  threads: number;
}

/** Its helpers end with it. */
export async function trainInWorker(
  { corpus, options, threads }: TrainingRequest,
  { emit }: JobContext,
): Promise<ModelContents> {
  const team = new Team(threads);
  if (usesThreads(taggerNameOf(options)) || corpus.spacing) {
    const started = team.start();
    if (WORKERS_WAIT_FOR_OWNER) await started;
  }
  return fitWhole(corpus, options, team, emit);
}

export function describeFoldsInWorker(request: FoldsRequest): Promise<Fold[]> {
  return describeFolds(request, contextOf(request.setup, new Team(1)));
}
