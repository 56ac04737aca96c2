/** Builds the rows of the SVM's explicit feature space. See assembly/taggers/svm/expansion.ts. */

import { type Exports, structs } from "../../generated/svm-training.ts";
import type { Region } from "../../runtime/arena.ts";
import type { Instance } from "../../runtime/loader.ts";
import { KeyNumbering } from "../../words/key-table.ts";
import type { SvmExamples } from "./examples.ts";
import { featureCount } from "./model.ts";
import type { Columns } from "./solver.ts";

/** Writes the examples that share their attribute with another, group by group, and counts the groups. */
function groupExamples(
  slot: Int32Array,
  attributeCount: number,
  order: Int32Array,
  ends: Int32Array,
): number {
  const places = new Int32Array(attributeCount);
  for (let example = 0; example < slot.length; example++) places[slot[example]]++;
  let groupCount = 0;
  for (let attribute = 0, end = 0; attribute < attributeCount; attribute++) {
    const size = places[attribute];
    places[attribute] = size > 1 ? end : -1;
    if (size <= 1) continue;
    end += size;
    ends[groupCount++] = end;
  }
  for (let example = 0; example < slot.length; example++) {
    if (places[slot[example]] >= 0) order[places[slot[example]]++] = example;
  }
  return groupCount;
}

export function expandExamples(
  instance: Instance<Exports>,
  { slots, attributeCount }: SvmExamples,
  degree: number,
): Columns {
  const { arena, kernels } = instance;
  const count = slots[0].length;
  const perExample = (): Region<Int32Array> => arena.region(Int32Array, count + 1);
  const width = 4 * Math.ceil(featureCount(slots.length, degree) / 4);
  const rows = arena.region(Int32Array, count * width);
  const [order, groupEnds, columns, rowSizes, second] = Array.from({ length: 5 }, perExample);
  const latest = arena.region(Int32Array, attributeCount);
  const fingerprints = arena.allocate(8 * (count + 1));
  const expansion = arena.struct(structs.Expansion, {
    order,
    groupEnds,
    latest,
    candidates: perExample(),
    counts: perExample(),
    fingerprints,
    columns,
    rows,
    rowBytes: 4 * width,
    rowSizes,
  });
  const numbering = new KeyNumbering(instance, (count * width) >> 5);
  const columnWeights = arena.region(Float32Array, 1);

  for (const [first, slot] of slots.entries()) {
    const groupCount = groupExamples(slot, attributeCount, order.view, groupEnds.view);
    if (groupCount === 0) continue;
    expansion.set({ groupCount });
    for (const other of slots.slice(degree === 1 ? first : 0, first + 1)) {
      latest.view.fill(0);
      const found = kernels.findColumns(expansion.pointer, second.load(other));
      const known = numbering.size;
      numbering.lookUp(fingerprints, found, columns.pointer, 4, 0);
      kernels.appendColumns(expansion.pointer, known);
      const weights = columnWeights.reserve(numbering.size + 1).view;
      const numbers = columns.view;
      for (let index = 0; index < found; index++) weights[numbers[index]] += other === slot ? 1 : 2;
    }
  }

  const diagonal = slots.length ** degree;
  const own = arena.region(Float32Array, count);
  const [cells, sizes, weights, remainders] = [rows.view, rowSizes.view, columnWeights.view, own.view];
  for (let example = 0; example < count; example++) {
    let remainder = diagonal;
    const start = example * width;
    for (let cell = start; cell < start + sizes[example] / 4; cell++) remainder -= weights[cells[cell] >> 2];
    remainders[example] = remainder;
  }
  const rowStarts = arena.copy(new Int32Array(count).map((_, example) => 4 * width * example));
  const diagonals = arena.copy(new Float32Array(count).fill(diagonal));
  return { rows, rowStarts, rowSizes, columnWeights, own, diagonals };
}
