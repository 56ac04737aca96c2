/**
 * The exact n best paths, from Viterbi's δ rows.
 *
 * Walking back from label j at t+1, taking i at t in place of the best predecessor costs the regret
 * max over i' of (δ[t][i'] + T[i'][j]), less (δ[t][i] + T[i][j]). A path scores the best path's score less its
 * regrets. Every path but the best is an earlier one with one more such turn, before that one's own last turn, so
 * walking each path once offers every other exactly once. Only as many offers are kept as can still be taken.
 */

/** A path that follows `parent` back to `token`, takes `label` there, and then takes the best predecessors. */
interface Turn {
  parent: Int32Array;
  token: number;
  label: number;
  regret: number;
}

export interface Trellis {
  length: number;
  labelCount: number;
  stride: number;
  /** [token][stride] δ, less any constant for each row. */
  rows: Float32Array;
  /** [previous][stride] for the transition into a token. */
  transitionsInto(token: number): Float32Array;
}

/** Up to `count` possible paths, best first, each with how far its score is below the best. */
export function rankPaths(
  { length, labelCount, stride, rows, transitionsInto }: Trellis,
  count: number,
): { labels: Int32Array; regret: number }[] {
  const paths: { labels: Int32Array; regret: number }[] = [];
  /** Worst first. */
  const offers: Turn[] = [{ parent: new Int32Array(length), token: length, label: 0, regret: 0 }];
  const scores = new Float32Array(labelCount);
  for (let turn = offers.pop(); turn; turn = offers.pop()) {
    const labels = turn.parent.slice();
    const room = count - paths.push({ labels, regret: turn.regret });
    if (turn.token < length) labels[turn.token] = turn.label;
    for (let token = turn.token - 1; token >= 0; token--) {
      const transitions = token + 1 < length ? transitionsInto(token + 1) : undefined;
      let best = 0;
      for (let label = 0; label < labelCount; label++) {
        scores[label] =
          rows[token * stride + label] + (transitions?.[label * stride + labels[token + 1]] ?? 0);
        if (scores[label] > scores[best]) best = label;
      }
      labels[token] = best;
      for (let label = 0; label < labelCount && room > 0; label++) {
        const regret = turn.regret + (scores[best] - scores[label]);
        if (label === best || !(regret < (offers.length < room ? Infinity : offers[0].regret))) continue;
        offers.splice(placeOf(offers, regret), 0, { parent: labels, token, label, regret });
        if (offers.length > room) offers.shift();
      }
    }
  }
  return paths;
}

function placeOf(offers: Turn[], regret: number): number {
  let low = 0;
  for (let high = offers.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (offers[middle].regret > regret) low = middle + 1;
    else high = middle;
  }
  return low;
}
