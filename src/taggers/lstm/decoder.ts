/** Given the words, the network's tags are independent of each other. See assembly/taggers/lstm/network.ts. */
import type { Exports } from "../../generated/lstm.ts";
import { rankPaths } from "../../lattice/best-paths.ts";
import type { Region } from "../../runtime/arena.ts";
import type { Batch } from "../../words/batch.ts";
import { KeyTable } from "../../words/key-table.ts";
import type { WordStore } from "../../words/store.ts";
import { TextList } from "../../words/text-list.ts";
import type { Decoder, RankedPath } from "../model.ts";
import { Restriction } from "../tagging/restriction.ts";
import { WordFeatures } from "./features.ts";
import type { LstmModel } from "./model.ts";
import { loadNetwork } from "./network.ts";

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
    const { network, stride } = loadNetwork(words, model);
    const features = new WordFeatures(words);
    const rows = Int32Array.from(model.features, (_, feature) => feature + 1);
    const table = KeyTable.of(words, new TextList(arena).load(model.features), rows);
    this.#kernels = features.kernels;
    this.#network = network;
    this.#labelCount = model.labels.length;
    this.#stride = stride;
    this.#restriction = new Restriction(words, stride);
    this.#records = arena.region(Int32Array);
    this.#scores = arena.region(Float32Array);
    this.#scratch = arena.allocate(4 * stride);
    this.#labels = arena.region(Int32Array);
    this.#recordOf = words.memo((word) =>
      this.#kernels.addWord(network, features.found, features.lookUp(word, table)),
    );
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
    const labelCount = this.#labelCount;
    const marginals = new Float32Array(batch.tokenCount * labelCount);
    this.#bySentence(batch, (first, length) => {
      this.#kernels.softmax(this.#scores.pointer, this.#scratch, 4 * this.#stride, length);
      const rows = this.#scores.view;
      for (let token = 0, at = 0; token < length; token++, at += this.#stride)
        marginals.set(rows.subarray(at, at + labelCount), (first + token) * labelCount);
    });
    return marginals;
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
