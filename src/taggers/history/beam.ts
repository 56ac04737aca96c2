/**
 * Beam search over a sentence, for any classifier that gives a label's probability from the two before it.
 *
 * A state is a path's last two labels, which is all that its future depends on. So of the paths that reach a state only
 * the best takes a place in the beam, and a beam as wide as there are pairs of labels is exact.
 */
import { rankPaths } from "../../lattice/best-paths.ts";
import type { RankedPath } from "../model.ts";

/** [label] → ln p(label | the two before), valid until the next call. Before the sentence is the number of labels. */
export type Predict = (token: number, beforeLast: number, last: number) => Float32Array;

export class Beam {
  readonly #labelCount: number;
  readonly #width: number;
  readonly #margin: number;
  /** [1 + token][width] states, best first, after one for the start. A free place has the score -Infinity. */
  #scores = new Float64Array(0);
  #labels = new Int32Array(0);
  /** The place of the state before, on the best path. */
  #backs = new Int32Array(0);

  /**
   * A path is also dropped once its ln p is `margin` below that of the best path to the token before. That must be more
   * than ln labelCount, which is the most that the best path can lose in a step.
   */
  constructor(labelCount: number, width: number, margin = Infinity) {
    this.#margin = margin;
    this.#labelCount = labelCount;
    this.#width = width;
  }

  #search(length: number, predict: Predict): void {
    const width = this.#width;
    const size = (length + 1) * width;
    if (size > this.#scores.length) {
      this.#scores = new Float64Array(size);
      this.#labels = new Int32Array(size);
      this.#backs = new Int32Array(size);
    }
    const [scores, labels, backs] = [this.#scores.fill(-Infinity, 0, size), this.#labels, this.#backs];
    scores[0] = 0;
    labels[0] = this.#labelCount;
    for (let token = 0, first = width; token < length; token++, first += width) {
      const last = first + width - 1;
      let floor = scores[first - width] - this.#margin;
      // A path's score only falls, so one that is at the floor already has nothing to offer.
      for (let from = first - width; from < first && scores[from] > floor; from++) {
        const row = predict(token, labels[backs[from]], labels[from]);
        for (let label = 0; label < row.length; label++) {
          const score = scores[from] + row[label];
          if (score <= floor) continue;
          this.#offer(first, from, label, score);
          floor = Math.max(floor, scores[last]);
        }
      }
    }
  }

  /** Puts a path among the states from `first` on, in place of a worse one to the same state, or else of the last. */
  #offer(first: number, from: number, label: number, score: number): void {
    const scores = this.#scores;
    const labels = this.#labels;
    const backs = this.#backs;
    let place = first;
    for (const last = first + this.#width - 1; place < last && scores[place] > -Infinity; place++)
      if (labels[place] === label && labels[backs[place]] === labels[from]) break;
    if (scores[place] >= score) return;
    for (; place > first && scores[place - 1] < score; place--) {
      scores[place] = scores[place - 1];
      labels[place] = labels[place - 1];
      backs[place] = backs[place - 1];
    }
    scores[place] = score;
    labels[place] = label;
    backs[place] = from;
  }

  /** Writes the labels of the best path that it finds to `path`, from `first` on. */
  decode(length: number, predict: Predict, path: Int32Array, first: number): void {
    this.#search(length, predict);
    for (
      let token = length - 1, state = length * this.#width;
      token >= 0;
      token--, state = this.#backs[state]
    )
      path[first + token] = this.#labels[state];
  }

  /** The `count` likeliest of all paths through the states that the beam kept, best first. */
  bestPaths(length: number, predict: Predict, count: number): RankedPath[] {
    this.#search(length, predict);
    const [scores, labels, backs, width] = [this.#scores, this.#labels, this.#backs, this.#width];
    const placeOf = (token: number, choice: number): number => (token + 1) * width + choice;
    const scoreChoices = (token: number, path: Int32Array): Float64Array => {
      const own = scores.subarray(placeOf(token, 0), placeOf(token, width));
      if (token + 1 === length) return own;
      const next = placeOf(token + 1, path[token + 1]);
      return own.map((score, choice) => {
        const state = placeOf(token, choice);
        if (score === -Infinity || labels[state] !== labels[backs[next]]) return -Infinity;
        return score + predict(token + 1, labels[backs[state]], labels[state])[labels[next]];
      });
    };
    return rankPaths(length, scoreChoices, count).map(({ path, regret }) => ({
      labels: path.map((choice, token) => labels[placeOf(token, choice)]),
      logProbability: scores[length * width] - regret,
    }));
  }
}

/** ln p(labels) for a sentence. */
export function pathLogProbability(labels: Int32Array, labelCount: number, predict: Predict): number {
  const labelAt = (token: number): number => (token < 0 ? labelCount : labels[token]);
  let sum = 0;
  for (let token = 0; token < labels.length; token++)
    sum += predict(token, labelAt(token - 2), labelAt(token - 1))[labels[token]];
  return sum;
}
