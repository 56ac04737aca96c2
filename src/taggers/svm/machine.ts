/** A trained SVM's support vectors in memory, arranged for tagging. See assembly/taggers/svm/machine.ts. */

import { type Exports, structs } from "../../generated/svm.ts";
import { countNames } from "../../model/stored-parts.ts";
import type { Arena } from "../../runtime/arena.ts";
import type { Instance } from "../../runtime/loader.ts";
import { constantAttribute, type SupportVectors } from "./model.ts";

const ENTRY_WORDS = 5;
/** An attribute with fewer support vectors than this is quicker to look up through them. */
const LEAST_EXPANDED = 48;
/** Past either bound the remaining attributes stay listed, which is slower and gives the same scores. */
const MOST_EXPANDED = 4096;
const MOST_ROW_BYTES = 2 ** 27;
const MOST_SPARE_BYTES = 2 ** 24;

/** Writes each support vector's rows. Pairwise, a coefficient also counts against it in its opponent's line. */
function writeLines(arena: Arena, vectors: SupportVectors, lineCount: number, termCount: number): number {
  const { isPairwise, labels, rowSizes, targets, coefficients } = vectors;
  const lines = arena.allocate(4 * lineCount * termCount);
  let next = arena.allocate(8 * (ENTRY_WORDS + 1) * targets.length) / 4;
  const { integers } = arena;
  const floats = new Float32Array(integers.buffer);
  const writeRow = (cell: number, first: number, end: number, mirror = -1): void => {
    const row = next++;
    for (let index = first, block = -1; index < end; index++) {
      const target = mirror < 0 ? targets[index] : mirror;
      if (target >> 2 !== block) {
        block = target >> 2;
        integers[next] = 16 * block;
        next += ENTRY_WORDS;
      }
      floats[next - 4 + (target & 3)] = mirror < 0 ? coefficients[index] : -coefficients[index];
    }
    integers[row] = 4 * next;
    integers[lines / 4 + cell] = 4 * row;
  };
  for (let support = 0, first = 0; support < labels.length; first += rowSizes[support++]) {
    const end = first + rowSizes[support];
    writeRow(support * lineCount + (isPairwise ? labels[support] : 0), first, end);
    for (let index = first; isPairwise && index < end; index++)
      writeRow(support * lineCount + targets[index], index, index + 1, labels[support]);
  }
  return lines;
}

/** Gives the kernels' Machine, the slots in its padded vectors, and [attribute] → its number there. */
export function loadMachine(
  { arena, kernels }: Instance<Exports>,
  vectors: SupportVectors,
  labelCount: number,
): { pointer: number; width: number; numbers: Int32Array } {
  const { degree, isPairwise, history, names, slots, labels } = vectors;
  const width = 4 * Math.ceil(slots.length / 4);
  const constant = constantAttribute(history, labelCount);
  const counts = new Int32Array(constant + 1 + countNames(names));
  for (const slot of slots) for (const attribute of slot) if (attribute >= 0) counts[attribute]++;
  const attributes = [...counts.keys()];
  const common = attributes.filter((attribute) => counts[attribute] >= LEAST_EXPANDED);
  common.sort((first, second) => counts[second] - counts[first]);
  const ranked = common.concat(attributes.filter((attribute) => counts[attribute] < LEAST_EXPANDED));

  const supports = arena.allocate(4 * labels.length * width);
  const listed = arena.allocate(4 * labels.length * width);
  const lists = arena.allocate(4 * (counts.length + 2));
  const integers = arena.integers.fill(-1, supports / 4, listed / 4);
  const numbers = new Int32Array(counts.length);
  // Each list's address is first that of its end, and falls to its start as it is filled backwards.
  for (let rank = 0, end = listed; rank < ranked.length; rank++) {
    end += 4 * counts[ranked[rank]];
    numbers[ranked[rank]] = rank + 1;
    integers[lists / 4 + rank + 1] = integers[lists / 4 + rank + 2] = end;
  }
  for (const [index, slot] of slots.entries()) {
    for (let support = slot.length - 1; support >= 0; support--) {
      if (slot[support] < 0) continue;
      const number = numbers[slot[support]];
      integers[supports / 4 + support * width + index] = number;
      integers[lists / 4 + number] -= 4;
      integers[integers[lists / 4 + number] >>> 2] = 4 * support;
    }
  }

  const lineCount = isPairwise ? labelCount : 1;
  const scoreBytes = 64 * Math.ceil(labelCount / 16);
  const most = Math.min(common.length, Math.floor(MOST_EXPANDED / Math.sqrt(lineCount)));
  const termCount = labels.length + 1 + (degree === 1 ? most : (most * (most + 1)) / 2);
  const termBytes = 8 * (labels.length + width * width);
  const { pointer } = arena.struct(structs.Machine, {
    degree,
    labelCount,
    lineCount,
    scoreBytes,
    vectorBytes: 4 * width,
    supports,
    labels: arena.copy(Int32Array.from(labels)),
    lines: writeLines(arena, vectors, lineCount, termCount),
    pairsOffset: 4 * labels.length,
    lists,
    scores: arena.allocate(scoreBytes),
    hits: arena.allocate(4 * labels.length),
    heads: arena.allocate(4 * most),
    marks: arena.allocate(scoreBytes / 16),
    terms: arena.allocate(termBytes),
    denseRows: arena.allocate(termBytes),
    sparseRows: arena.allocate(termBytes),
    standings: arena.allocate(8 * labelCount),
    links: arena.allocate(8 * (labels.length + 1) * width),
  });

  for (let rank = 0, next = 0, room = 0, used = 0; rank < most && used < MOST_ROW_BYTES; rank++) {
    // Each line gains up to rank + 1 rows. A dense one is padded, and is first written in its longer sparse form.
    const bound = (rank + 1) * lineCount * (scoreBytes + 64) + scoreBytes;
    if (bound > room) {
      room = 2 * bound + Math.min(MOST_SPARE_BYTES, used);
      next = arena.allocate(room);
    }
    const size = kernels.expandAttribute(pointer, next) - next;
    [next, room, used] = [next + size, room - size, used + size];
  }
  return { pointer, width, numbers };
}
