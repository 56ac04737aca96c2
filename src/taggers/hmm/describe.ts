import type { Table } from "../../table.ts";
import { rowNames } from "../counting/describe-word-tags.ts";
import { type HmmModel, sharesOf } from "./model.ts";
import { States } from "./states.ts";

/** A larger tagset gets a ranked list of transitions in place of the matrix. */
const MOST_MATRIX_LABELS = 64;

/** [state] → its label; the boundary's is one past the last. */
function labelsOfStates({ labels, wordTags, capitals, ownStateRows }: HmmModel): number[] {
  const own = ownStateRows.flatMap((row) => [
    ...wordTags.labels.subarray(wordTags.starts[row], wordTags.starts[row + 1]),
  ]);
  return [...labels.keys(), ...(capitals ? labels.keys() : []), ...own, labels.length];
}

/** The smoothed first-order transitions, summed over the states of each tag in proportion to their counts. */
function describeTransitions(model: HmmModel, top: number): Table {
  const { parents, states, backoffs } = model.transitions;
  const labelOf = labelsOfStates(model);
  const shares = sharesOf(model.transitions);
  const size = model.labels.length + 1;
  const priors = new Float64Array(size);
  const backedOff = new Float64Array(size);
  const seen = new Map<number, number>();
  for (const [gram, parent] of parents.entries()) {
    if (parent < 0) {
      priors[labelOf[gram]] += shares[gram];
      backedOff[labelOf[gram]] += shares[gram] * backoffs[gram];
    } else if (parent < labelOf.length) {
      const pair = labelOf[parent] * size + labelOf[states[gram]];
      seen.set(pair, (seen.get(pair) ?? 0) + shares[parent] * shares[gram]);
    }
  }
  const probability = (from: number, to: number): number =>
    ((seen.get(from * size + to) ?? 0) + backedOff[from] * priors[to]) / priors[from];
  const [froms, tos] = ["(start)", "(stop)"].map((boundary) => [...model.labels, boundary]);
  const title = "Transitions: P(next tag | tag)";
  if (model.labels.length <= MOST_MATRIX_LABELS) {
    const rows = froms.map((name, from) => [name, ...tos.map((_, to) => probability(from, to))]);
    return { title, columns: ["tag", ...tos], rows: [rows[size - 1], ...rows.slice(0, -1)] };
  }
  const commonest = [...seen].sort((first, second) => second[1] - first[1]).slice(0, top);
  const rows = commonest.map(([pair]) => {
    const [from, to] = [Math.floor(pair / size), pair % size];
    return [froms[from], tos[to], probability(from, to)];
  });
  return { title, columns: ["tag", "next tag", "probability"], rows };
}

function describeEmissions(model: HmmModel, top: number): Table {
  const { labels, wordTags, adapted, guess } = model;
  const { counts } = model.transitions;
  const totals = new Float64Array(labels.length + 1);
  for (const [state, label] of labelsOfStates(model).entries()) totals[label] += Math.floor(counts[state]);
  const names = adapted?.words ?? (guess === "row" ? rowNames(wordTags) : wordTags.words);
  const table = adapted ?? wordTags;
  const entries = names.flatMap((word, row) =>
    Array.from(table.labels.subarray(table.starts[row], table.starts[row + 1]), (label, index) => {
      const entry = table.starts[row] + index;
      const count = adapted
        ? adapted.emissions[entry] * counts[adapted.states[entry]]
        : wordTags.counts[entry];
      return { word, label, count };
    }),
  );
  const rows = entries
    .sort((first, second) => second.count - first.count)
    .slice(0, top)
    .map(({ word, label, count }) => [labels[label], word, count / Math.max(totals[label], count)]);
  return {
    title: "Emissions: P(word | tag), commonest first",
    columns: ["tag", "word", "probability"],
    rows,
  };
}

export function describeHmm(model: HmmModel, top: number): Table[] {
  const summary = [
    ["order", model.order],
    ["states", new States(model).boundary],
    ["words", model.wordTags.words.length],
    ["words with states of their own", model.ownStateRows.length],
    ["re-estimated words", model.adapted?.words.length ?? 0],
  ];
  return [
    { title: "Hidden Markov model", columns: ["property", "value"], rows: summary },
    describeTransitions(model, top),
    describeEmissions(model, top),
  ];
}
