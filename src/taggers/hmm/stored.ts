import { areIndexes, areWithin, haveLength } from "../../model/bounds.ts";
import { amount, flag, integer, list, oneOf, optional, record, texts } from "../../model/form.ts";
import { morphology } from "../../model/stored-language.ts";
import {
  areLabelRows,
  fitsLabels,
  floats,
  integers,
  modelFields,
  shorts,
  wordTags,
} from "../../model/stored-parts.ts";
import type { AdaptedWords, HmmModel, Transitions } from "./model.ts";
import { States } from "./states.ts";

/** Below anything that training gives, and far enough from 0 to divide by in single precision. */
const LEAST = 1e-16;

const transitions = record<Transitions>(
  {
    parents: ["parents", integers],
    states: ["states", shorts],
    counts: ["counts", floats],
    backoffs: ["backoffs", floats],
  },
  ({ parents, states, counts, backoffs }) =>
    haveLength(parents.length, states, counts, backoffs) &&
    areWithin(counts, 0, 2 ** 32) &&
    areWithin(backoffs, LEAST, 1),
);

const adapted = record<AdaptedWords>(
  {
    words: ["words", texts],
    starts: ["starts", integers],
    states: ["states", shorts],
    labels: ["labels", shorts],
    emissions: ["emissions", floats],
  },
  ({ states, labels, emissions }) =>
    haveLength(labels.length, states, emissions) && areWithin(emissions, LEAST, 1),
);

/** Whether each state's unigram comes first, in order, and every other n-gram is a bigram or trigram after its parent. */
function isTrie({ parents, states, counts }: Transitions, stateCount: number): boolean {
  for (let gram = 0; gram < stateCount; gram++)
    if (parents[gram] !== -1 || states[gram] !== gram || counts[gram] < LEAST) return false;
  for (let gram = stateCount; gram < parents.length; gram++) {
    const parent = parents[gram];
    if (parent < 0 || parent >= gram || parents[parent] >= stateCount || states[gram] >= stateCount)
      return false;
  }
  return true;
}

function isConsistent(model: HmmModel): boolean {
  const { labels, wordTags: table, ownStateRows, adapted: own } = model;
  if (!fitsLabels(table, labels) || !areIndexes(ownStateRows, table.words.length)) return false;
  const { boundary } = new States(model);
  return (
    (model.leastShare ?? 0) <= 1 &&
    isTrie(model.transitions, boundary + 1) &&
    (!own || (areLabelRows(own, own.words.length, labels.length) && areIndexes(own.states, boundary)))
  );
}

export const storedHmm = record<HmmModel>(
  {
    ...modelFields("hmm"),
    order: ["order", integer(1, 2)],
    wordTags: ["wordTags", wordTags],
    guess: ["guess", oneOf("affixes", "suffixes", "row")],
    leastShare: ["leastShare", optional(amount)],
    capitals: ["capitals", flag],
    ownStateRows: ["ownStateRows", list(integer())],
    transitions: ["transitions", transitions],
    adapted: ["adapted", optional(adapted)],
    morphology: ["morphology", optional(morphology)],
  },
  isConsistent,
);
