/** Takes a batch through a lattice, whatever gives its scores. A subclass has the lattice's kernels. */
import { InputError } from "../errors.ts";
import type { Arena, Region } from "../runtime/arena.ts";
import type { Batch } from "../words/batch.ts";
import type { RankedPath, RegrettedPath, SentenceScores } from "./best-paths.ts";
import type { LatticeSpace } from "./lattice.ts";

export interface Scorer {
  space: LatticeSpace;
  /** Takes in a batch, before any of it is scored. */
  load(batch: Batch): void;
  /** Puts the scores of its sentences from `first` to `end` at the lattice's start. */
  score(batch: Batch, first: number, end: number): void;
}

/** Tokens are scored this many at a time, so that their references and scores stay in the nearest caches. */
export const WINDOW = 256;

/** Calls back with each run of sentences that fills a window, and with each sentence that is longer than one. */
export function inWindows(
  { sentenceCount, starts }: Batch,
  visit: (first: number, end: number) => void,
): void {
  for (let first = 0, end = 1; first < sentenceCount; first = end++) {
    const sentenceStarts = starts.view;
    while (end < sentenceCount && sentenceStarts[end + 1] - sentenceStarts[first] <= WINDOW) end++;
    visit(first, end);
  }
}

export function impossible({ sentencesBefore }: Batch, sentence: number): InputError {
  return new InputError(
    `no tags satisfy the constraints on sentence ${sentencesBefore + sentence + 1}; loosen its hints`,
  );
}

export abstract class Runner {
  protected readonly scorer: Scorer;
  protected readonly labelCount: number;
  /** [token in the batch] → label. */
  protected readonly paths: Region<Int32Array>;
  /** The batch's `allowed`, if it has that. */
  protected readonly allowedStarts: Region<Int32Array>;
  protected readonly allowedLabels: Region<Int32Array>;

  constructor(arena: Arena, scorer: Scorer, labelCount: number) {
    this.scorer = scorer;
    this.labelCount = labelCount;
    this.paths = arena.region(Int32Array);
    this.allowedStarts = arena.region(Int32Array);
    this.allowedLabels = arena.region(Int32Array);
  }

  /** Fills the lattice with the sentences from `first` to `end`, without the labels that they may not have. */
  protected abstract fill(batch: Batch, first: number, end: number): void;
  /** Writes the best paths of those sentences to `paths`. */
  protected abstract viterbi(batch: Batch, first: number, end: number): void;

  // The rest are for a lattice that holds one sentence, which starts at the batch's token `first`.

  /** Makes sure that the lattice has the sentence's labels in `paths`, where they are allowed. */
  protected admitPath?(batch: Batch, first: number, length: number): void;
  /** Gives ln Z, and comes before those below. */
  protected abstract forwardBackward(length: number): number;
  /** The score of the sentence's labels in `paths`. */
  protected abstract pathScore(first: number, length: number): number;
  /** Writes the best path to `paths`, and keeps the scores. */
  protected abstract findBestPath(first: number, length: number): void;
  /** Comes after that. */
  protected abstract rank(length: number, count: number): RegrettedPath[];
  protected abstract marginalRows(length: number): Omit<SentenceScores, "paths">;

  #begin(batch: Batch): void {
    this.scorer.load(batch);
    this.paths.reserve(batch.tokenCount);
    if (!batch.allowed) return;
    this.allowedStarts.load(batch.allowed.starts);
    this.allowedLabels.load(batch.allowed.labels);
  }

  /** Runs forward-backward on a sentence that has tokens, and gives ln Z. */
  #normalise(batch: Batch, sentence: number, length: number): number {
    const logNormaliser = this.forwardBackward(length);
    if (logNormaliser === -Infinity) throw impossible(batch, sentence);
    return logNormaliser;
  }

  decode(batch: Batch): Region<Int32Array> {
    this.#begin(batch);
    inWindows(batch, (first, end) => {
      this.fill(batch, first, end);
      this.viterbi(batch, first, end);
    });
    return this.paths;
  }

  *scoreSentences(batch: Batch, pathCount: number): Generator<SentenceScores> {
    this.#begin(batch);
    for (let sentence = 0, first = 0; sentence < batch.sentenceCount; sentence++) {
      const length = batch.starts.view[sentence + 1] - first;
      let paths: RankedPath[] = [];
      if (length > 0) {
        this.fill(batch, sentence, sentence + 1);
        const logNormaliser = this.#normalise(batch, sentence, length);
        if (pathCount > 0) paths = this.#rankedPaths(first, length, pathCount, logNormaliser);
      } else if (pathCount > 0) paths = [{ labels: new Int32Array(0), logProbability: 0 }];
      const { marginals, stride } = this.marginalRows(length);
      yield { paths, marginals, stride };
      first += length;
    }
  }

  #rankedPaths(first: number, length: number, count: number, logNormaliser: number): RankedPath[] {
    this.findBestPath(first, length);
    const best = Math.min(0, this.pathScore(first, length) - logNormaliser);
    if (count === 1)
      return [{ labels: this.paths.view.subarray(first, first + length), logProbability: best }];
    return this.rank(length, count).map(({ path, regret }) => ({
      labels: path,
      logProbability: best - regret,
    }));
  }

  marginals(batch: Batch): Float32Array {
    const { labelCount } = this;
    const result = new Float32Array(batch.tokenCount * labelCount);
    let [sentence, at] = [0, 0];
    for (const { marginals, stride } of this.scoreSentences(batch, 0)) {
      for (let row = 0, end = batch.starts.view[++sentence] * labelCount; at < end; row += stride)
        for (let label = 0; label < labelCount; label++) result[at++] = marginals[row + label];
    }
    return result;
  }

  bestPaths(batch: Batch, count: number): RankedPath[][] {
    return Array.from(this.scoreSentences(batch, count), ({ paths }) =>
      paths.map(({ labels, logProbability }) => ({ labels: labels.slice(), logProbability })),
    );
  }

  logProbabilities(batch: Batch, labels: Int32Array): Float64Array {
    const starts = batch.sentenceStarts;
    this.#begin(batch);
    this.paths.load(labels);
    return new Float64Array(batch.sentenceCount).map((_, sentence) => {
      const [first, length] = [starts[sentence], starts[sentence + 1] - starts[sentence]];
      if (length === 0) return 0;
      this.fill(batch, sentence, sentence + 1);
      this.admitPath?.(batch, first, length);
      const logNormaliser = this.#normalise(batch, sentence, length);
      return Math.min(0, this.pathScore(first, length) - logNormaliser);
    });
  }
}
