/**
 * The parts that a family's options are written in. Each check's message says what the value must be.
 *
 * `schemaOf` gives plain types, so that the published declarations do not need valibot's, which need the DOM's.
 */
import * as v from "valibot";
import type { Corpus } from "../../corpus/corpus.ts";
import { UsageError } from "../../errors.ts";
import type { Joined, Schema, Setting } from "../fitting/trainer.ts";
import type { Model } from "../model.ts";

type Notes = Pick<Setting, "usual" | "needs">;
type Kind<Value> = (help: string, notes?: Notes) => v.GenericSchema<Value>;

function kind<Value>(
  type: Setting["type"],
  schema: v.GenericSchema<Value>,
  choices?: readonly unknown[],
): Kind<Value> {
  return (help, notes) => v.pipe(schema, v.metadata({ type, help, choices: choices?.map(String), ...notes }));
}

const [NUMBER, WHOLE, NAMES] = ["a number, 0 or more", "a whole number, 0 or more", "a list of names"];
const isObject = (value: unknown): boolean => typeof value === "object" && value !== null;

export const number: Kind<number> = kind(
  "number",
  v.pipe(v.number(NUMBER), v.finite(NUMBER), v.minValue(0, NUMBER)),
);
export const count: Kind<number> = kind(
  "integer",
  v.pipe(v.number(WHOLE), v.integer(WHOLE), v.minValue(0, WHOLE)),
);
export const flag: Kind<boolean> = kind("boolean", v.boolean("true or false"));
export const name: Kind<string> = kind("string", v.string("a string"));
export const names: Kind<readonly string[]> = kind<readonly string[]>(
  "list",
  v.array(v.string(NAMES), NAMES),
);
export const text: Kind<string> = kind("text", v.string("a string"));
export const corpus: Kind<Corpus> = kind("corpus", v.custom<Corpus>(isObject, "a corpus"));
export const model: Kind<Model> = kind("model", v.custom<Model>(isObject, "a model"));

/** A file that is read before training starts, into whatever the trainer takes. */
export function file<Value>(help: string): v.GenericSchema<Value> {
  return kind("text", v.custom<Value>(isObject, "the contents of a file"))(help);
}

export function oneOf<const Value extends string | number>(
  choices: readonly Value[],
  help: string,
  notes?: Notes,
): v.GenericSchema<Value> {
  const type = typeof choices[0] === "number" ? "integer" : "string";
  return kind<Value>(type, v.picklist(choices, `one of ${choices.join(", ")}`), choices)(help, notes);
}

export function someOf<const Value extends string>(
  choices: readonly Value[],
  help: string,
): v.GenericSchema<readonly Value[]> {
  const message = `a list from ${choices.join(", ")}`;
  return kind<readonly Value[]>("list", v.array(v.picklist(choices, message), message), choices)(help);
}

export function between(
  least: number,
  most: number,
  schema: v.GenericSchema<number>,
): v.GenericSchema<number> {
  return v.pipe(schema, v.minValue(least, `${least} or more`), v.maxValue(most, `${most} or less`));
}

type Entries = Record<string, v.OptionalSchema<v.GenericSchema, unknown>>;
type Output<Of extends Entries> = v.InferOutput<v.ObjectSchema<Of, undefined>>;
type Input<Of> = Of extends Entries ? v.InferInput<v.ObjectSchema<Of, undefined>> : never;

function settingsOf(entries: Entries, algorithm?: string): Setting[] {
  return Object.entries(entries).map(([option, { wrapped, default: usual }]) => ({
    name: option,
    algorithm,
    usual: usual === undefined || usual === false ? undefined : String(usual),
    ...(v.getMetadata(wrapped) as Pick<Setting, "type" | "help">),
  }));
}

function parse<Of extends Entries>(entries: Of, given: unknown): Output<Of> {
  const result = v.safeParse(v.object(entries), given);
  if (result.success) return result.output;
  const [{ path, message, input }] = result.issues;
  throw new UsageError(`the option ${path?.[0].key} must be ${message}, not ${String(input) || "empty"}`);
}

export function schemaOf<Of extends Entries>(
  entries: Of,
): Schema<{ [Name in keyof Input<Of>]: Input<Of>[Name] }, { [Name in keyof Output<Of>]: Output<Of>[Name] }> {
  return { settings: settingsOf(entries), parse: (given) => parse(entries, given) };
}

type AnyInput<Common, Algorithms> = Input<Common> & { algorithm?: keyof Algorithms } & Joined<
    Input<Algorithms[keyof Algorithms]>
  >;

/** A schema with the option `algorithm`, each of whose values brings options of its own. */
export function schemaWithAlgorithms<Common extends Entries, Algorithms extends Record<string, Entries>>(
  common: Common,
  algorithms: Algorithms,
  usual: keyof Algorithms & string,
): Schema<
  { [Name in keyof AnyInput<Common, Algorithms>]: AnyInput<Common, Algorithms>[Name] },
  {
    [Algorithm in keyof Algorithms]: {
      [Name in keyof Output<Common & Algorithms[Algorithm]> | "algorithm"]: (Output<
        Common & Algorithms[Algorithm]
      > & { algorithm: Algorithm })[Name];
    };
  }[keyof Algorithms]
> {
  const algorithm = v.optional(oneOf(Object.keys(algorithms), "how the weights are fitted"), usual as string);
  const own = Object.entries(algorithms).flatMap(([chosen, entries]) => settingsOf(entries, chosen));
  return {
    settings: [...settingsOf({ ...common, algorithm }), ...own],
    parse: (given) =>
      parse({ ...common, algorithm, ...algorithms[parse({ algorithm }, given).algorithm] }, given) as never,
  };
}
