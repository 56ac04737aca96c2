/** The registry of the families' stored forms, and the form of a whole model file. */
import { damagedModel, ModelError } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { packFile, unpackFile } from "../model/file.ts";
import {
  areIndexes,
  dictionary,
  type Form,
  integer,
  list,
  optional,
  record,
  text,
  texts,
} from "../model/form.ts";
import { language } from "../model/stored-language.ts";
import type { Marks, Normalization } from "../text/normalize.ts";
import { storedBaseline } from "./baseline/stored.ts";
import { storedBrill } from "./brill/stored.ts";
import type { ModelContents, Vocabulary } from "./contents.ts";
import { storedCrf } from "./crf/stored.ts";
import { storedHmm } from "./hmm/stored.ts";
import { storedHybrid } from "./hybrid/stored.ts";
import type { Model } from "./model.ts";
import { storedNgram } from "./ngram/stored.ts";
import { storedRules } from "./rules/stored.ts";
import { storedSvm } from "./svm/stored.ts";
import { storedVote } from "./vote/stored.ts";

/** A model of any family. A family that holds other models is handed this. */
const model: Form<Model> = {
  write: (value) => formOf(value.kind).write(value),
  read(stored) {
    const value = formOf(text.read((stored as { family?: unknown } | null)?.family)).read(stored);
    const { length } = value.labels;
    if (length === 0 || length > LIMITS.labels || new Set(value.labels).size < length) throw damagedModel();
    return value;
  },
};

const FORMS = new Map<string, Form<Model>>([
  ["baseline", storedBaseline],
  ["ngram", storedNgram],
  ["hmm", storedHmm],
  ["crf", storedCrf],
  ["hybrid", storedHybrid(model)],
  ["svm", storedSvm],
  ["brill", storedBrill(model)],
  ["rules", storedRules],
  ["vote", storedVote(model)],
]);

function formOf(family: string): Form<Model> {
  const form = FORMS.get(family);
  if (form) return form;
  throw new ModelError(`the model is a "${family}" tagger, which this release lacks; upgrade tagloom`);
}

const targets: Form<string | undefined> = {
  write: (name) => (name === undefined ? [] : [name]),
  read(stored) {
    const [name, other] = texts.read(stored);
    if (other !== undefined) throw damagedModel();
    return name;
  },
};

const marks = record<Marks>({
  known: ["knownMarks", text],
  standIns: ["standIns", text],
  digraphs: ["digraphs", texts],
});

const normalization: Form<Normalization> = {
  write: (value) => (typeof value === "string" ? value : marks.write(value)),
  read: (stored) => (stored === "none" || stored === "canonical" ? stored : marks.read(stored)),
};

const lexiconEntry: Form<[word: string, labels: number[]]> = {
  write: (entry) => entry,
  read: (stored) => [text.read((stored as unknown[])[0]), list(integer()).read((stored as unknown[])[1])],
};

const vocabulary = record<Vocabulary>({ words: ["words", texts], ambiguous: ["ambiguous", texts] });

const contents = record<ModelContents>(
  {
    model: ["model", model],
    target: ["targets", targets],
    normalization: ["normalization", normalization],
    vocabulary: ["vocabulary", optional(vocabulary)],
    language: ["language", optional(language)],
    lexicon: ["lexicon", optional(list(lexiconEntry))],
    training: ["training", optional(dictionary<string>("string", "number", "boolean"))],
    credit: ["credit", optional(text)],
  },
  ({ model: { labels }, lexicon = [] }) => lexicon.every(([, own]) => areIndexes(own, labels.length)),
);

export function writeModel(value: ModelContents): Uint8Array {
  return packFile(contents.write(value));
}

export async function readModel(file: Uint8Array): Promise<ModelContents> {
  const stored = await unpackFile(file);
  try {
    return contents.read(stored);
  } catch (cause) {
    // A template or pattern that does not parse throws an error of its own.
    throw cause instanceof ModelError ? cause : damagedModel(cause);
  }
}
