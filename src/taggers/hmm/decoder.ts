import type { RankedPath } from "../../lattice/best-paths.ts";
import type { Region } from "../../runtime/arena.ts";
import type { Batch } from "../../words/batch.ts";
import type { WordStore } from "../../words/store.ts";
import type { Decoder } from "../model.ts";
import { loadEmissions } from "./emissions.ts";
import { HmmLattice, packCandidates } from "./lattice.ts";
import type { HmmModel } from "./model.ts";

/** What `work` gives for each sentence's first token and end. */
function bySentence<Result>(
  { starts, sentenceCount }: Batch,
  work: (start: number, end: number) => Result,
): Result[] {
  const results: Result[] = [];
  for (let sentence = 0; sentence < sentenceCount; sentence++)
    results.push(work(starts.view[sentence], starts.view[sentence + 1]));
  return results;
}

export class HmmDecoder implements Decoder {
  readonly #lattice: HmmLattice;
  readonly #words: WordStore;
  readonly #labelCount: number;
  readonly #emissions: number;
  readonly #allowedStarts: Region<Int32Array>;
  readonly #allowedLabels: Region<Uint16Array>;
  readonly #paths: Region<Int32Array>;

  constructor(model: HmmModel, words: WordStore) {
    this.#words = words;
    this.#labelCount = model.labels.length;
    this.#lattice = new HmmLattice(words, model.transitions, this.#labelCount);
    this.#emissions = loadEmissions(words, model);
    this.#allowedStarts = words.arena.region(Int32Array);
    this.#allowedLabels = words.arena.region(Uint16Array);
    this.#paths = words.arena.region(Int32Array);
  }

  /** The lattice, with the batch's candidates in it. */
  load(batch: Batch): HmmLattice {
    const { words, tokenCount, allowed } = batch;
    const { kernels } = this.#words;
    const lists = this.#lattice.reserve(tokenCount);
    kernels.findCandidates(this.#emissions, words.pointer, tokenCount, lists);
    if (allowed) {
      const [starts, labels] = [
        this.#allowedStarts.load(allowed.starts),
        this.#allowedLabels.load(allowed.labels),
      ];
      kernels.restrictCandidates(this.#emissions, words.pointer, tokenCount, lists, starts, labels);
    }
    this.#lattice.load(batch);
    return this.#lattice;
  }

  decode(batch: Batch): Region<Int32Array> {
    return this.load(batch).decode(batch);
  }

  marginals(batch: Batch): Float32Array {
    return this.load(batch).marginals(batch);
  }

  bestPaths(batch: Batch, count: number): RankedPath[][] {
    const lattice = this.load(batch);
    return bySentence(batch, (start, end) => lattice.bestPaths(start, end, count));
  }

  logProbabilities(batch: Batch, labels: Int32Array): Float64Array {
    const lattice = this.load(batch);
    const logLikelihoods = (): number[] =>
      bySentence(batch, (start, end) => lattice.logLikelihood(start, end));
    const totals = logLikelihoods();
    // A label that its word cannot take has an emission of 0.
    const paths = Array.from(labels, (label, token) => [
      lattice.candidatesAt(token).find((candidate) => candidate.label === label) ?? {
        state: 0,
        label,
        emission: 0,
      },
    ]);
    lattice.lists.load(packCandidates(paths, this.#paths));
    return Float64Array.from(logLikelihoods(), (joint, sentence) => joint - totals[sentence]);
  }
}

export function openHmm(model: HmmModel, words: WordStore): Decoder {
  return new HmmDecoder(model, words);
}
