/** Given the words, the network's tags are independent of each other. See assembly/taggers/lstm/network.ts. */
import { StringInterner } from "../../corpus/interner.ts";
import { binary, type Exports, structs } from "../../generated/lstm.ts";
import { rankPaths } from "../../lattice/best-paths.ts";
import type { Region } from "../../runtime/arena.ts";
import { instantiate } from "../../runtime/loader.ts";
import type { Batch } from "../../words/batch.ts";
import type { WordStore } from "../../words/store.ts";
import type { Decoder, RankedPath } from "../model.ts";
import { Restriction } from "../restriction.ts";
import { featureNamer } from "./features.ts";
import { barrierFor, GATES, type LstmModel, SOURCES, UNITS } from "./model.ts";

class LstmDecoder implements Decoder {
  readonly #kernels: Exports;
  readonly #network: number;
  readonly #labelCount: number;
  readonly #stride: number;
  readonly #recordOf: (word: number) => number;
  readonly #restriction: Restriction;
  readonly #records: Region<Int32Array>;
  readonly #scores: Region<Float32Array>;
  readonly #scratch: number;
  readonly #labels: Region<Int32Array>;

  constructor(model: LstmModel, words: WordStore) {
    const { arena } = words;
    const { length: labelCount } = model.labels;
    const barrier = barrierFor(labelCount);
    const stride = barrier.length;
    const outputs = arena.region(Float32Array, SOURCES * UNITS * stride);
    for (let row = 0; row < SOURCES * UNITS; row++)
      outputs.view.set(model.outputs.subarray(row * labelCount, (row + 1) * labelCount), row * stride);
    this.#kernels = instantiate(binary, arena, {
      allocate: (bytes: number): number => arena.allocate(bytes),
    }).kernels;
    this.#network = arena.struct(structs.Network, {
      words,
      stride,
      embeddings: arena.copy(model.embeddings),
      directions: arena.copy(model.directions),
      outputs,
      barrier: arena.copy(barrier),
      gates: arena.allocate(4 * GATES),
      state: arena.allocate(4 * 3 * UNITS),
    }).pointer;
    this.#labelCount = labelCount;
    this.#stride = stride;
    this.#restriction = new Restriction(words, stride);
    this.#records = arena.region(Int32Array);
    this.#scores = arena.region(Float32Array);
    this.#scratch = arena.allocate(4 * stride);
    this.#labels = arena.region(Int32Array);

    const known = new StringInterner(model.features);
    const namesOf = featureNamer(words);
    const list = arena.region(Int32Array);
    this.#recordOf = words.memo((word) => {
      const features = namesOf(word)
        .map((name) => known.find(name))
        .filter((feature) => feature >= 0);
      return this.#kernels.addWord(this.#network, list.load(features), features.length);
    });
  }

  /** What `work` gives for each sentence, while its scores are at the start of their region. */
  #bySentence<Result>(batch: Batch, work: (first: number, length: number) => Result): Result[] {
    const { sentenceStarts } = batch;
    const records = this.#records.load(batch.tokens.map(this.#recordOf));
    return Array.from(sentenceStarts.subarray(1), (end, sentence) => {
      const first = sentenceStarts[sentence];
      const scores = this.#scores.reserve((end - first) * this.#stride).pointer;
      this.#kernels.scoreSentence(this.#network, records + 4 * first, end - first, scores);
      this.#restriction.apply(batch, scores, first, end);
      return work(first, end - first);
    });
  }

  /** [token] → [label] ln p, for the sentence in hand. */
  #logRows(length: number): Float32Array[] {
    const stride = this.#stride;
    return Array.from({ length }, (_, token) => {
      this.#kernels.logSoftmax(this.#scores.pointer + 4 * token * stride, this.#scratch, 4 * stride);
      return this.#scores.view.subarray(token * stride, token * stride + this.#labelCount);
    });
  }

  decode(batch: Batch): Region<Int32Array> {
    const labels = this.#labels.reserve(batch.tokenCount);
    this.#bySentence(batch, (first, length) =>
      this.#kernels.pickHighest(this.#scores.pointer, 4 * this.#stride, length, labels.pointer + 4 * first),
    );
    return labels;
  }

  marginals(batch: Batch): Float32Array {
    const logarithms = new Float32Array(batch.tokenCount * this.#labelCount);
    this.#bySentence(batch, (first, length) => {
      for (const [token, row] of this.#logRows(length).entries())
        logarithms.set(row, (first + token) * this.#labelCount);
    });
    return logarithms.map(Math.exp);
  }

  bestPaths(batch: Batch, count: number): RankedPath[][] {
    return this.#bySentence(batch, (_, length) => {
      const rows = this.#logRows(length);
      return rankPaths(length, (token) => rows[token], count).map(({ path }) => ({
        labels: path,
        logProbability: sumAlong(rows, path),
      }));
    });
  }

  logProbabilities(batch: Batch, labels: Int32Array): Float64Array {
    return Float64Array.from(
      this.#bySentence(batch, (first, length) => sumAlong(this.#logRows(length), labels.subarray(first))),
    );
  }
}

function sumAlong(rows: Float32Array[], labels: Int32Array): number {
  return rows.reduce((sum, row, token) => sum + row[labels[token]], 0);
}

export function openLstm(model: LstmModel, words: WordStore): Decoder {
  return new LstmDecoder(model, words);
}
