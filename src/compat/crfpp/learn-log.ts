import type { Progress } from "../../taggers/trainer.ts";

type Pass = Pick<Progress, "passes" | "objective"> & {
  tokenErrors?: number;
  sentenceErrors?: number;
  activeWeights?: number;
};

/** Turns the optimiser's reports into CRF++'s `iter=` lines. A figure that was not computed is left out. */
export class IterationLog {
  readonly #print: (line: string) => void;
  #count = 0;
  #last: Pass = {};

  constructor(print: (line: string) => void) {
    this.#print = print;
  }

  add(pass: Pass): void {
    const { passes, objective, tokenErrors, sentenceErrors, activeWeights } = pass;
    const previous = this.#last.objective;
    if (objective === undefined && tokenErrors === undefined) return;
    if (passes === this.#last.passes && objective === previous) return;
    const change = previous === undefined ? 1 : Math.abs(previous - (objective ?? 0)) / previous || 0;
    const figures = {
      iter: this.#count++,
      terr: tokenErrors?.toFixed(5),
      serr: sentenceErrors?.toFixed(5),
      act: activeWeights,
      obj: objective?.toFixed(5),
      diff: objective === undefined ? undefined : change.toFixed(5),
    };
    const known = Object.entries(figures).filter(([, value]) => value !== undefined);
    this.#print(known.map(([name, value]) => `${name}=${value}`).join(" "));
    this.#last = pass;
  }
}
