/** The worker's side of `compare` and `tune`. They import only its types, so only a worker loads the trainers. */
import type { Corpus } from "../corpus/corpus.ts";
import { Team } from "../runtime/team.ts";
import type { JobContext } from "../runtime/thread.ts";
import { type FitOptions, fit } from "../taggers/fitting/fit.ts";
import { givenEntries, refuseOption, resolveTagger } from "../taggers/options/settings.ts";
import { Tagger } from "../taggers/tagger.ts";
import { ColumnTagger } from "../taggers/tagging/columns.ts";
import { engineOf } from "../taggers/tagging/engine.ts";
import { familiarityTo, predict } from "./evaluate.ts";
import type { Predictions } from "./predictions.ts";
import { chooseRegularization, refuseTuning, tunedSettingOf } from "./regularization.ts";

/** A tagger with those of the experiment's options that it takes. */
export interface Contender {
  options: FitOptions;
  tune: boolean;
}

export type TrialRequest =
  | (Contender & { step: "plan"; taggers: string[] })
  | (Contender & { step: "try"; training: Corpus; test: Corpus; weigh: boolean })
  | { step: "tune"; corpus: Corpus; options: FitOptions; threads: number };

export interface TrialResult {
  predictions: Predictions;
  trainingSeconds: number;
  taggingSeconds: number;
  /** 0 unless the request asked to `weigh` the model. */
  modelBytes: number;
}

type Request<Step> = Extract<TrialRequest, { step: Step }>;

/** Gives each option to the taggers that take it, and refuses a bad name or value before any training. */
function plan({ taggers, options, tune }: Request<"plan">): Contender[] {
  const { seed, language, dev, normalization, ...particular } = options;
  const given = givenEntries(particular);
  const unused = new Set(given.map(([name]) => name));
  const contenders = taggers.map((tagger) => {
    const { settings } = resolveTagger(tagger, particular);
    const own = Object.fromEntries(given.filter(([name]) => settings.has(name)));
    for (const name of Object.keys(own)) unused.delete(name);
    const chosen = { ...own, tagger, seed, language, dev, normalization };
    return { options: chosen, tune: tune && tunedSettingOf(chosen) !== undefined };
  });
  for (const name of unused) refuseOption(name, taggers);
  if (tune && !contenders.some((contender) => contender.tune)) refuseTuning(taggers.join(", "));
  return contenders;
}

/** Trains on one thread, so that times compare however many trials run at once. Only `predict` sees the test. */
async function tryTagger({ training, test, options, tune, weigh }: Request<"try">): Promise<TrialResult> {
  const team = new Team(1);
  const tuned = tune ? (await chooseRegularization(training, options, team)).best : {};
  const started = performance.now();
  const tagger = new Tagger(await fit(training, { ...options, ...tuned }, team));
  const trained = performance.now();
  // Opening the model is no part of either time.
  new ColumnTagger(engineOf(tagger), tagger.targets);
  const opened = performance.now();
  const predictions = predict(tagger, test);
  return {
    taggingSeconds: (performance.now() - opened) / 1000,
    trainingSeconds: (trained - started) / 1000,
    predictions: { ...predictions, familiarity: familiarityTo(tagger, test) },
    modelBytes: weigh ? tagger.save().length : 0,
  };
}

export async function runTrial(request: TrialRequest, { emit }: JobContext): Promise<object> {
  if (request.step === "plan") return plan(request);
  if (request.step === "try") return tryTagger(request);
  const team = new Team(request.threads);
  await team.start();
  return chooseRegularization(request.corpus, request.options, team, emit);
}
