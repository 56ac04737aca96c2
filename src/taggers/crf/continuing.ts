/** Training that carries on from a model: it keeps all that model's weights, and starts from their values. */
import { StringInterner } from "../../corpus/interner.ts";
import { spellNames, wholeNames } from "../../features/names.ts";
import { rowStartsOf } from "../../lattice/weight-layout.ts";
import type { Inheritance, NamedPlan } from "./fit-weights.ts";

/** [attribute] → the one of `oldNames` with its name, or -1. Those that `names` lacks are added to it. */
function matchNames(names: StringInterner, oldNames: string[]): Int32Array {
  const ids = oldNames.map((name) => names.add(name));
  const oldIds = new Int32Array(names.strings.length).fill(-1);
  for (const [old, id] of ids.entries()) oldIds[id] = old;
  return oldIds;
}

/** The union of a corpus's weights and an earlier model's. The earlier model's own attributes come last. */
export function extendWith(plan: NamedPlan, { weights: old, labelIds }: Inheritance): NamedPlan {
  const { lists, pairs, labelCount } = plan.examples;
  const names = new StringInterner(spellNames(plan.namesOf(new Uint8Array(lists.attributeCount).fill(1))));
  const transitionNames = new StringInterner(spellNames(plan.transitionNames));
  const oldRows = matchNames(names, spellNames(old.names));
  const oldMatrices = matchNames(transitionNames, spellNames(old.transitionNames));
  const oldStarts = rowStartsOf(old);

  const rowSizes = new Uint16Array(oldRows.length);
  const labels = new Uint16Array(plan.shape.labels.length + old.labels.length);
  const start = new Float32Array(labels.length + oldMatrices.length * labelCount ** 2);
  /** [label] → its value in the row under way, or NaN if it has no weight there. */
  const row = new Float32Array(labelCount).fill(Number.NaN);
  let next = 0;
  for (let attribute = 0, weight = 0; attribute < oldRows.length; attribute++) {
    const first = next;
    const add = (label: number, value: number): void => {
      if (Number.isNaN(row[label])) labels[next++] = label;
      row[label] = value;
    };
    for (const end = weight + (plan.shape.rowSizes[attribute] ?? 0); weight < end; weight++)
      add(plan.shape.labels[weight], 0);
    const oldRow = oldRows[attribute];
    if (oldRow >= 0) {
      for (let at = oldStarts[oldRow]; at < oldStarts[oldRow + 1]; at++)
        add(labelIds[old.labels[at]], old.values[at]);
      if (next - first > 1) labels.subarray(first, next).sort();
    }
    for (let at = first; at < next; at++) {
      start[at] = row[labels[at]];
      row[labels[at]] = Number.NaN;
    }
    rowSizes[attribute] = next - first;
  }

  for (const [matrix, oldMatrix] of oldMatrices.entries()) {
    if (oldMatrix < 0) continue;
    let at = old.labels.length + oldMatrix * labelIds.length ** 2;
    for (const from of labelIds) {
      for (const to of labelIds)
        start[next + (matrix * labelCount + from) * labelCount + to] = old.values[at++];
    }
  }
  return {
    examples: {
      ...plan.examples,
      lists: { ...lists, attributeCount: oldRows.length },
      pairs: { ...pairs, attributeCount: oldMatrices.length },
    },
    shape: { rowSizes, labels: labels.subarray(0, next) },
    start: start.subarray(0, next + oldMatrices.length * labelCount ** 2),
    namesOf: (kept) => wholeNames(names.strings.filter((_, attribute) => kept[attribute])),
    transitionNames: wholeNames(transitionNames.strings),
  };
}
