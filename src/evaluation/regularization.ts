/** Choosing a tagger's regularisation by its accuracy on held-out data, on the calling thread. */
import { type Corpus, selectSentences } from "../corpus/corpus.ts";
import { InputError, UsageError } from "../errors.ts";
import { type FitOptions, fit, taggerNameOf } from "../taggers/fit.ts";
import { chooseTagger } from "../taggers/settings.ts";
import { Tagger } from "../taggers/tagger.ts";
import type { Progress } from "../taggers/trainer.ts";
import type { Team } from "../wasm/team.ts";
import { evaluate } from "./evaluate.ts";
import { checkScorable } from "./score.ts";
import { dealFolds } from "./splits.ts";

/** The values tried for each setting, strongest regularisation first, which wins a tie. */
const CANDIDATES = {
  c2: [3, 1, 0.3, 0.1, 0.03, 0.01],
  cost: [0.01, 0.03, 0.1, 0.3, 1, 3],
};
/** Without dev data, one part in this many is held out. */
const PARTS = 5;

export type TunedSetting = keyof typeof CANDIDATES;

export interface Tuning {
  setting: TunedSetting;
  /** The choice, as options for `train`. */
  best: { [Setting in TunedSetting]?: number };
  heldOutTokens: number;
  trials: { value: number; accuracy: number }[];
}

/** The setting to tune, if the tagger has one. */
export function tunedSettingOf(options: FitOptions): TunedSetting | undefined {
  const { settings } = chooseTagger(taggerNameOf(options));
  const setting = (Object.keys(CANDIDATES) as TunedSetting[]).find((name) => settings.has(name));
  if (setting && (options as Tuning["best"])[setting] !== undefined)
    throw new UsageError(`tuning chooses ${setting}; give ${setting} or tune it, not both`);
  return setting;
}

export function refuseTuning(taggers: string): never {
  throw new UsageError(`there is nothing to tune in ${taggers}; tuning is for crf, hybrid and svm`);
}

function holdOut(corpus: Corpus, seed: number): [training: Corpus, heldOut: Corpus] {
  const folds = dealFolds(corpus, seed);
  if (folds.distinct < 2)
    throw new InputError("tuning needs dev data, or at least 2 different tagged sentences");
  const { training, test } = folds.split(0, Math.min(PARTS, folds.distinct));
  return [selectSentences(corpus, training), selectSentences(corpus, test)];
}

/** Scores each candidate on `options.dev` or, without it, on a part of the corpus that it was not trained on. */
export function chooseRegularization(
  corpus: Corpus,
  options: FitOptions,
  team: Team,
  onProgress?: (progress: Progress) => void,
): Tuning {
  const setting = tunedSettingOf(options) ?? refuseTuning(taggerNameOf(options));
  const [training, heldOut] = options.dev ? [corpus, options.dev] : holdOut(corpus, options.seed ?? 1);
  checkScorable(heldOut, "dev corpus");
  const values = CANDIDATES[setting];
  const results = values.map((value, index) => {
    const contents = fit(training, { ...options, [setting]: value }, team, ({ fraction }) =>
      onProgress?.({ stage: `trying ${setting} = ${value}`, fraction: (index + fraction) / values.length }),
    );
    return evaluate(new Tagger(contents), heldOut, { maxErrors: 0 });
  });
  const trials = values.map((value, index) => ({ value, accuracy: results[index].accuracy }));
  const best = trials.reduce((leader, trial) => (trial.accuracy > leader.accuracy ? trial : leader));
  return { setting, best: { [setting]: best.value }, heldOutTokens: results[0].tokens, trials };
}
