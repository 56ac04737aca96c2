/** Choosing a tagger's regularisation by its accuracy on held-out data, on the calling thread. */
import { type Corpus, selectSentences } from "../corpus/corpus.ts";
import { InputError, UsageError } from "../errors.ts";
import type { Team } from "../runtime/team.ts";
import { commonSchema, type FitOptions, fit, taggerNameOf } from "../taggers/fitting/fit.ts";
import type { Progress } from "../taggers/fitting/trainer.ts";
import { resolveTagger } from "../taggers/options/settings.ts";
import { Tagger } from "../taggers/tagger.ts";
import { evaluate } from "./evaluate.ts";
import { checkScorable } from "./score.ts";
import { dealFolds } from "./splits.ts";

const TUNED_SETTINGS = ["c2", "cost"] as const;
/** The search starts from the tagger's own default. If that is 0, this is tried next. */
const START_ABOVE_ZERO = 0.1;
/** Multiples of the start, outwards. The first two are always tried, and the rest while accuracy rises. */
const LADDERS = [
  [3, 10, 30, 100],
  [0.3, 0.1, 0.03, 0.01],
];
/** Without dev data, one part in this many is held out. */
const PARTS = 5;

export type TunedSetting = (typeof TUNED_SETTINGS)[number];

export interface Tuning {
  setting: TunedSetting;
  /** The choice, as options for `train`. */
  best: { [Setting in TunedSetting]?: number };
  heldOutTokens: number;
  /** In order of value. */
  trials: { value: number; accuracy: number }[];
}

/** The setting to tune, if the tagger has one. */
export function tunedSettingOf(options: FitOptions): TunedSetting | undefined {
  const { settings } = resolveTagger(taggerNameOf(options), options);
  const setting = TUNED_SETTINGS.find((name) => settings.has(name));
  if (setting && (options as Tuning["best"])[setting] !== undefined)
    throw new UsageError(`tuning chooses ${setting}; give ${setting} or tune it, not both`);
  return setting;
}

export function refuseTuning(taggers: string): never {
  throw new UsageError(
    `there is nothing to tune in ${taggers}; tuning chooses c2 or cost, for crf, hybrid, maxent and svm but not the perceptron`,
  );
}

function holdOut(corpus: Corpus, seed: number): [training: Corpus, heldOut: Corpus] {
  const folds = dealFolds(corpus, seed);
  if (folds.distinct < 2)
    throw new InputError("tuning needs dev data, or at least 2 different tagged sentences");
  const { training, test } = folds.split(0, Math.min(PARTS, folds.distinct));
  return [selectSentences(corpus, training), selectSentences(corpus, test)];
}

/** Scores each candidate on `options.dev` or, without it, on a part of the corpus that it was not trained on. */
export async function chooseRegularization(
  corpus: Corpus,
  options: FitOptions,
  team: Team,
  onProgress?: (progress: Progress) => void,
): Promise<Tuning> {
  const setting = tunedSettingOf(options) ?? refuseTuning(taggerNameOf(options));
  const [training, heldOut] = options.dev
    ? [corpus, options.dev]
    : holdOut(corpus, commonSchema.parse(options).seed);
  checkScorable(heldOut, "dev corpus");
  const trials: Tuning["trials"] = [];
  let heldOutTokens = 0;
  const attempt = async (value: number | undefined): Promise<Tuning["trials"][number]> => {
    const stage = `trying ${setting} = ${value ?? "its default"}`;
    const contents = await fit(training, { ...options, [setting]: value }, team, ({ fraction }) =>
      onProgress?.({ stage, fraction: (trials.length + fraction) / (2 + LADDERS.flat().length) }),
    );
    const { accuracy, tokens } = evaluate(new Tagger(contents), heldOut, { maxErrors: 0 });
    heldOutTokens = tokens;
    const trial = { value: value ?? Number(contents.training?.[setting] ?? 0), accuracy };
    trials.push(trial);
    return trial;
  };
  const usual = await attempt(undefined);
  const start = usual.value > 0 ? usual : await attempt(START_ABOVE_ZERO);
  let best = start.accuracy > usual.accuracy ? start : usual;
  for (const ladder of LADDERS) {
    for (const [rung, factor] of ladder.entries()) {
      if (rung >= 2 && best !== trials.at(-1)) break;
      const trial = await attempt(Number((start.value * factor).toPrecision(2)));
      if (trial.accuracy > best.accuracy) best = trial;
    }
  }
  trials.sort((first, second) => first.value - second.value);
  return { setting, best: { [setting]: best.value }, heldOutTokens, trials };
}
