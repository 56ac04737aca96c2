/** Tagging with the targets that a caller chooses. A model's first target alone needs none of the code in targets/. */
import {
  isSameName,
  keyOfTarget,
  LEMMA,
  namesIn,
  normalizeTag,
  USUAL_TARGETS,
} from "../../corpus/targets.ts";
import { InputError, UsageError } from "../../errors.ts";
import type { Batch } from "../../words/batch.ts";
import { isOfLemmas, type ModelContents, targetsOf } from "../contents.ts";
import { codeOf } from "../lazy-code.ts";
import type { Annotation, Annotator, KnownValues, Readings } from "../targets/annotator.ts";
import type { Hint } from "./constraints.ts";
import type { Engine } from "./engine.ts";

/** "all", or names of targets: in an array, or with commas between them. */
export type Columns = string | readonly string[];

/** The targets that `columns` names, in the model's order. */
export function chooseTargets(contents: ModelContents, columns: Columns): string[] {
  const own = targetsOf(contents);
  if (isSameName("all", String(columns))) return own;
  const asked = namesIn(columns);
  const lacking = asked.find((name) => !own.some((target) => isSameName(target, name)));
  if (lacking === undefined && asked.length > 0)
    return own.filter((target) => asked.some((name) => isSameName(target, name)));
  throw new UsageError(
    `this model gives ${own.join(", ")}, and no "${lacking ?? ""}"; train one with --column all, or load en or hi with { columns: "all" }`,
  );
}

/**
 * The targets that `column` names, or else all the model's. There are none if it is one column of the input, for the
 * model's first target to fill.
 */
export function targetsFor(
  contents: ModelContents,
  column: number | string | undefined,
): string[] | undefined {
  const own = targetsOf(contents);
  if (column === undefined || isSameName("all", column)) return own;
  const isOwn = contents.further && [...own, ...USUAL_TARGETS].some((name) => isSameName(name, column));
  return isOwn || namesIn(String(column)).length > 1 ? chooseTargets(contents, String(column)) : undefined;
}

/** [target] → its value in a caller's hint, given the targets' keys. The first's may be a choice, which fixes none. */
export function knownValuesIn(hint: Record<string, Hint>, keys: readonly string[]): KnownValues {
  const isChoice = (key: string): boolean => key !== "tag" && Array.isArray(hint[key]);
  const own = Object.keys(hint);
  if (own.some(isChoice) || (own.length > 0 && !own.some((key) => keys.includes(key))))
    throw new InputError(
      `a hint is an object with a string for any of ${keys.join(", ")}, and not ${JSON.stringify(hint)}`,
    );
  return keys.map((key) => (typeof hint[key] === "string" ? normalizeTag(hint[key]) : undefined));
}

/** Whether these targets are no more than the labels that the model's own decoder gives. */
export function needsOnlyDecoder(contents: ModelContents, names: readonly string[]): boolean {
  const [first] = targetsOf(contents);
  return !isOfLemmas(contents) && names.every((name) => name === first);
}

const annotators = new WeakMap<Engine, Annotator>();

/** Some of a model's targets at work. Make it between batches. */
export class ColumnTagger {
  readonly names: readonly string[];
  /** [name] → its index in an annotation, and its key in a token. */
  readonly places: number[];
  readonly keys: string[];
  readonly #engine: Engine;
  readonly #annotator: Annotator | undefined;

  constructor(engine: Engine, names: readonly string[]) {
    const { contents } = engine;
    const own = targetsOf(contents);
    this.names = names;
    this.places = names.map((name) => own.indexOf(name));
    this.keys = names.map((name) => keyOfTarget(name, own[0]));
    this.#engine = engine;
    if (!contents.further || needsOnlyDecoder(contents, names)) return;
    this.#annotator =
      annotators.get(engine) ?? new (codeOf("targets").Annotator)(engine.words, contents, contents.further);
    annotators.set(engine, this.#annotator);
  }

  /** Keeps the first target to what agrees with the known values of the others. */
  restrict(batch: Batch, known?: readonly (KnownValues | undefined)[]): Batch {
    return known && this.#annotator ? this.#annotator.restrict(batch, known) : batch;
  }

  /** `first` is [token] → label of the first target. */
  read(
    batch: Batch,
    known?: readonly (KnownValues | undefined)[],
    first = batch.copyOf(this.#engine.decoder.decode(this.restrict(batch, known))),
  ): Readings {
    if (this.#annotator) return this.#annotator.read(batch, first, this.names.includes(LEMMA), known);
    const { labels } = this.#engine.contents.model;
    return { ids: first, annotate: (token) => [labels[first[token]]] };
  }

  /** The same for a caller who wants each token's annotation. */
  annotate(
    batch: Batch,
    known?: readonly (KnownValues | undefined)[],
    first?: Int32Array,
  ): Readings["annotate"] {
    const readings = this.read(batch, known, first);
    const annotator = this.names.includes(LEMMA) ? this.#annotator : undefined;
    return annotator?.remembering(batch, readings) ?? readings.annotate;
  }

  /** Gives a token the chosen values, each under its key. */
  fill<Token extends object>(token: Token, annotation: Annotation): Token {
    for (let index = 0; index < this.keys.length; index++)
      (token as Record<string, string>)[this.keys[index]] = annotation[this.places[index]];
    return token;
  }
}
