/** Estimates an HMM from tagged text, by counting. */
import { type Corpus, UNLABELLED } from "../../corpus/corpus.ts";
import { rowTotal, type WordTags } from "../../words/word-tags.ts";
import { countWordTags } from "../counting/count-word-tags.ts";
import { wordMappingOf } from "../counting/pseudo-words.ts";
import type { Trained, TrainingContext } from "../fitting/trainer.ts";
import type { HmmModel } from "./model.ts";
import type { HmmOptions } from "./options.ts";
import { type StateLayout, States } from "./states.ts";
import { countTransitions, smoothByDeletedInterpolation, smoothByWittenBell } from "./transitions.ts";

/** Bounds the transition maps, which grow with the number of states. */
const MOST_WORD_STATES = 4096;
/** A rarer word has too few neighbours to estimate its own transitions from. */
const LEAST_OWN_STATE_COUNT = 60;

function frequentRows(wordTags: WordTags, most: number): number[] {
  const totals = wordTags.words.map((_, row) => rowTotal(wordTags, row));
  let stateCount = 0;
  return [...totals.keys()]
    .filter((row) => totals[row] >= LEAST_OWN_STATE_COUNT)
    .sort((first, second) => totals[second] - totals[first])
    .slice(0, most)
    .filter((row) => {
      stateCount += wordTags.starts[row + 1] - wordTags.starts[row];
      return stateCount <= MOST_WORD_STATES;
    });
}

/** [token] → state, or -1 if it is unlabelled. */
function statesOfTokens(
  { wordTags }: StateLayout,
  states: States,
  rows: Int32Array,
  labels: Int32Array,
): Int32Array {
  const offsets = new Int32Array(wordTags.starts.length);
  for (let row = 0; row < wordTags.words.length; row++) offsets[row] = states.offsetOf(wordTags.words[row]);
  const ownStates = states.own;
  const found = new Int32Array(rows.length).fill(-1);
  for (let token = 0; token < rows.length; token++) {
    const label = labels[token];
    if (label === UNLABELLED) continue;
    const row = rows[token];
    let entry = wordTags.starts[row];
    while (ownStates[row] > 0 && wordTags.labels[entry] !== label) entry++;
    found[token] = ownStates[row] > 0 ? ownStates[row] + entry - wordTags.starts[row] : offsets[row] + label;
  }
  return found;
}

export function estimateHmm(
  corpus: Corpus,
  options: HmmOptions,
  context: TrainingContext,
): Trained<HmmModel> {
  const { order, smoothing, wordStates } = options;
  const mapping = wordMappingOf(options, context);
  const { wordTags, rows } = countWordTags(corpus, mapping);
  const layout: StateLayout = {
    labels: corpus.labelNames,
    wordTags,
    capitals: !options.ignoreCapitals,
    ownStateRows: frequentRows(wordTags, wordStates),
  };
  const states = new States(layout);
  const sequence = statesOfTokens(layout, states, rows, corpus.labels);
  const transitions = countTransitions(sequence, corpus.sentenceStarts, states.boundary, order);
  const guess = mapping ? "row" : options.guess;
  const model: HmmModel = {
    kind: "hmm",
    columnCount: 1,
    order,
    guess,
    leastShare: options.leastShare,
    ...layout,
    transitions,
    morphology: context.language?.morphology,
  };
  if (smoothing === "witten-bell") {
    smoothByWittenBell(transitions);
    return { model };
  }
  const weights = smoothByDeletedInterpolation(transitions, order);
  return {
    model,
    figures: Object.fromEntries(weights.map((weight, index) => [`lambda${index + 1}`, weight])),
  };
}
