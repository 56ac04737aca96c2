/** Solves an SVM's two-class problems on a team of threads. See assembly/taggers/svm/solver.ts. */
import { type Exports, structs } from "../../generated/svm-training.ts";
import type { Region } from "../../runtime/arena.ts";
import type { Instance } from "../../runtime/loader.ts";
import type { Team } from "../../runtime/team.ts";
import type { SvmExamples } from "./examples.ts";

/** The fields of the same names in assembly/taggers/svm/solver.ts. */
export interface Columns {
  rows: Region<Int32Array>;
  rowStarts: Region<Int32Array>;
  rowSizes: Region<Int32Array>;
  columnWeights: Region<Float32Array>;
  own: Region<Float32Array>;
  diagonals: Region<Float32Array>;
}

export interface SolverOptions {
  isPairwise: boolean;
  cost: number;
  tolerance: number;
  seed: number;
}

const PROGRESS_STEPS = 20;
/** Threads wait for each other at every report, so each has several problems between two. */
const LEAST_PER_THREAD = 8;
/** Fewer examples than this, over all problems, are done before another thread could start. */
const LEAST_SHARED_WORK = 50_000;

/** [problem][2] → the positive label, and the negative one or -1 for the rest. */
function sidesOf(labelCount: number, isPairwise: boolean): Int32Array {
  const sides: number[] = [];
  for (let label = 0; label < labelCount; label++) {
    if (!isPairwise) sides.push(label, -1);
    else for (let other = label + 1; other < labelCount; other++) sides.push(label, other);
  }
  return Int32Array.from(sides);
}

/** The sets of examples that are equal in every slot, each in order of label. */
function twinsOf({ slots }: SvmExamples): number[][] {
  const hashes = new Int32Array(slots[0].length);
  for (const slot of slots) {
    for (let example = 0; example < slot.length; example++)
      hashes[example] = Math.imul(hashes[example] ^ (hashes[example] >>> 15), 0x85ebca6b) + slot[example];
  }
  const firsts = new Map<number, number>();
  const twins = new Map<number, number[]>();
  for (let example = 0; example < hashes.length; example++) {
    const first = firsts.get(hashes[example]);
    if (first === undefined) firsts.set(hashes[example], example);
    else if (slots.every((slot) => slot[first] === slot[example])) {
      const set = twins.get(first) ?? [first];
      set.push(example);
      twins.set(first, set);
    }
  }
  return [...twins.values()];
}

/**
 * Equal examples on opposite sides push each other's α up to the cost, which takes descent thousands of small
 * steps. Starting both there leaves the weights at 0.
 */
function startTwins(alphas: Float32Array, examples: SvmExamples, isPairwise: boolean, cost: number): void {
  const { labels } = examples;
  for (const twins of twinsOf(examples)) {
    const present = new Set(twins.map((example) => labels[example]));
    for (const label of present) {
      const ones = twins.filter((example) => labels[example] === label);
      const rivals = twins.filter((example) => labels[example] !== label);
      for (const row of isPairwise ? present : [label]) {
        const others = isPairwise ? rivals.filter((example) => labels[example] === row) : rivals;
        for (let index = 0; index < Math.min(ones.length, others.length); index++)
          alphas[row * labels.length + ones[index]] = alphas[label * labels.length + others[index]] = cost;
      }
    }
  }
}

/** Gives [label][example] → α, where the label is the example's opponent or, against the rest, the positive one. */
export function solveDuals(
  instance: Instance<Exports>,
  examples: SvmExamples,
  columns: Columns,
  { isPairwise, cost, tolerance, seed }: SolverOptions,
  team: Team,
  onProgress: (fraction: number) => void,
): Float32Array {
  const { arena } = instance;
  const exampleCount = examples.labels.length;
  const labelCount = examples.labelStarts.length - 1;
  const sides = sidesOf(labelCount, isPairwise);
  const problemCount = sides.length / 2;
  const alphas = arena.region(Float32Array, labelCount * exampleCount);
  startTwins(alphas.view, examples, isPairwise, cost);
  team.lend(instance, alphas.length < LEAST_SHARED_WORK ? 1 : problemCount, (crew) => {
    const solvers = Int32Array.from({ length: crew.size }, () => {
      const weights = arena.region(Float32Array, columns.columnWeights.length);
      return arena.struct(structs.Solver, { weights, active: arena.region(Int32Array, exampleCount) })
        .pointer;
    });
    const problems = arena.struct(structs.Problems, {
      ...columns,
      cost,
      tolerance,
      seed,
      exampleCount,
      alphas,
      labelStarts: arena.copy(examples.labelStarts),
      sides: arena.copy(sides),
      solvers: arena.copy(solvers),
    });
    const step = Math.max(Math.ceil(problemCount / PROGRESS_STEPS), LEAST_PER_THREAD * crew.size);
    for (let first = 0; first < problemCount; first += step) {
      onProgress(first / problemCount);
      crew.run("solveProblem", problems.set({ first }).pointer, Math.min(step, problemCount - first));
    }
  });
  return alphas.view;
}
