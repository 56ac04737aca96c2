/** Picks the attribute lists that are worth summing once a pass instead of at every token. */
import { DENSE, MOST_FLOATS, type WeightLayout } from "../lattice/weight-layout.ts";

/** Items' references: `starts` is [item + 1]. */
export interface ReferenceLists {
  starts: Int32Array;
  references: Int32Array;
}

export interface SummedRows {
  /** The members of each summed row. */
  summedRows: ReferenceLists;
  /** The lists again, with a summed row's one reference in place of its members. */
  shortened: ReferenceLists;
  /** How many references all tokens then have. */
  total: number;
}

/** Costs, in vector operations: a sparse row's beyond its weights', a sparse weight's, and a summed row's in rows. */
const SPARSE_ROW_COST = 4;
const SPARSE_WEIGHT_COST = 2;
const SUMMED_ROW_COST = 16;

export function chooseSummedRows(
  { starts, references }: ReferenceLists,
  frequencies: Int32Array,
  { stride, size }: WeightLayout,
): SummedRows {
  const rowCost = stride / 4;
  const memberStarts = [0];
  const members = new Int32Array(references.length);
  const shortened = { starts: new Int32Array(starts.length), references: new Int32Array(references.length) };
  const output = shortened.references;
  let memberCount = 0;
  let next = 0;
  let total = 0;
  for (let list = 0; list < frequencies.length; list++) {
    const first = next;
    let cost = 0;
    for (let index = starts[list]; index < starts[list + 1]; index++) {
      const rowSize = references[index] & DENSE;
      output[next++] = references[index];
      cost += rowSize === DENSE ? rowCost : SPARSE_ROW_COST + SPARSE_WEIGHT_COST * rowSize;
    }
    const offset = size + (memberStarts.length - 1) * stride;
    if (
      frequencies[list] * (cost - rowCost) > cost + SUMMED_ROW_COST * rowCost &&
      offset + stride < MOST_FLOATS
    ) {
      for (let index = first; index < next; index++) members[memberCount++] = output[index];
      memberStarts.push(memberCount);
      next = first;
      output[next++] = (offset << 5) | DENSE;
    }
    shortened.starts[list + 1] = next;
    total += frequencies[list] * (next - first);
  }
  return {
    summedRows: { starts: Int32Array.from(memberStarts), references: members.subarray(0, memberCount) },
    shortened: { starts: shortened.starts, references: output.subarray(0, next) },
    total,
  };
}
