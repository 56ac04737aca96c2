/** The training data, and each thread's space for working on it. */
import { Lattice } from "../lattice/lattice";
import { Rows } from "../lattice/rows";
import { TransitionCounts } from "./transition-counts";

@unmanaged
export class Workspace {
  rows: Rows;
  lattice: Lattice;
  counts: TransitionCounts;
  /** [token] rows: one sentence's expected less observed labels. */
  residuals: usize;
  /** i32, laid out like the weights: this thread's share of the gradient. */
  gradient: usize;
  /** One segment's references, for the online optimisers, and the byte offset of their values, if any. */
  starts: usize;
  references: usize;
  valueOffset: usize;
  /** The problem's `version` when the lattice's factors were loaded. */
  version: i32;
}

/** Items that each name some weight rows: i32 [item + 1] starts into u32 references. */
@unmanaged
export class Lists {
  starts: usize;
  references: usize;
}

@unmanaged
export class Problem {
  /** i32 [sentence + 1] and [segment + 1] → token. */
  sentenceStarts: usize;
  segmentStarts: usize;
  /** u8 [segment + 1] → whether that start lies inside a sentence. */
  cuts: usize;
  /** i32 [token] → label, or -1. */
  gold: usize;

  /** A token's attributes are those of `slots` lists, i32 [token][slots]. */
  listOfToken: usize;
  slots: i32;
  lists: Lists;
  /** f32 beside each of the lists' references, or 0 if all are 1: the value, its share of the largest, and that squared. */
  values: usize;
  relativeValues: usize;
  squaredValues: usize;

  /** Frequent lists are summed once a pass, into rows that follow the weights from byte `summedRowOffset` on. */
  summedRows: Lists;
  summedRowCount: i32;
  summedRowOffset: usize;
  /** Each token's references, with summed rows in place of their members. */
  tokens: Lists;

  /** As in Lattice, for the whole corpus. */
  edges: usize;
  activeBits: usize;
  /** A label becomes active above the first probability, and stays so above the second. At 0, none is chosen. */
  joinAbove: f32;
  stayAbove: f32;
  isExact: i32;

  /** Workspace [thread], and a number that changes whenever the weights do. */
  workspaces: usize;
  threadCount: i32;
  version: i32;
}

// @inline
export function workspaceOf(problem: Problem, thread: i32): Workspace {
  return load<Workspace>(problem.workspaces + (thread << 2));
}

/** Joins the lists of each token from `first` to `end`, taking them from `source`, into `starts` and `references`. */
export function joinLists(
  problem: Problem,
  source: Lists,
  first: i32,
  end: i32,
  starts: usize,
  references: usize,
): void {
  const slots = problem.slots;
  const sourceStarts = source.starts;
  const sourceReferences = source.references;
  let list = problem.listOfToken + ((first * slots) << 2);
  let next = references + (load<u32>(starts) << 2);
  for (let token = first; token < end; token++) {
    for (let slot = 0; slot < slots; slot++, list += 4) {
      const bounds = sourceStarts + (load<u32>(list) << 2);
      const from = sourceReferences + (load<u32>(bounds) << 2);
      const bytes = (load<u32>(bounds, 4) - load<u32>(bounds)) << 2;
      // Most lists fit in one overlong copy, whose surplus the next list overwrites.
      let at: usize = 0;
      do {
        v128.store(next + at, v128.load(from + at));
        v128.store(next + at, v128.load(from + at, 16), 16);
        at += 32;
      } while (at < bytes);
      next += bytes;
    }
    starts += 4;
    store<u32>(starts, (next - references) >> 2);
  }
}

/** Copies the references of the `length` tokens from `first` into the workspace. */
export function loadSegment(problem: Problem, workspace: Workspace, first: i32, length: i32): void {
  joinLists(problem, problem.lists, first, first + length, workspace.starts, workspace.references);
  // Where there are values, list i is token i's.
  if (problem.values) workspace.valueOffset = load<u32>(problem.lists.starts + (first << 2)) << 2;
}
