/** Training options as the library takes them. No trainer is imported here: those are loaded only in a worker. */
import { type AnyCorpusInput, toAnyCorpus } from "../../corpus/attribute-corpus.ts";
import type { CorpusInput } from "../../corpus/builder.ts";
import { UsageError } from "../../errors.ts";
import { type LanguageSource, loadLanguage } from "../../morphology/language.ts";
import type { FitOptions } from "../fitting/fit.ts";
import type { Progress } from "../fitting/trainer.ts";
import type { Tagger } from "../tagger.ts";

type Words = readonly (readonly string[])[];

/** Files that are read when training needs them. `size` is in bytes, or NaN, and `onRead` hears of those read. */
export interface TextFiles {
  files: {
    name?: string;
    size: number;
    open(onRead?: (bytes: number) => void): AsyncIterable<Uint8Array | string> | Iterable<Uint8Array>;
  }[];
  encoding?: string;
}

/** A file's bytes, a stream, or what `openFiles` gives. */
export type TextSource = Uint8Array | AsyncIterable<Uint8Array | string> | TextFiles;

/** What the default tagger can learn from besides its corpus. An HMM takes `raw` and `dictionary`. */
export interface Resources {
  /** Untagged text. In memory, it is a corpus or sentences of words. */
  raw?: TextSource | CorpusInput | Words;
  /** Word vectors, as the text that GloVe, word2vec and fastText write. */
  vectors?: TextSource;
  /** A word list. In memory, it is a corpus that shows each word with its categories. */
  dictionary?: TextSource | CorpusInput;
}

export type ModelOptions = Omit<FitOptions, "language" | "dev" | "from" | keyof Resources> &
  Resources & {
    /** A language pack, or the code of a shipped one. */
    lang?: LanguageSource;
    /** Held-out data, for the taggers that stop early or tune on it. */
    dev?: AnyCorpusInput;
    /** A CRF to carry on from. */
    from?: Tagger;
  };

export interface RunOptions {
  /** Defaults to the machine's cores. No model or accuracy depends on it. */
  threads?: number;
  onProgress?(progress: Progress): void;
  signal?: AbortSignal;
}

/** The resources stay as they were given, until `withResources` reads them. */
export async function toFitOptions(options: ModelOptions): Promise<FitOptions> {
  const { lang, dev, from, ...rest } = options;
  if ("language" in rest) throw new UsageError("there is no option language; name a language pack with lang");
  if (from !== undefined && !from?.contents)
    throw new UsageError("from must be a tagger, as load and train give");
  return {
    ...(rest as FitOptions),
    ...(lang !== undefined && { language: await loadLanguage(lang) }),
    dev: dev && toAnyCorpus(dev),
    from: from?.contents,
  };
}
