/**
 * AdaGrad on the softmax-margin loss (Gimpel and Smith, 2010): -log p(a right choice), where
 * p(choice) ∝ exp(its score, plus a margin if it is wrong).
 */
import type { Choices } from "./choices.ts";

const RATE = 0.1;
const MARGIN = 1.5;
/** What each weight's sum of squared gradients starts from, so that a faint first gradient takes a short step. */
const FIRST_SQUARE = 0.1;
/** Smaller gradients are skipped, which saves most of the work and leaves most weights at 0. */
const LEAST_GRADIENT = 0.01;
/** The largest weight is stored as this. Finer steps gain nothing, and compress less well. */
const STEPS = 63;

export class Learner {
  readonly #weights: Float32Array;
  readonly #squares: Float32Array;
  readonly #odds: number[] = [];

  constructor(weightCount: number) {
    this.#weights = new Float32Array(weightCount);
    this.#squares = new Float32Array(weightCount).fill(FIRST_SQUARE);
  }

  /** There is nothing to learn if no choice is right. */
  learn(choices: Choices, isRight: (choice: number) => boolean): void {
    const { count, slots, ends } = choices;
    const weights = this.#weights;
    const squares = this.#squares;
    const odds = this.#odds;
    let highest = Number.NEGATIVE_INFINITY;
    for (let choice = 0; choice < count; choice++) {
      odds[choice] = choices.score(choice, weights) + (isRight(choice) ? 0 : MARGIN);
      highest = Math.max(highest, odds[choice]);
    }
    let total = 0;
    let right = 0;
    for (let choice = 0; choice < count; choice++) {
      odds[choice] = Math.exp(odds[choice] - highest);
      total += odds[choice];
      if (isRight(choice)) right += odds[choice];
    }
    if (right === 0) return;
    for (let choice = 0; choice < count; choice++) {
      const gradient = (isRight(choice) ? odds[choice] / right : 0) - odds[choice] / total;
      if (Math.abs(gradient) < LEAST_GRADIENT) continue;
      for (let at = choice > 0 ? ends[choice - 1] : 0; at < ends[choice]; at++) {
        const slot = slots[at];
        squares[slot] += gradient * gradient;
        weights[slot] += (RATE * gradient) / Math.sqrt(squares[slot]);
      }
    }
  }

  /** The weights as signed bytes. Only their ratios matter. */
  bytes(): Uint8Array {
    const largest = this.#weights.reduce((most, weight) => Math.max(most, Math.abs(weight)), RATE);
    return new Uint8Array(this.#weights.map((weight) => Math.round((STEPS * weight) / largest)));
  }
}
