import { UsageError } from "../errors.ts";
import type { Model } from "./model.ts";
import type { Setting, Trainer } from "./trainer.ts";
import { TRAINERS } from "./trainers.ts";

export const DEFAULT_TAGGER = "hybrid";

export interface TaggerChoice {
  trainer: Trainer<Model, object>;
  settings: ReadonlyMap<string, Setting>;
  /** The preset's options, overridden by the user's. */
  options: Record<string, unknown>;
}

function expectation(value: unknown, { type, choices }: Setting): string | undefined {
  if (choices)
    return [value].flat().every((item) => choices.includes(String(item)))
      ? undefined
      : `one of ${choices.join(", ")}`;
  const isNumber = typeof value === "number" && Number.isFinite(value) && value >= 0;
  if (type === "number") return isNumber ? undefined : "a number, 0 or more";
  if (type === "integer")
    return isNumber && Number.isInteger(value) ? undefined : "a whole number, 0 or more";
  if (type === "boolean") return typeof value === "boolean" ? undefined : "true or false";
  if (type === "list")
    return Array.isArray(value) && value.every((item) => typeof item === "string")
      ? undefined
      : "a list of names";
  if (type === "string" || type === "text") return typeof value === "string" ? undefined : "a string";
  return typeof value === "object" && value !== null ? undefined : `a ${type}`;
}

/** Refuses a value that does not suit its setting. */
export function checkSetting(name: string, value: unknown, setting: Setting): void {
  const expected = expectation(value, setting);
  if (expected) throw new UsageError(`the option ${name} must be ${expected}, not ${String(value)}`);
}

/** The settings of every family, by name, each with the families that take it. */
export function allSettings(): Map<string, { setting: Setting; taggers: string[] }> {
  const all = new Map<string, { setting: Setting; taggers: string[] }>();
  for (const [tagger, { settings }] of TRAINERS) {
    for (const [name, setting] of Object.entries<Setting>(settings)) {
      all.set(name, { setting, taggers: [], ...all.get(name) });
      all.get(name)?.taggers.push(tagger);
    }
  }
  return all;
}

/** Resolves `name` or `name:preset`, and checks that the options are that tagger's own. */
export function chooseTagger(tagger: string, given: object = {}): TaggerChoice {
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
  const settings = new Map(Object.entries<Setting>(trainer.settings));
  const options: Record<string, unknown> = { ...presets[preset] };
  for (const [option, value] of Object.entries(given)) {
    if (value === undefined) continue;
    const setting = settings.get(option);
    if (!setting) {
      const takers = allSettings().get(option)?.taggers.join(", ");
      throw new UsageError(
        takers ? `the option ${option} is for ${takers}, not ${name}` : `there is no option ${option}`,
      );
    }
    checkSetting(option, value, setting);
    options[option] = value;
  }
  return { trainer, settings, options };
}
