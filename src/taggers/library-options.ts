/** Training options as the library takes them. No trainer is imported here: those are loaded only in a worker. */
import { type AnyCorpusInput, toAnyCorpus } from "../corpus/attribute-corpus.ts";
import { type CorpusInput, toCorpus } from "../corpus/builder.ts";
import type { Corpus } from "../corpus/corpus.ts";
import { UsageError } from "../errors.ts";
import { type LanguageSource, loadLanguage } from "../morphology/language.ts";
import type { FitOptions } from "./fit.ts";
import type { Tagger } from "./tagger.ts";
import type { Progress } from "./trainer.ts";

type Words = readonly (readonly string[])[];

export type ModelOptions = Omit<FitOptions, "language" | "dev" | "from" | "raw" | "dictionary"> & {
  /** A language pack, or the code of a shipped one. */
  lang?: LanguageSource;
  /** Held-out data, for the taggers that stop early or tune on it. */
  dev?: AnyCorpusInput;
  /** A CRF to carry on from. */
  from?: Tagger;
  /** For an HMM: untagged text, as a corpus or as sentences of words. */
  raw?: CorpusInput | Words;
  /** For an HMM: a corpus that shows each word with the tags that it may take. */
  dictionary?: CorpusInput;
};

export interface RunOptions {
  /** Defaults to the machine's cores. No model or accuracy depends on it. */
  threads?: number;
  onProgress?(progress: Progress): void;
  signal?: AbortSignal;
}

function toRawCorpus(raw: CorpusInput | Words): Corpus {
  if (!Array.isArray(raw) || !raw.every(Array.isArray)) return toCorpus(raw as CorpusInput);
  return toCorpus(
    raw.map((tokens) => tokens.map((word) => (typeof word === "string" ? [word, null] : word))),
  );
}

export async function toFitOptions(options: ModelOptions): Promise<FitOptions> {
  const { lang, dev, from, raw, dictionary, ...rest } = options;
  if ("language" in rest) throw new UsageError("there is no option language; name a language pack with lang");
  if (from !== undefined && !from?.contents)
    throw new UsageError("from must be a tagger, as load and train give");
  return {
    ...rest,
    ...(lang !== undefined && { language: await loadLanguage(lang) }),
    dev: dev && toAnyCorpus(dev),
    from: from?.contents,
    raw: raw && toRawCorpus(raw),
    dictionary: dictionary && toCorpus(dictionary),
  };
}
