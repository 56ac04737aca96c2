import { baselineTrainer } from "../baseline/trainer.ts";
import { brillTrainer } from "../brill/trainer.ts";
import { crfTrainer } from "../crf/trainer.ts";
import { hmmTrainer } from "../hmm/trainer.ts";
import { hybridTrainer } from "../hybrid/trainer.ts";
import { lstmTrainer } from "../lstm/trainer.ts";
import { maxentTrainer } from "../maxent/trainer.ts";
import { memoryTrainer } from "../memory/trainer.ts";
import type { Model } from "../model.ts";
import { ngramTrainer } from "../ngram/trainer.ts";
import { rulesTrainer } from "../rules/trainer.ts";
import { svmTrainer } from "../svm/trainer.ts";
import { treeTrainer } from "../tree/trainer.ts";
import { voteTrainer } from "../vote/trainer.ts";
import type { GivenTo, Joined, Schema, Trainer } from "./trainer.ts";

const FAMILIES = {
  baseline: baselineTrainer,
  ngram: ngramTrainer,
  hmm: hmmTrainer,
  crf: crfTrainer,
  hybrid: hybridTrainer,
  svm: svmTrainer,
  maxent: maxentTrainer,
  memory: memoryTrainer,
  tree: treeTrainer,
  lstm: lstmTrainer,
  brill: brillTrainer,
  rules: rulesTrainer,
  vote: voteTrainer,
};

export type AnyTrainer = Trainer<Model, Schema<object, Record<string, unknown>>>;

export const TRAINERS: ReadonlyMap<string, AnyTrainer> = new Map<string, AnyTrainer>(
  Object.entries(FAMILIES),
);

const THREADED: (keyof typeof FAMILIES)[] = ["crf", "hybrid", "svm", "maxent", "lstm", "vote"];

/** Whether helpers are worth starting ahead of a tagger's training. A team otherwise starts them when it has work. */
export function usesThreads(tagger: string): boolean {
  return THREADED.some((family) => family === String(tagger).split(":")[0]);
}

/** The options of all families together. */
export type FamilyOptions = Joined<GivenTo<(typeof FAMILIES)[keyof typeof FAMILIES]["schema"]>>;
