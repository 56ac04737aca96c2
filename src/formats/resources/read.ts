/** Turns the sources that a user gives as `raw`, `vectors` and `dictionary` into the plain data that trainers take. */
import { CorpusBuilder, type CorpusInput, toCorpus } from "../../corpus/builder.ts";
import type { Corpus } from "../../corpus/corpus.ts";
import { InputError, UsageError } from "../../errors.ts";
import { withThreads } from "../../runtime/with-threads.ts";
import type { FitOptions } from "../../taggers/fitting/fit.ts";
import type { Resources, RunOptions, TextSource } from "../../taggers/options/library-options.ts";
import { guessConventions } from "../../text/conventions.ts";
import type { Embedding } from "../../words/embedding/embedding.ts";
import { CorpusParser } from "../parse.ts";
import { filesOf, isTextSource, readWhole, readWindows, type Taken } from "./block-source.ts";
import type { EmbeddingRequest, Reading } from "./embedding-job.ts";
import { parseWordList } from "./word-list.ts";

/** What each option takes besides a file. */
const IN_MEMORY: Record<keyof Resources, string | undefined> = {
  raw: "sentences of words",
  vectors: undefined,
  dictionary: "sentences of [word, category] pairs",
};

/** A string is refused, since it could be either a file's name or its text. */
function checkSources(resources: Resources): void {
  for (const [name, other] of Object.entries(IN_MEMORY)) {
    const source: unknown = resources[name as keyof Resources];
    const isCorpus = Array.isArray(source) ? source.every(Array.isArray) : "sentenceStarts" in Object(source);
    if (source === undefined || isTextSource(source) || (other && isCorpus)) continue;
    const choices = other ? `its bytes, a stream, a corpus, or ${other}` : "its bytes, or a stream";
    throw new UsageError(
      `${name} must be a file as openFiles(path) from "tagloom/node" gives it, ${choices}`,
    );
  }
}

function embedSource(source: TextSource | Corpus, reading: Reading, run: RunOptions): Promise<Embedding> {
  const stage = reading.raw ? "raw text" : "vectors";
  return withThreads(1, run.signal, async ([thread]) => {
    const ask = <Result>(request: EmbeddingRequest): Promise<Result> => thread.call("embed", request);
    await ask({ step: "open", ...reading });
    if (isTextSource(source)) {
      const report = (fraction: number): void => run.onProgress?.({ stage, fraction });
      await readWindows(source, (window) => ask<Taken>({ step: "take", ...window }), report);
    } else await ask({ step: "add", sentences: source });
    run.onProgress?.({ stage: "word classes", fraction: 1 });
    const embedding = await ask<Embedding>({ step: "finish" });
    if (embedding.words.length > 0) return embedding;
    const file = isTextSource(source) ? filesOf(source).files[0]?.name : undefined;
    throw new InputError(`there are no words in the ${stage}; give a file that has some`, { file });
  });
}

/** Raw text that is in memory, or that must be, as an HMM reads it again and again. */
async function toRawCorpus(raw: NonNullable<Resources["raw"]>): Promise<Corpus> {
  if (isTextSource(raw)) {
    const parser = new CorpusParser({});
    await readWhole(raw, (bytes, file) => parser.add(bytes, file));
    return parser.finish();
  }
  if (!Array.isArray(raw) || !raw.every(Array.isArray)) return toCorpus(raw as CorpusInput);
  return toCorpus(
    raw.map((tokens) => tokens.map((word) => (typeof word === "string" ? [word, null] : word))),
  );
}

async function toWordList(source: CorpusInput | TextSource, { labelNames }: Corpus): Promise<Corpus> {
  if (!isTextSource(source)) return toCorpus(source);
  const builder = new CorpusBuilder();
  await readWhole(source, (bytes) => {
    for (const [word, categories] of parseWordList(bytes, labelNames)) builder.addRow([word], categories);
  });
  return builder.finish();
}

/**
 * The options with their resources read, for these taggers. None of that work depends on the tags, so the result serves
 * for every target and fold of the corpus. What no tagger takes is left for the schemas to refuse.
 */
export async function withResources(
  corpus: Corpus,
  options: FitOptions,
  run: RunOptions,
  taggers: readonly string[] = [options.tagger ?? "hybrid"],
): Promise<FitOptions> {
  const { raw, vectors, dictionary } = options as Resources;
  checkSources({ raw, vectors, dictionary });
  const [hasHybrid, hasHmm] = ["hybrid", "hmm"].map((family) =>
    taggers.some((tagger) => String(tagger).split(":")[0] === family),
  );
  const isNormalized = options.normalization !== "none";
  const read: FitOptions = { ...options };
  if (dictionary !== undefined) read.dictionary = await toWordList(dictionary, corpus);
  if (vectors !== undefined) {
    read.vectors = hasHybrid ? await embedSource(vectors, { isNormalized }, run) : ({} as Embedding);
  }
  if (raw !== undefined) {
    const text = isTextSource(raw) && !hasHmm ? raw : await toRawCorpus(raw);
    const conventions = options.language?.tokenizer ?? guessConventions(corpus.types.columns[0]);
    const reading = { isNormalized, raw: { conventions, labels: corpus.labelNames } };
    const embedding = hasHybrid ? await embedSource(text, reading, run) : undefined;
    read.raw = { ...(hasHmm ? (text as Corpus) : toCorpus([])), embedding };
  }
  return read;
}
