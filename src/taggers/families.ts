/** How a model of any family is stored and opened. Trainers have a registry of their own, so that they can be left out. */
import { damagedModel, InputError, TagloomError } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { type Form, text } from "../model/form.ts";
import type { WordStore } from "../words/store.ts";
import { openCrf } from "./crf/decoder.ts";
import { storedCrf } from "./crf/stored.ts";
import { openHybrid } from "./hybrid/decoder.ts";
import { storedHybrid } from "./hybrid/stored.ts";
import { type CodeName, codeOf } from "./lazy-code.ts";
import type { Decoder, Model, OpenModel } from "./model.ts";

/** What a family's index.ts exports. One that holds other models is handed their form. */
interface Family {
  stored: Form<Model> | ((inner: Form<Model>) => Form<Model>);
  open(model: never, words: WordStore, open: OpenModel): Decoder;
}

const ALWAYS_LOADED = new Map<string, Family>([
  ["crf", { stored: storedCrf, open: openCrf }],
  ["hybrid", { stored: storedHybrid, open: openHybrid }],
]);

function familyNamed(name: string): Family {
  return ALWAYS_LOADED.get(name) ?? (codeOf(name as CodeName) as Family);
}

function formOf(family: string): Form<Model> {
  const { stored } = familyNamed(family);
  return typeof stored === "function" ? stored(storedModel) : stored;
}

export const storedModel: Form<Model> = {
  write: (value) => formOf(value.kind).write(value),
  read(stored) {
    const value = formOf(text.read((stored as { family?: unknown } | null)?.family)).read(stored);
    const { length } = value.labels;
    if (length === 0 || length > LIMITS.labels || new Set(value.labels).size < length) throw damagedModel();
    return value;
  },
};

export function openModel(model: Model, words: WordStore): Decoder {
  const { open } = familyNamed(model.kind);
  try {
    return open(model as never, words, openModel);
  } catch (cause) {
    // A decoder is built from nothing but its model, so bad input or a crash here is the model's.
    throw cause instanceof TagloomError && !(cause instanceof InputError) ? cause : damagedModel(cause);
  }
}
