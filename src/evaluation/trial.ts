/** What passes between an experiment and its workers. The trainers themselves are loaded only in a worker. */
import type { Corpus } from "../corpus/corpus.ts";
import type { FitOptions } from "../taggers/fit.ts";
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
