import { type AnyCorpusInput, toAnyCorpus } from "./corpus/attribute-corpus.ts";
import { withResources } from "./formats/resources/read.ts";
import { threadsFor } from "./runtime/team.ts";
import { usableThreads } from "./runtime/with-threads.ts";
import type { ModelContents } from "./taggers/contents.ts";
import type { TokenizerOptions } from "./taggers/fitting/fit-whole.ts";
import type { TrainingRequest } from "./taggers/fitting/training-job.ts";
import { withTrainers } from "./taggers/fitting/with-trainers.ts";
import { loadCodeFor } from "./taggers/lazy-code.ts";
import { type ModelOptions, type RunOptions, toFitOptions } from "./taggers/options/library-options.ts";
import { Tagger } from "./taggers/tagger.ts";
import type { Lexicon } from "./taggers/tagging/constraints.ts";

export type TrainOptions = ModelOptions & RunOptions & TokenizerOptions & { lexicon?: Lexicon };

/** Trains a tagger in worker threads, leaving the caller's event loop free. */
export async function train(input: AnyCorpusInput, options: TrainOptions = {}): Promise<Tagger> {
  const { lexicon, tokenizer, threads, onProgress, signal, ...rest } = options;
  const most = usableThreads(threads);
  const contents = await withTrainers(1, signal, async ([thread]) => {
    const corpus = toAnyCorpus(input);
    const request: TrainingRequest = {
      corpus,
      options: { ...(await withResources(corpus, await toFitOptions(rest), options)), tokenizer },
      threads: Math.min(most, threadsFor(corpus.tokens.length)),
    };
    return thread.call<ModelContents>("train", request, { onEvent: onProgress });
  });
  await loadCodeFor(contents);
  const tagger = new Tagger(contents);
  return lexicon ? tagger.withLexicon(lexicon) : tagger;
}
