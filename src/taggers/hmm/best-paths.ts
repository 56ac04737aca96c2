import { rankPaths } from "../../lattice/best-paths.ts";
import type { RankedPath } from "../model.ts";
import type { HmmLattice } from "./lattice.ts";

/**
 * The exact `count` likeliest paths of one sentence. Given the words, the tags are a Markov chain backwards with
 * P(a | b c) = P(a b c) / P(b c), so the best start before each pair of candidates scores every choice.
 */
export function bestPathsOf(lattice: HmmLattice, start: number, end: number, count: number): RankedPath[] {
  const length = end - start;
  const { triples } = lattice.triples(start, end);
  const candidates = Array.from({ length }, (_, token) => lattice.candidatesAt(start + token));
  const widthAt = (token: number): number => candidates[token]?.length ?? 1;
  /** [token] → where its triples start, as [c][b][a] for the candidates of it and of the two before it. */
  const offsets = new Int32Array(length + 1);
  for (let token = length; token > 0; token--)
    offsets[token - 1] = offsets[token] + widthAt(token) * widthAt(token - 1) * widthAt(token - 2);

  /** [token][c][b] → the greatest ln P(the tags before b | b c). Past the end it takes in P(b) as well. */
  const bestStarts = [new Float64Array(widthAt(0))];
  const choicesBefore = (token: number, pair: number): number[] => {
    const width = widthAt(token - 2);
    const earlier = (pair % widthAt(token - 1)) * width;
    const scores: number[] = [];
    for (let first = 0; first < width; first++)
      scores.push(
        Math.log(triples[offsets[token] + pair * width + first]) + bestStarts[token - 1][earlier + first],
      );
    return scores;
  };
  for (let token = 1; token <= length; token++) {
    const width = widthAt(token - 2);
    bestStarts[token] = new Float64Array(widthAt(token) * widthAt(token - 1)).map((_, pair) => {
      let total = 0;
      for (let first = 0; first < width; first++) total += triples[offsets[token] + pair * width + first];
      if (total === 0) return -Infinity;
      return Math.max(...choicesBefore(token, pair)) - (token < length ? Math.log(total) : 0);
    });
  }

  const best = Math.min(0, Math.max(...bestStarts[length]));
  const scoreChoices = (token: number, path: Int32Array): ArrayLike<number> =>
    token + 1 === length
      ? bestStarts[length]
      : choicesBefore(token + 2, (path[token + 2] ?? 0) * widthAt(token + 1) + path[token + 1]);
  return rankPaths(length, scoreChoices, count).map(({ path, regret }) => ({
    labels: path.map((choice, token) => candidates[token][choice].label),
    logProbability: best - regret,
  }));
}
