import type { HmmLattice } from "../../wasm/hmm-lattice.ts";
import { rowFinder, rowTotal } from "../word-tags.ts";
import { Guesser, T } from "./guesser.ts";
import type { HmmModel } from "./model.ts";
import { States } from "./states.ts";

/** Finds the states that a word can take, each with P(word | state) = count(word, state) / count(state). */
export class Emissions {
  readonly #model: HmmModel;
  readonly #lattice: HmmLattice;
  readonly #states: States;
  readonly #rowOf: (word: string) => number;
  #guesser: Guesser | undefined;

  constructor(model: HmmModel, lattice: HmmLattice) {
    this.#model = model;
    this.#lattice = lattice;
    this.#states = new States(model);
    this.#rowOf = rowFinder(model.wordTags);
  }

  #guess(word: string): Float64Array {
    const { wordTags, labels, guess } = this.#model;
    this.#guesser ??= new Guesser(wordTags, labels.length, this.#rowOf, guess !== "affixes");
    return this.#guesser.guess(word);
  }

  #add(list: number, state: number, label: number, count: number): void {
    this.#lattice.addCandidate(list, state, label, count / this.#model.transitions.counts[state]);
  }

  /** Makes the list of a word's candidates. */
  listOf(word: string): number {
    const { wordTags, guess } = this.#model;
    const { starts, labels, counts } = wordTags;
    const row = this.#rowOf(word);
    const isKnown = row < wordTags.words.length;
    const list = this.#lattice.addList();
    const own = this.#states.own.get(row);
    const offset = isKnown || guess !== "row" ? this.#states.offsetOf(word) : 0;
    const isGuessed = isKnown
      ? guess === "affixes" && own === undefined && rowTotal(wordTags, row) <= T.known
      : guess !== "row";
    if (!isGuessed) {
      for (let entry = starts[row]; entry < starts[row + 1]; entry++) {
        const state = own === undefined ? offset + labels[entry] : own + entry - starts[row];
        this.#add(list, state, labels[entry], counts[entry]);
      }
      return list;
    }
    const weights = this.#guess(word);
    if (isKnown) {
      for (let entry = starts[row]; entry < starts[row + 1]; entry++)
        weights[labels[entry]] += counts[entry] / T.kappa;
    }
    let least = 0;
    for (let label = 0; label < weights.length; label++) least = Math.max(least, weights[label]);
    least *= T.cut;
    for (let label = 0; label < weights.length; label++) {
      if (weights[label] >= least) this.#add(list, offset + label, label, weights[label] * T.kappa);
    }
    return list;
  }

  /** Makes a list of the allowed candidates of `list`. If there are none, the allowed labels are guessed at. */
  restrict(list: number, word: string, allowed: Int32Array): number {
    const kept = this.#lattice.candidatesOf(list).filter(({ label }) => allowed.includes(label));
    const restricted = this.#lattice.addList();
    for (const { state, label, emission } of kept)
      this.#lattice.addCandidate(restricted, state, label, emission);
    if (kept.length === 0) {
      const weights = this.#guess(word);
      const offset = this.#states.offsetOf(word);
      for (const label of allowed)
        this.#add(restricted, offset + label, label, Math.max(weights[label], 1e-9));
    }
    return restricted;
  }
}
