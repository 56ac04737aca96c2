/** Viterbi on a segment with the weights as they stand, for the optimisers that learn from mistakes. */
import { cellOf, loadTransitions } from "../lattice/lattice";
import { viterbi } from "../lattice/viterbi";
import { loadSegment, Problem, workspaceOf } from "./problem";
import { scoreSegment } from "./sentence";

/** Writes the best path to `path`, i32 [length]: of all paths or, if `mustAgree`, of those with the gold labels. */
export function predictSegment(
  problem: Problem,
  first: i32,
  length: i32,
  mustAgree: bool,
  path: usize,
): void {
  const workspace = workspaceOf(problem, 0);
  const lattice = workspace.lattice;
  loadSegment(problem, workspace, first, length);
  scoreSegment(problem, workspace, first, length);
  if (workspace.version !== problem.version && !lattice.edgeStep) {
    workspace.version = problem.version;
    loadTransitions(lattice, 0);
    memory.fill(lattice.boundsReady, 0, lattice.labelCount);
  }
  for (let token = 0; mustAgree && token < length; token++) {
    const gold = load<i32>(problem.gold + ((first + token) << 2));
    for (let label = 0; gold >= 0 && label < lattice.labelCount; label++) {
      if (label !== gold) store<f32>(cellOf(lattice, lattice.scores, token, label), -Infinity);
    }
  }
  viterbi(lattice, length, path);
}
