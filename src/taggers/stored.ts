/** The stored form of a whole model file. */
import { LEMMA } from "../corpus/targets.ts";
import { damagedModel, ModelError } from "../errors.ts";
import { areIndexes } from "../model/bounds.ts";
import { packFile, unpackFile } from "../model/file.ts";
import { dictionary, type Form, integer, list, optional, record, text, texts } from "../model/form.ts";
import { language } from "../model/stored-language.ts";
import type { Marks, Normalization } from "../text/normalize.ts";
import type { ModelContents, Vocabulary } from "./contents.ts";
import { storedModel } from "./families.ts";
import { codeOf, loadCodeFor } from "./lazy-code.ts";
import type { Segmenter } from "./segmenter/model.ts";
import type { FurtherTargets } from "./targets/model.ts";

const targets: Form<string | undefined> = {
  write: (name) => (name === undefined ? [] : [name]),
  read(stored) {
    const [name, other] = texts.read(stored);
    if (other !== undefined) throw damagedModel();
    return name;
  },
};

const further: Form<FurtherTargets> = {
  write: (value) => codeOf("targets").stored.write(value),
  read: (stored) => codeOf("targets").stored.read(stored),
};

const segmenter: Form<Segmenter> = {
  write: (value) => codeOf("segmenter").stored.write(value),
  read: (stored) => codeOf("segmenter").stored.read(stored),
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
    model: ["model", storedModel],
    target: ["targets", targets],
    further: ["further", optional(further)],
    normalization: ["normalization", normalization],
    vocabulary: ["vocabulary", optional(vocabulary)],
    language: ["language", optional(language)],
    segmenter: ["segmenter", optional(segmenter)],
    wholeWords: ["wholeWords", optional(texts)],
    lexicon: ["lexicon", optional(list(lexiconEntry))],
    training: ["training", optional(dictionary<string>("string", "number", "boolean"))],
    credit: ["credit", optional(text)],
  },
  ({ model: { labels, columnCount }, target, further, lexicon = [] }) =>
    lexicon.every(([, own]) => areIndexes(own, labels.length)) &&
    (!further ||
      ((further.names.length === 0) === (target === LEMMA) &&
        (further.joined?.columnCount ?? 0) <= columnCount)),
);

export function writeModel(value: ModelContents): Uint8Array {
  return packFile(contents.write(value));
}

/** A model's further targets as a file of their own, which `readModel` can add to the rest. */
export function writeFurther(value: FurtherTargets): Uint8Array {
  return packFile(further.write(value));
}

export async function readModel(file: Uint8Array, furtherFile?: Uint8Array): Promise<ModelContents> {
  const stored = await unpackFile(file);
  if (furtherFile) Object.assign(stored as object, { further: await unpackFile(furtherFile) });
  await loadCodeFor(stored);
  try {
    return contents.read(stored);
  } catch (cause) {
    // A template or pattern that does not parse throws an error of its own.
    throw cause instanceof ModelError ? cause : damagedModel(cause);
  }
}
