import type { Progress } from "../../taggers/trainer.ts";

type Pass = Partial<Progress>;

/** Turns the optimiser's reports into CRF++'s `iter=` lines. A figure that was not computed is left out. */
export class IterationLog {
  readonly #print: (line: string) => void;
  #count = 0;
  #last: Pass = {};

  constructor(print: (line: string) => void) {
    this.#print = print;
  }

  add(pass: Pass): void {
    const { objective, tokenErrors, sentenceErrors, activeWeights } = pass;
    const previous = this.#last.objective;
    if (objective === undefined) return;
    const change = previous === undefined ? 1 : Math.abs(previous - objective) / previous || 0;
    const figures = {
      iter: this.#count++,
      terr: tokenErrors?.toFixed(5),
      serr: sentenceErrors?.toFixed(5),
      act: activeWeights,
      obj: objective.toFixed(5),
      diff: change.toFixed(5),
    };
    const known = Object.entries(figures).filter(([, value]) => value !== undefined);
    this.#print(known.map(([name, value]) => `${name}=${value}`).join(" "));
    this.#last = pass;
  }

  /** Steps may be measured on a pruned lattice, so the last line is that step's again with its exact objective. */
  finish(objective: number): void {
    if (objective !== this.#last.objective) this.add({ ...this.#last, objective });
  }
}
