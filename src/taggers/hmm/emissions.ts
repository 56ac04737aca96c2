import { StringInterner } from "../../corpus/interner.ts";
import { Analyzer } from "../../morphology/analyzer.ts";
import { HmmGuesser } from "../../words/guesser.ts";
import { rowFinder, rowTotal } from "../../words/word-tags.ts";
import type { HmmLattice } from "./lattice.ts";
import type { HmmModel } from "./model.ts";
import { States } from "./states.ts";

/** A word seen at most this often may have tags that training missed, so its spelling is consulted too. */
const DOUBTFUL_COUNT = 6;
/** The guess counts for this many occurrences of the word. */
const GUESS_WEIGHT = 0.8;
/** A guessed tag is a candidate if it is at least this likely beside the likeliest. */
const LEAST_RATIO = 0.005;
/** Decoding time grows with the cube of the candidates, so these bound it for very large tagsets. */
const MOST_GUESSED_TAGS = 16;
const MOST_SEEN_TAGS = 64;

/** Finds the states that a word can take, each with P(word | state) = count(word, state) / count(state). */
export class Emissions {
  readonly #model: HmmModel;
  readonly #lattice: HmmLattice;
  readonly #states: States;
  readonly #rowOf: (word: string) => number;
  readonly #adaptedWords: StringInterner;
  /** [label] → the count, real or guessed, of the word in hand. */
  readonly #weights: Float64Array;
  readonly #analyzer: Analyzer | undefined;
  #guesser: HmmGuesser | undefined;

  constructor(model: HmmModel, lattice: HmmLattice) {
    this.#model = model;
    this.#lattice = lattice;
    this.#states = new States(model);
    this.#rowOf = rowFinder(model.wordTags);
    this.#adaptedWords = new StringInterner(model.adapted?.words);
    this.#analyzer = model.morphology && new Analyzer(model.morphology);
    this.#weights = new Float64Array(model.labels.length);
  }

  #guess(word: string): Float64Array {
    const { wordTags, labels, guess } = this.#model;
    this.#guesser ??= new HmmGuesser(wordTags, labels.length, guess === "suffixes", this.#lattice.instance);
    this.#guesser.guess(word, this.#weights);
    return this.#weights;
  }

  #add(list: number, state: number, label: number, count: number): void {
    this.#lattice.addCandidate(list, state, label, count / this.#model.transitions.counts[state]);
  }

  #listOfWeights(offset: number): number {
    const weights = this.#weights;
    let most = 0;
    for (let label = 0; label < weights.length; label++) if (weights[label] > most) most = weights[label];
    const chosen: number[] = [];
    for (let label = 0; label < weights.length; label++) {
      if (weights[label] >= most * LEAST_RATIO) chosen.push(label);
    }
    if (chosen.length > MOST_GUESSED_TAGS)
      chosen.sort((first, second) => weights[second] - weights[first]).length = MOST_GUESSED_TAGS;
    const list = this.#lattice.addList();
    for (const label of chosen) this.#add(list, offset + label, label, weights[label] * GUESS_WEIGHT);
    return list;
  }

  /** Makes the list of a word's candidates. */
  listOf(word: string): number {
    const { wordTags, guess, adapted } = this.#model;
    const adaptedRow = adapted ? this.#adaptedWords.find(word) : -1;
    if (adapted && adaptedRow >= 0) {
      const list = this.#lattice.addList();
      for (let entry = adapted.starts[adaptedRow]; entry < adapted.starts[adaptedRow + 1]; entry++)
        this.#lattice.addCandidate(
          list,
          adapted.states[entry],
          adapted.labels[entry],
          adapted.emissions[entry],
        );
      return list;
    }
    const { starts, labels, counts } = wordTags;
    const row = this.#rowOf(word);
    const isKnown = row < wordTags.words.length;
    if (!isKnown && this.#analyzer) {
      const analysed = this.#analyzer
        .tagsOf(word)
        .map((tag) => this.#model.labels.indexOf(tag))
        .filter((label) => label >= 0);
      if (analysed.length > 0) return this.#listAmong(word, analysed);
    }
    const offset = isKnown || guess !== "row" ? this.#states.offsetOf(word) : 0;
    if (isKnown ? guess === "affixes" && rowTotal(wordTags, row) <= DOUBTFUL_COUNT : guess !== "row") {
      const weights = this.#guess(word);
      for (let entry = starts[row]; isKnown && entry < starts[row + 1]; entry++)
        weights[labels[entry]] += counts[entry] / GUESS_WEIGHT;
      return this.#listOfWeights(offset);
    }
    const own = this.#states.own.get(row);
    const list = this.#lattice.addList();
    for (let entry = starts[row]; entry < Math.min(starts[row + 1], starts[row] + MOST_SEEN_TAGS); entry++) {
      const state = own === undefined ? offset + labels[entry] : own + entry - starts[row];
      this.#add(list, state, labels[entry], counts[entry]);
    }
    return list;
  }

  /** Makes a list of the allowed candidates of `list`. If there are none, the allowed labels are guessed at. */
  restrict(list: number, word: string, allowed: Int32Array): number {
    const kept = this.#lattice.candidatesOf(list).filter(({ label }) => allowed.includes(label));
    if (kept.length === 0) return this.#listAmong(word, allowed);
    const restricted = this.#lattice.addList();
    for (const { state, label, emission } of kept)
      this.#lattice.addCandidate(restricted, state, label, emission);
    return restricted;
  }

  #listAmong(word: string, allowed: Iterable<number>): number {
    const guessed = this.#guess(word).slice();
    this.#weights.fill(0);
    for (const label of allowed) this.#weights[label] = Math.max(guessed[label], 1e-9);
    return this.#listOfWeights(this.#states.offsetOf(word));
  }
}
