/** The weights of earlier labels, arranged for marginals. See assembly/taggers/maxent/marginals.ts. */
import { structs } from "../../generated/maxent.ts";
import type { Arena } from "../../runtime/arena.ts";
import { historyOf, type MaxentModel } from "./model.ts";

const { LabelState, Transition, Trigram } = structs;

/** The kernel subtracts factors from 1, so the product of two must not vanish beside that. Nor may it overflow. */
function factorOf(weight: number): number {
  return Math.exp(Math.max(-15, Math.min(weight, 100)));
}

/** [b] → each c of a transition, with its number. These are numbered in order of b. */
function numberTransitions({ labels: { length: labelCount }, history }: MaxentModel): Map<number, number>[] {
  const transitions = Array.from({ length: labelCount + 1 }, () => new Map<number, number>());
  transitions[labelCount].set(labelCount, 0);
  for (let row = 0, entry = 0; row < history.keys.length; row++) {
    const [last, beforeLast] = historyOf(labelCount, history.keys[row]);
    if (beforeLast >= 0) transitions[beforeLast].set(last, 0);
    for (const end = entry + history.rowSizes[row]; entry < end; entry++)
      transitions[last].set(history.labels[entry], 0);
  }
  let count = 0;
  for (const own of transitions) for (const label of own.keys()) own.set(label, count++);
  return transitions;
}

/** Gives the kernel's ForwardPass, for rows of scores that take `rowBytes`. */
export function loadForwardPass(arena: Arena, model: MaxentModel, rowBytes: number): number {
  const { keys, rowSizes, labels, values } = model.history;
  const labelCount = model.labels.length;
  const numbers = numberTransitions(model);
  const transitionCount = numbers.reduce((sum, { size }) => sum + size, 0);
  const states = arena.allocate((labelCount + 1) * LabelState.size);
  const transitions = arena.allocate(transitionCount * Transition.size);
  let trigram = arena.allocate(values.length * Trigram.size);
  const { integers } = arena;
  const doubles = new Float64Array(integers.buffer);
  const transitionAt = (from: number, to: number): number =>
    transitions + Transition.size * (numbers[from].get(to) as number);

  for (let from = 0, transition = transitions; from <= labelCount; from++) {
    const state = states + from * LabelState.size;
    integers[(state + LabelState.fields.first[0]) / 4] = transition;
    for (const to of numbers[from].keys()) {
      integers[(transition + Transition.fields.to[0]) / 4] = states + to * LabelState.size;
      doubles[(transition + Transition.fields.factor[0]) / 8] = 1;
      transition += Transition.size;
    }
    integers[(state + LabelState.fields.end[0]) / 4] = transition;
  }
  for (let row = 0, entry = 0; row < keys.length; row++) {
    const [last, beforeLast] = historyOf(labelCount, keys[row]);
    const end = entry + rowSizes[row];
    if (beforeLast < 0) {
      for (; entry < end; entry++)
        doubles[(transitionAt(last, labels[entry]) + Transition.fields.factor[0]) / 8] = factorOf(
          values[entry],
        );
      continue;
    }
    integers[(transitionAt(beforeLast, last) + Transition.fields.first[0]) / 4] = trigram;
    for (; entry < end; entry++, trigram += Trigram.size) {
      integers[(trigram + Trigram.fields.transition[0]) / 4] = transitionAt(last, labels[entry]);
      doubles[(trigram + Trigram.fields.excess[0]) / 8] = factorOf(values[entry]) - 1;
    }
    integers[(transitionAt(beforeLast, last) + Transition.fields.end[0]) / 4] = trigram;
  }
  return arena.struct(structs.ForwardPass, {
    labelCount,
    rowBytes,
    states,
    opening: transitionAt(labelCount, labelCount),
    pairs: arena.allocate(16 * transitionCount),
  }).pointer;
}
