/** The states that words can take. See assembly/taggers/hmm/emissions.ts. */
import { structs } from "../../generated/tagging.ts";
import { Analyzer } from "../../morphology/analyzer.ts";
import type { Morphology } from "../../morphology/pack.ts";
import { KeyTable } from "../../words/key-table.ts";
import type { WordStore } from "../../words/store.ts";
import { TextList } from "../../words/text-list.ts";
import { indexWords } from "../../words/word-index.ts";
import { packCandidates } from "./lattice.ts";
import type { AdaptedWords, HmmModel } from "./model.ts";
import { States } from "./states.ts";

/** In the order of the kernel's Guess. */
const GUESSES = ["row", "suffixes", "affixes"];

/** A table from the words whose candidates were fixed in training to their lists. */
function tabulateAdapted(words: WordStore, adapted: AdaptedWords): KeyTable {
  const { starts, states, labels, emissions } = adapted;
  const lists = adapted.words.map((_, row) =>
    Array.from(states.subarray(starts[row], starts[row + 1]), (state, index) => ({
      state,
      label: labels[starts[row] + index],
      emission: emissions[starts[row] + index],
    })),
  );
  const addresses = packCandidates(lists, words.arena.region(Int32Array));
  return KeyTable.of(words, new TextList(words.arena).load(adapted.words), addresses);
}

/** Makes the function from a word to the labels of its analyses, a unit for each. */
function analysisOf(morphology: Morphology, labels: string[]): (word: string) => string {
  const analyzer = new Analyzer(morphology);
  return (word) => {
    const analysed = analyzer.tagsOf(word).map((tag) => labels.indexOf(tag));
    return String.fromCharCode(...analysed.filter((label) => label >= 0));
  };
}

/** The kernels' Emissions for a model. */
export function loadEmissions(words: WordStore, model: HmmModel): number {
  const { arena } = words;
  const { wordTags, labels, guess, transitions, adapted, morphology } = model;
  const index = indexWords(words, wordTags, labels.length);
  const states = new States(model);
  return arena.struct(structs.Emissions, {
    tags: index,
    guesser: index.guesser(guess === "suffixes"),
    guess: GUESSES.indexOf(guess),
    leastShare: model.leastShare,
    field: words.addField(),
    stateCounts: arena.copy(transitions.counts.subarray(0, states.boundary)),
    ownStates: arena.copy(states.own),
    capitalOffset: model.capitals ? labels.length : 0,
    adapted: adapted ? tabulateAdapted(words, adapted) : new KeyTable(words, 0),
    analysis: morphology && words.addTransform(analysisOf(morphology, labels)),
    weights: arena.allocate(16 * labels.length),
    restricted: arena.struct(structs.Heap),
  }).pointer;
}
