import type { Progress } from "../../taggers/fitting/trainer.ts";

type Pass = Partial<Progress>;

/** What CRF++ prints as it trains. */
export class LearnLog {
  readonly #print: (line: string) => void;
  #count = 0;
  #started = performance.now();
  #last: Pass = {};

  constructor(print: (line: string) => void) {
    this.#print = print;
  }

  #printDone(): void {
    this.#print(`Done!${((performance.now() - this.#started) / 1000).toFixed(2)} s\n`);
    this.#started = performance.now();
  }

  open(version: string, sentences: number, settings: Record<string, string | number>): void {
    const hundreds = Array.from({ length: sentences / 100 }, (_, index) => `${100 * (index + 1)}.. `);
    this.#print(`tagloom ${version}: crf_learn\n\nreading training data: ${hundreds.join("")}`);
    this.#printDone();
    for (const [name, value] of Object.entries({ "Number of sentences": sentences, ...settings }))
      this.#print(`${`${name}:`.padEnd(21)}${value}`);
  }

  /** An `iter=` line, without the figures that were not computed. */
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
    this.#print("");
    this.#printDone();
  }
}
