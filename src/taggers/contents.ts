import { damagedModel } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import type { LanguagePack } from "../morphology/pack.ts";
import type { Normalization } from "../text/normalize.ts";
import type { Model } from "./model.ts";

/** The training words, normalised, and those of them seen with several tags. */
export interface Vocabulary {
  words: string[];
  ambiguous: string[];
}

/** Everything that a model file holds, whichever family made it. */
export interface ModelContents {
  model: Model;
  /** The name of the column that it was trained on, if that had one. */
  target?: string;
  normalization: Normalization;
  /** Absent in other tools' models, and in those of attributes. */
  vocabulary?: Vocabulary;
  language?: LanguagePack;
  /** The user's lexicon: normalised words, each with the labels it may take. */
  lexicon?: [word: string, labels: number[]][];
  /** The settings and figures of the training run. */
  training?: Record<string, string | number | boolean>;
  /** Who made the training data, and on what terms. */
  credit?: string;
}

/** No corpus is this wide, and each column has a table of its own. */
const MOST_COLUMNS = 1_000_000;

function areStrings(list: unknown): list is string[] {
  return Array.isArray(list) && list.every((item) => typeof item === "string");
}

/** Checks what the models of all families have. */
export function checkModel(model: Model): void {
  const { labels, columnCount } = model ?? {};
  const hasLabels = areStrings(labels) && labels.length > 0 && labels.length <= LIMITS.labels;
  if (!hasLabels || !Number.isInteger(columnCount) || columnCount < 1 || columnCount > MOST_COLUMNS)
    throw damagedModel();
}

/** A checksum shows that a file is as it was written, but not that what was written is a model. */
export function checkContents(contents: ModelContents): ModelContents {
  checkModel(contents?.model);
  const { model, vocabulary = { words: [], ambiguous: [] }, lexicon = [] } = contents;
  const isEntry = (entry: (typeof lexicon)[number]): boolean =>
    Array.isArray(entry?.[1]) && entry[1].every((label) => label in model.labels);
  const hasWords = Array.isArray(vocabulary?.words) && Array.isArray(vocabulary.ambiguous);
  if (!hasWords || !Array.isArray(lexicon) || !lexicon.every(isEntry)) throw damagedModel();
  return (contents.normalization as string) === "standard"
    ? { ...contents, normalization: "canonical" }
    : contents;
}
