/**
 * Word vectors from untagged text, in one pass and bounded memory: each word's neighbours are counted, and the counts
 * reduced by SVD. See sample.ts and subspace.ts in assembly/words/embedding.
 */
import { binary, structs } from "../../generated/embedding.ts";
import { Random } from "../../random.ts";
import { instantiate } from "../../runtime/loader.ts";
import { MOST_WORDS, type WordVectors } from "./embedding.ts";

export interface SampleLimits {
  /** Occurrences kept in all, and at first of any one word. */
  capacity: number;
  quota: number;
  /** Distinct words. One that first comes after so many others is rare, and is known only by its ending. */
  vocabulary: number;
}

const LIMITS: SampleLimits = { capacity: 5_000_000, quota: 4000, vocabulary: 1_000_000 };
/** A neighbour is known as itself if it is among this many commonest words, and otherwise by its ending. */
const CONTEXT_WORDS = 200;
const CONTEXT_ENDINGS = 500;
const ENDING_LENGTH = 2;
/** For the neighbours at -2, -1, +1 and +2, and for the word's own capital. */
const WEIGHTS = [0.5, 1, 1, 0.5, 1];
const DIMENSIONS = 96;
const ITERATIONS = 6;
/** No word holds a tab, so one marks an ending that stands for rare words. */
const ENDING = "\t";

function commonestFirst(counts: ArrayLike<number>, ids: number[]): number[] {
  return ids.sort((first, second) => counts[second] - counts[first]);
}

export class ContextCounter {
  readonly #instance = instantiate(binary);
  readonly #counts = this.#instance.arena.region(Float64Array, 1);
  readonly #tokens = this.#instance.arena.region(Int32Array);
  readonly #starts = this.#instance.arena.region(Int32Array);
  readonly #sample = this.#instance.arena.struct(structs.Sample);
  readonly #vocabulary: number;
  /** In lower case. The first stands outside the sentence. */
  readonly #words = [""];
  readonly #numbers = new Map<string, number>();

  constructor({ capacity, quota, vocabulary }: SampleLimits = LIMITS) {
    const occurrences = this.#instance.arena.allocate(capacity * structs.Occurrence.size);
    this.#sample.set({ occurrences, capacity, quota });
    this.#vocabulary = vocabulary;
  }

  /** The number by which `add` knows a word. */
  tokenOf(word: string): number {
    const lower = word.toLowerCase();
    const isAdmitted = this.#words.length <= this.#vocabulary || this.#numbers.has(lower);
    const key = isAdmitted ? lower : ENDING + lower.slice(-ENDING_LENGTH);
    if (!this.#numbers.has(key)) this.#numbers.set(key, this.#words.push(key) - 1);
    return 2 * (this.#numbers.get(key) as number) + Number(lower !== word);
  }

  add(tokens: Int32Array, sentenceStarts: Int32Array): void {
    this.#sample.set({ counts: this.#counts.reserve(this.#words.length) });
    this.#instance.kernels.sampleSentences(
      this.#sample.pointer,
      this.#tokens.load(tokens),
      this.#starts.load(sentenceStarts),
      sentenceStarts.length - 1,
    );
  }

  /** [word] → context: 0 for the sentence's edge, then the common words, the common endings, and one for the rest. */
  #contextsOf(common: number[], counts: Float64Array): { contexts: Int32Array; contextCount: number } {
    const contexts = new Int32Array(this.#words.length).fill(-1);
    for (const [context, word] of [0, ...common].entries()) contexts[word] = context;
    const endingOf = (word: number): string => this.#words[word].slice(-ENDING_LENGTH);
    const totals = new Map<string, number>();
    for (const [word, context] of contexts.entries())
      if (context < 0) totals.set(endingOf(word), (totals.get(endingOf(word)) ?? 0) + counts[word]);
    const ranked = [...totals].sort((first, second) => second[1] - first[1]).slice(0, CONTEXT_ENDINGS);
    const endings = new Map(ranked.map(([ending], rank) => [ending, 1 + common.length + rank]));
    const rest = 1 + common.length + endings.size;
    return {
      contexts: contexts.map((context, word) =>
        context < 0 ? (endings.get(endingOf(word)) ?? rest) : context,
      ),
      contextCount: rest + 1,
    };
  }

  /** The kernel's Contexts for these words, weighted, and its number of columns. */
  #tabulate(rows: number[], counts: Float64Array): { matrix: number; columnCount: number } {
    const { arena, kernels } = this.#instance;
    const { contexts, contextCount } = this.#contextsOf(rows.slice(0, CONTEXT_WORDS), counts);
    const rowOfWord = new Int32Array(contexts.length).fill(-1);
    for (const [row, word] of rows.entries()) rowOfWord[word] = row;
    kernels.thinSample(this.#sample.pointer);
    const size = this.#sample.get("size");
    const columnCount = 4 * contextCount + 1;
    const totals = arena.region(Float32Array, columnCount);
    const { pointer: matrix } = arena.struct(structs.Contexts, {
      rowCount: rows.length,
      contextCount,
      rowOfWord: arena.copy(rowOfWord),
      contextOfWord: arena.copy(contexts),
      starts: arena.allocate(4 * (rows.length + 1)),
      cells: arena.allocate(8 * WEIGHTS.length * size),
      totals,
      lasts: arena.allocate(4 * rows.length),
      previous: arena.allocate(4 * size),
      tallies: arena.allocate(4 * columnCount),
    });
    kernels.countContexts(this.#sample.pointer, matrix);
    const weights = totals.view.map(
      (total, column) => WEIGHTS[Math.floor(column / contextCount)] / Math.sqrt(Math.sqrt(total)),
    );
    kernels.weighContexts(matrix, arena.copy(weights).pointer);
    return { matrix, columnCount };
  }

  /** The vectors of the commonest words. */
  finish(): WordVectors {
    const { arena, kernels } = this.#instance;
    const counts = this.#counts.view.slice();
    const seen = [...this.#words.keys()].filter(
      (word) => counts[word] > 0 && this.#words[word][0] !== ENDING,
    );
    const rows = commonestFirst(counts, seen).slice(0, MOST_WORDS);
    const { matrix, columnCount } = this.#tabulate(rows, counts);
    const random = new Random(1);
    const next = arena.copy(new Float32Array(columnCount * DIMENSIONS).map(() => random.next() - 0.5));
    const basis = arena.region(Float32Array, next.length);
    const vectors = arena.region(Float32Array, rows.length * DIMENSIONS);
    for (let iteration = 0; iteration < ITERATIONS; iteration++) {
      kernels.orthonormalise(basis.load(next.view), columnCount, 4 * DIMENSIONS);
      next.view.fill(0);
      kernels.projectRows(matrix, basis.pointer, vectors.pointer, next.pointer, 4 * DIMENSIONS);
    }
    return { words: rows.map((word) => this.#words[word]), width: DIMENSIONS, vectors: vectors.view.slice() };
  }
}
