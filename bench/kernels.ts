/**
 * The lattice kernels alone, in tokens a second by label count and sentence length. Usage: npx tsx bench/kernels.ts
 *
 * Scores are random, with one label well ahead at each token, as in a trained model. Pruning gains less on flat ones.
 */
import benny from "benny";
import { structs } from "../src/generated/tagging.ts";
import { LatticeSpace } from "../src/lattice/lattice.ts";
import { DENSE, strideOf } from "../src/lattice/weight-layout.ts";
import { Random } from "../src/random.ts";
import { WordStore } from "../src/words/store.ts";
import { printTable, rough } from "./support/tables.ts";

const LABEL_COUNTS = [8, 17, 44, 128, 457];
const LENGTHS = [5, 25, 1000];
const TOKENS = 1000;
/** Each token sums this many dense rows, out of ROWS. */
const ROWS_PER_TOKEN = 8;
const ROWS = 2000;

function kernelsFor(labelCount: number, length: number): Record<string, () => void> {
  const { kernels, arena } = new WordStore();
  const random = new Random(1);
  const stride = strideOf(labelCount);
  const weights = arena.copy(new Float32Array((stride + ROWS) * stride).map(() => 3 * random.next() - 1.5));
  const space = new LatticeSpace(arena, structs, labelCount, weights.pointer);
  space.reserveScores(TOKENS);
  space.reserveMarginals(length);
  space.reserveReferences(ROWS_PER_TOKEN);
  const lattice = space.lattice.set({ edges: arena.copy(Int32Array.of(DENSE)), edgeSlots: 1 }).pointer;
  kernels.loadFactors(lattice, 0);

  const scores = new Float32Array(TOKENS * stride).map(() => 4 * random.next());
  for (let token = 0; token < TOKENS; token++)
    scores[token * stride + Math.floor(random.next() * labelCount)] += 10;
  const steps = (count: number, step: number): number =>
    arena.copy(new Int32Array(count + 1).map((_, index) => index * step)).pointer;
  const [sentenceStarts, rowStarts, paths] = [
    steps(TOKENS / length, length),
    steps(TOKENS, ROWS_PER_TOKEN),
    steps(TOKENS, 0),
  ];
  const randomRow = (): number => (((stride + Math.floor(random.next() * ROWS)) * stride) << 5) | DENSE;
  const references = arena.copy(new Int32Array(TOKENS * ROWS_PER_TOKEN).map(randomRow)).pointer;
  return {
    Scoring: () =>
      kernels.scoreItems(space.rows.pointer, references, rowStarts, TOKENS, space.scores.pointer),
    Viterbi() {
      space.scores.load(scores);
      kernels.decodeSentences(lattice, sentenceStarts, TOKENS / length, paths);
    },
    Marginals() {
      for (let first = 0; first < TOKENS; first += length) {
        space.scores.load(scores.subarray(first * stride, (first + length) * stride));
        kernels.findMarginals(lattice, length);
      }
    },
  };
}

const rows: string[][] = [];
for (const name of ["Scoring", "Viterbi", "Marginals"]) {
  for (const length of name === "Scoring" ? [TOKENS] : LENGTHS) {
    const cases = LABEL_COUNTS.map((count) =>
      benny.add(`${count} labels`, kernelsFor(count, length)[name], { maxTime: 0.3 }),
    );
    const title =
      name === "Scoring" ? `Scoring, ${ROWS_PER_TOKEN} rows a token` : `${name}, length ${length}`;
    const { results } = await benny.suite(title, ...cases);
    rows.push([title, ...results.map(({ details }) => rough(TOKENS / details.median / 1e6))]);
  }
}
printTable(["M tokens/s", ...LABEL_COUNTS.map((count) => `${count} labels`)], rows);
