import type { HmmLattice } from "../../wasm/hmm-lattice.ts";
import type { RankedPath } from "../model.ts";

/** The tags from one token to the end of the sentence. */
interface Tail {
  logProbability: number;
  label: number;
  rest?: Tail;
}

/**
 * The exact `count` likeliest paths of one sentence. Given the words, the tags are a Markov chain backwards with
 * P(a | b c) = P(a b c) / P(b c), so it is enough to keep the best `count` tails for each pair of candidates.
 */
export function bestPathsOf(
  lattice: HmmLattice,
  lists: Int32Array,
  start: number,
  end: number,
  count: number,
): RankedPath[] {
  const { triples } = lattice.triples(start, end);
  const labelsAt = (token: number): number[] =>
    token < start || token >= end ? [-1] : lattice.candidatesOf(lists[token]).map(({ label }) => label);
  // [c × b] → tails that start after c.
  let tails: Tail[][] = labelsAt(end - 1).map(() => [{ logProbability: 0, label: -1 }]);
  for (let token = end, next = 0; token >= start; token--) {
    const [firsts, seconds, thirds] = [token - 2, token - 1, token].map(labelsAt);
    const longer = Array.from({ length: seconds.length * firsts.length }, (): Tail[] => []);
    for (const [pair, rests] of tails.entries()) {
      const joint = triples.subarray(next, next + firsts.length);
      next += firsts.length;
      const total = token === end ? 1 : joint.reduce((sum, probability) => sum + probability);
      const label = thirds[Math.floor(pair / seconds.length)];
      for (const [first, probability] of joint.entries()) {
        for (const rest of probability > 0 ? rests : []) {
          const logProbability = rest.logProbability + Math.log(probability / total);
          longer[(pair % seconds.length) * firsts.length + first].push({ logProbability, label, rest });
        }
      }
    }
    tails = longer.map((all) =>
      all.sort((one, other) => other.logProbability - one.logProbability).slice(0, count),
    );
  }
  return tails[0].map((whole) => {
    const labels = new Int32Array(end - start);
    for (let token = 0, tail = whole; token < labels.length; tail = tail.rest as Tail)
      labels[token++] = tail.label;
    return { labels, logProbability: whole.logProbability };
  });
}
