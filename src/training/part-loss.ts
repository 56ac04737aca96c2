/** The loss for labels that are made of parts. See assembly/training/part-loss.ts. */
import { structs } from "../generated/training.ts";
import { PartLatticeSpace } from "../lattice/part-lattice.ts";
import { labelsByCategory, type TagParts } from "../lattice/tag-parts.ts";
import type { CrfProblem } from "./crf-problem.ts";

/** The share of the loss that is each token's own. */
export const OWN_SHARE = 0.15;
/** The beam is wider than in tagging, as the margin and dropout spread the scores. */
const PRUNED = { beam: 14, leastResidual: 0.01 };
const EXACT = { beam: Infinity, leastResidual: 0 };

/** The kernel's PartLoss. If its category is given, a label competes only with the others of that category. */
export function partLossOf(
  { instance, weights, layout, longestSegment }: CrfProblem,
  parts: TagParts,
  isExact: boolean,
  isCategoryGiven = false,
): number {
  const { arena } = instance;
  const { beam, leastResidual } = isExact ? EXACT : PRUNED;
  const pairWeights = weights.pointer + 4 * layout.transitionStart;
  const [expected, observed] = [0, 1].map(() => {
    const space = new PartLatticeSpace(instance, structs, parts, pairWeights, beam);
    space.reserveLists(longestSegment);
    space.reservePairs(longestSegment);
    return space.lattice;
  });
  const rivals = arena.region(Int32Array, 2 * parts.starts.length);
  for (const labels of isCategoryGiven ? labelsByCategory(parts) : []) {
    const list = arena.list(labels);
    for (const label of labels) rivals.view.set([list, labels.length], 2 * label);
  }
  return arena.struct(structs.PartLoss, { expected, observed, rivals, ownShare: OWN_SHARE, leastResidual })
    .pointer;
}
