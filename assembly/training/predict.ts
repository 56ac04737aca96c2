/** Viterbi on a training sentence with the weights as they stand, for the trainers that learn from mistakes. */
import { cellOf, loadTransitions } from "../lattice/lattice";
import { viterbi } from "../lattice/viterbi";
import { joinLists, Problem, workspaceOf } from "./problem";
import { scoreSentence } from "./sentence";

/** Writes the best path to `path`, i32 [length]: of all paths or, if `mustAgree`, of those with the gold labels. */
export function predictSentence(
  problem: Problem,
  first: i32,
  length: i32,
  mustAgree: bool,
  path: usize,
): void {
  const workspace = workspaceOf(problem, 0);
  const lattice = workspace.lattice;
  if (problem.listOfToken) {
    joinLists(problem, problem.lists, first, first + length, workspace.starts, workspace.references);
    scoreSentence(problem, workspace, workspace.references, workspace.starts, first, length);
  } else {
    const starts = problem.lists.starts + (first << 2);
    scoreSentence(problem, workspace, problem.lists.references, starts, first, length);
  }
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
