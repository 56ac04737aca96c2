/** Tags words by their vectors alone. See assembly/words/embedding/classifier.ts. */
import { binary, structs } from "../../generated/embedding.ts";
import { Random } from "../../random.ts";
import { instantiate } from "../../runtime/loader.ts";
import type { WordTags } from "../word-tags.ts";
import type { WordVectors } from "./embedding.ts";

/** The words that the corpus has, and for every word its labels, with counts that sum to 1. */
export interface Anchors extends Pick<WordTags, "starts" | "labels" | "counts"> {
  rows: number[];
  labelCount: number;
}

const FOLDS = 5;
const EPOCHS = 5;
const FIRST_RATE = 0.15;

/** Centres each dimension on the anchors, and evens out the dimensions' spreads halfway. */
function standardise(vectors: Float32Array, width: number, rows: readonly number[]): void {
  for (let dimension = 0; dimension < width; dimension++) {
    const values = rows.map((row) => vectors[row * width + dimension]);
    const mean = values.reduce((sum, value) => sum + value, 0) / rows.length;
    const variance = values.reduce((sum, value) => sum + (value - mean) * (value - mean), 0) / rows.length;
    const scale = 1 / Math.sqrt(Math.sqrt(variance + 1e-6));
    for (let at = dimension; at < vectors.length; at += width) vectors[at] = (vectors[at] - mean) * scale;
  }
}

/** Calls back with each word and its labels' probabilities, by a classifier that has not learned from that word. */
export function visitPredictions(
  { words, width, vectors }: WordVectors,
  { rows, labelCount, starts, labels, counts }: Anchors,
  visit: (word: number, probabilities: Float32Array) => void,
): void {
  if (rows.length === 0) return;
  const { arena, kernels } = instantiate(binary);
  const inputs = arena.copy(vectors);
  standardise(inputs.view, width, rows);
  const probabilities = arena.region(Float32Array, labelCount);
  const model = arena.struct(structs.Classifier, {
    vectors: inputs,
    bytes: 4 * width,
    labelCount,
    probabilities,
    starts: arena.copy(starts),
    labels: arena.copy(labels),
    shares: arena.copy(counts),
  });
  const random = new Random(1);
  for (let fold = 0; fold < FOLDS; fold++) {
    model.set({ weights: arena.allocate(4 * width * labelCount), biases: arena.allocate(4 * labelCount) });
    const others = rows.filter((row) => row % FOLDS !== fold);
    for (let epoch = 0; epoch < EPOCHS; epoch++)
      for (const index of random.permutation(others.length))
        kernels.learnWord(model.pointer, others[index], FIRST_RATE * (1 - epoch / EPOCHS));
    for (let word = fold; word < words.length; word += FOLDS) {
      kernels.classifyWord(model.pointer, word);
      visit(word, probabilities.view);
    }
  }
}
