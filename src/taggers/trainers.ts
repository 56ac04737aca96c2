import type { BaselineOptions } from "./baseline/model.ts";
import { baselineTrainer } from "./baseline/trainer.ts";
import type { BrillOptions } from "./brill/model.ts";
import { brillTrainer } from "./brill/trainer.ts";
import type { CrfOptions } from "./crf/model.ts";
import { crfTrainer } from "./crf/trainer.ts";
import type { HmmOptions } from "./hmm/model.ts";
import { hmmTrainer } from "./hmm/trainer.ts";
import type { HybridOptions } from "./hybrid/model.ts";
import { hybridTrainer } from "./hybrid/trainer.ts";
import type { Model } from "./model.ts";
import type { NgramOptions } from "./ngram/model.ts";
import { ngramTrainer } from "./ngram/trainer.ts";
import type { RulesOptions } from "./rules/model.ts";
import { rulesTrainer } from "./rules/trainer.ts";
import type { SvmOptions } from "./svm/model.ts";
import { svmTrainer } from "./svm/trainer.ts";
import type { Trainer } from "./trainer.ts";
import type { VoteOptions } from "./vote/model.ts";
import { voteTrainer } from "./vote/trainer.ts";

export const TRAINERS: ReadonlyMap<string, Trainer<Model, object>> = new Map<string, Trainer<Model, object>>([
  ["baseline", baselineTrainer],
  ["ngram", ngramTrainer],
  ["hmm", hmmTrainer],
  ["crf", crfTrainer],
  ["hybrid", hybridTrainer],
  ["svm", svmTrainer],
  ["brill", brillTrainer],
  ["rules", rulesTrainer],
  ["vote", voteTrainer],
]);

/** The options of all families together. */
export type FamilyOptions = BaselineOptions &
  NgramOptions &
  HmmOptions &
  CrfOptions &
  HybridOptions &
  SvmOptions &
  BrillOptions &
  RulesOptions &
  VoteOptions;
