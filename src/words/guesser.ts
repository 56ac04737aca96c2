import { binary, type Exports, structs } from "../generated/hmm.ts";
import type { Region } from "../runtime/arena.ts";
import { type Instance, instantiate } from "../runtime/loader.ts";

/** Training words, with entries from `starts[word]` to `starts[word + 1]`, commonest first. */
export interface CountedWords {
  words: string[];
  starts: Int32Array;
  labels: Uint16Array;
  counts: Float32Array;
}

/** Words seen at most this often stand for unseen ones, as in TnT. */
const RARE_COUNT = 10;
/** The kernel's chains: how many, and their most steps together, the shape included. */
const CHAIN_COUNT = 5;
const MOST_STEPS = 18;
/** The bits of a unit's kind, lowest first. Half of a surrogate pair counts as a letter. */
const KINDS = [/\p{Lu}/u, /\p{Ll}/u, /[\p{L}\p{Cs}]/u, /\p{Nd}/u, /-/, /^/];

/** Guesses a word's tags from its spelling. The method is described in assembly/words/guesser.ts. */
export class HmmGuesser {
  readonly #kernels: Exports;
  readonly #guesser: number;
  readonly #labelCount: number;
  /** Filled in as units are first met. */
  readonly #units: Region<Int32Array>;
  readonly #text: Region<Uint16Array>;
  readonly #vectors: Region<Float32Array>;

  constructor(
    { words, starts, labels, counts }: CountedWords,
    labelCount: number,
    suffixesOnly: boolean,
    { kernels, arena }: Instance<Exports> = instantiate(binary),
  ) {
    const width = Math.max(16, 4 * Math.ceil(labelCount / 4));
    const slotCount = 2 ** Math.ceil(Math.log2((MOST_STEPS + 2) * words.length + 1));
    this.#kernels = kernels;
    this.#labelCount = labelCount;
    this.#units = arena.region(Int32Array, 1 << 16);
    this.#text = arena.region(Uint16Array);
    this.#vectors = arena.region(Float32Array, 5 * width);
    this.#guesser = arena.struct(structs.Guesser, {
      units: this.#units,
      slots: arena.allocate(4 * slotCount),
      mask: slotCount - 1,
      free: arena.allocate(48 * (words.length + MOST_STEPS * labels.length)),
      vectors: this.#vectors,
      rowBytes: 4 * width,
      chainCount: suffixesOnly ? 1 : CHAIN_COUNT,
    }).pointer;
    const ends = new Int32Array(words.length + 1);
    for (let word = 0; word < words.length; word++) ends[word + 1] = ends[word] + words[word].length;
    kernels.learnWords(
      this.#guesser,
      words.length,
      this.#write(words.join("")),
      arena.copy(ends).pointer,
      arena.copy(starts).pointer,
      arena.copy(labels).pointer,
      arena.copy(counts).pointer,
      RARE_COUNT,
    );
    const prior = this.#vectors.view.subarray(3 * width, 4 * width);
    const total = prior.reduce((sum, count) => sum + count, 0.01 * labelCount);
    prior.set(prior.map((count) => (count + 0.01) / total));
  }

  #write(text: string): number {
    const written = this.#text.reserve(text.length).view;
    const units = this.#units.view;
    for (let index = 0; index < text.length; index++) {
      const unit = text.charCodeAt(index);
      written[index] = unit;
      units[unit] ||= describeUnit(text[index]);
    }
    return this.#text.pointer;
  }

  /** [label] → P(label | word), written into `probabilities`. */
  guess(word: string, probabilities: Float64Array): void {
    this.#kernels.guessTags(this.#guesser, this.#write(word), word.length);
    const estimate = this.#vectors.view;
    let total = 0;
    for (let label = 0; label < this.#labelCount; label++) total += estimate[label];
    for (let label = 0; label < this.#labelCount; label++) probabilities[label] = estimate[label] / total;
  }
}

function describeUnit(unit: string): number {
  const kind = KINDS.reduce((bits, pattern, bit) => bits | (Number(pattern.test(unit)) << bit), 0);
  return kind | ((kind & 1 ? unit.toLowerCase() : unit.toUpperCase()).charCodeAt(0) << 16);
}
