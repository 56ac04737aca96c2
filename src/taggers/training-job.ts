import type { Corpus } from "../corpus/corpus.ts";
import { Team } from "../runtime/team.ts";
import type { JobContext } from "../runtime/thread.ts";
import type { ModelContents } from "./contents.ts";
import { type FitOptions, fit } from "./fit.ts";

export interface TrainingRequest {
  corpus: Corpus;
  options: FitOptions;
  threads: number;
}

/** The worker's side of `train`. Its helpers end with it. */
export async function trainInWorker(
  { corpus, options, threads }: TrainingRequest,
  { emit }: JobContext,
): Promise<ModelContents> {
  const team = new Team(threads);
  await team.start();
  return fit(corpus, options, team, emit);
}
