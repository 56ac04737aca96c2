/** From a tagger's name and a user's options to what its trainer is given. */
import { UsageError } from "../../errors.ts";
import type { Setting } from "../fitting/trainer.ts";
import { type AnyTrainer, TRAINERS } from "../fitting/trainers.ts";

export const DEFAULT_TAGGER = "hybrid";

export interface TaggerChoice {
  family: string;
  trainer: AnyTrainer;
  /** The options that have an effect, given the others. */
  settings: ReadonlyMap<string, Setting>;
  /** The preset's options, overridden by the user's. */
  asked: Record<string, unknown>;
  /** Those, checked and with the defaults filled in. */
  options: Record<string, unknown>;
}

/** Resolves `name` or `name:preset`, passing over the options that it has no use for. */
export function resolveTagger(tagger: string, given: object = {}): TaggerChoice {
  const [name, preset] = String(tagger).split(/:(.*)/s);
  const trainer = TRAINERS.get(name);
  if (!trainer)
    throw new UsageError(`there is no tagger "${name}"; choose from ${[...TRAINERS.keys()].join(", ")}`);
  const presets = trainer.presets ?? {};
  if (preset !== undefined && !Object.hasOwn(presets, preset)) {
    throw new UsageError(
      `${name} has no preset "${preset}"; it has ${Object.keys(presets).join(", ") || "none"}`,
    );
  }
  const asked = { ...presets[preset], ...Object.fromEntries(givenEntries(given)) };
  const options = trainer.schema.parse({ ...trainer.implied?.(asked), ...asked });
  const used = trainer.schema.settings.filter(
    ({ algorithm, needs }) =>
      (!algorithm || algorithm === options.algorithm) && (!needs || needs[1](options)),
  );
  return {
    family: name,
    trainer,
    settings: new Map(used.map((setting) => [setting.name, setting])),
    asked,
    options,
  };
}

export function givenEntries(options: object): [string, unknown][] {
  return Object.entries(options).filter(([, value]) => value !== undefined);
}

/** Says what an option that none of `taggers` would use is for. */
export function refuseOption(option: string, taggers: readonly string[]): never {
  const settingsIn = ({ schema }: AnyTrainer): Setting[] =>
    schema.settings.filter(({ name }) => name === option);
  const own = taggers.flatMap((tagger) => settingsIn(resolveTagger(tagger).trainer));
  if (own.length > 0) {
    const needed =
      own[0].needs?.[0] ??
      `the algorithm ${[...new Set(own.map(({ algorithm }) => algorithm))].join(" or ")}`;
    throw new UsageError(
      `${taggers.join(", ")} would ignore the option ${option}; leave it out, or use it with ${needed}`,
    );
  }
  const takers = [...TRAINERS].flatMap(([name, trainer]) => (settingsIn(trainer).length > 0 ? [name] : []));
  if (takers.length === 0) throw new UsageError(`there is no option ${option}`);
  throw new UsageError(`the option ${option} is for ${takers.join(", ")}, not ${taggers.join(", ")}`);
}

/** As resolveTagger, but an option that would be ignored is refused. */
export function chooseTagger(tagger: string, given: object = {}): TaggerChoice {
  const choice = resolveTagger(tagger, given);
  for (const [option, value] of givenEntries(given)) {
    const isOff = value === false && option in choice.options;
    if (!choice.settings.has(option) && !isOff) refuseOption(option, [tagger]);
  }
  return choice;
}
