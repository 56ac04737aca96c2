/** A trained SVM's support vectors in memory, arranged for tagging. See assembly/taggers/svm/machine.ts. */

import { type Exports, structs } from "../../generated/svm.ts";
import { countNames } from "../../model/stored-parts.ts";
import { Random } from "../../random.ts";
import type { Arena } from "../../runtime/arena.ts";
import type { Instance } from "../../runtime/loader.ts";
import { constantAttribute, type SupportVectors } from "./model.ts";

const ENTRY_WORDS = 5;
/** An attribute with fewer support vectors than this is quicker to look up through them. */
const LEAST_EXPANDED = 96;
/** Past either bound the remaining attributes stay listed, which is slower and gives the same scores. */
const MOST_EXPANDED = 4096;
const MOST_ROW_BYTES = 2 ** 27;
const MOST_SPARE_BYTES = 2 ** 24;

/** Writes each support vector's rows. Pairwise, a coefficient also counts against it in its opponent's line. */
function writeLines(arena: Arena, vectors: SupportVectors, lineCount: number, lineLength: number): number {
  const { isPairwise, labels, rowSizes, targets, coefficients } = vectors;
  const lines = arena.allocate(4 * lineCount * lineLength);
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
    writeRow((isPairwise ? labels[support] * lineLength : 0) + support, first, end);
    for (let index = first; isPairwise && index < end; index++)
      writeRow(targets[index] * lineLength + support, index, index + 1, labels[support]);
  }
  return lines;
}

interface Numbering {
  /** [attribute] → its number in the kernel, from 1, and [number - 1] → the first attribute that has it. */
  numbers: Int32Array;
  ranked: number[];
  /** How many of the numbers are worth expanding. */
  commonCount: number;
  /** [attribute] → how many support vectors have it. */
  counts: Int32Array;
}

function numberAttributes({ slots, labels }: SupportVectors, attributeCount: number): Numbering {
  // A sum of 53-bit random numbers, one for each support vector, stands for a set of them.
  const random = new Random(1);
  const marks = new Float64Array(labels.length).map(() => random.next() + random.next() / 2 ** 32);
  const sums = new Float64Array(attributeCount);
  const counts = new Int32Array(attributeCount);
  for (const slot of slots) {
    for (let support = 0; support < slot.length; support++) {
      if (slot[support] < 0) continue;
      counts[slot[support]]++;
      sums[slot[support]] += marks[support];
    }
  }
  const attributes = [...counts.keys()];
  const common = attributes.filter((attribute) => counts[attribute] >= LEAST_EXPANDED);
  common.sort((first, second) => counts[second] - counts[first]);
  const numbers = new Int32Array(attributeCount);
  const numberOfSum = new Map<number, number>();
  const ranked: number[] = [];
  for (const attribute of common) {
    numbers[attribute] = numberOfSum.get(sums[attribute]) ?? ranked.push(attribute);
    numberOfSum.set(sums[attribute], numbers[attribute]);
  }
  for (const attribute of attributes) numbers[attribute] ||= ranked.push(attribute);
  return { numbers, ranked, commonCount: numberOfSum.size, counts };
}

/** Writes the support vectors, `width` slots each, and each number's list of them. */
function writeSupports(
  arena: Arena,
  { slots, labels }: SupportVectors,
  { numbers, ranked, counts }: Numbering,
  width: number,
): { supports: number; lists: number } {
  const supports = arena.allocate(4 * labels.length * width);
  const listed = arena.allocate(4 * labels.length * width);
  const lists = arena.allocate(4 * (ranked.length + 2));
  const integers = arena.integers.fill(-1, supports / 4, listed / 4);
  // Each list's address is first that of its end, and falls to its start as it is filled backwards.
  for (let rank = 0, end = listed; rank < ranked.length; rank++) {
    end += 4 * counts[ranked[rank]];
    integers[lists / 4 + rank + 1] = integers[lists / 4 + rank + 2] = end;
  }
  for (const [index, slot] of slots.entries()) {
    for (let support = slot.length - 1; support >= 0; support--) {
      if (slot[support] < 0) continue;
      const number = numbers[slot[support]];
      integers[supports / 4 + support * width + index] = number;
      if (ranked[number - 1] !== slot[support]) continue;
      integers[lists / 4 + number] -= 4;
      integers[integers[lists / 4 + number] >>> 2] = 4 * support;
    }
  }
  return { supports, lists };
}

/** Gives the kernels' Machine, the slots in its padded vectors, and [attribute] → its number there. */
export function loadMachine(
  { arena, kernels }: Instance<Exports>,
  vectors: SupportVectors,
  labelCount: number,
): { pointer: number; width: number; numbers: Int32Array } {
  const { degree, isPairwise, history, names, slots, labels } = vectors;
  const width = 4 * Math.ceil(slots.length / 4);
  const numbering = numberAttributes(vectors, constantAttribute(history, labelCount) + 1 + countNames(names));
  const lineCount = isPairwise ? labelCount : 1;
  const scoreBytes = 64 * Math.ceil(labelCount / 16);
  const most = Math.min(numbering.commonCount, Math.floor(MOST_EXPANDED / Math.sqrt(lineCount)));
  const lineLength = labels.length + 1 + (degree === 1 ? most : (most * (most + 1)) / 2);
  const termBytes = 8 * (labels.length + width * width);
  const { pointer } = arena.struct(structs.Machine, {
    degree,
    labelCount,
    lineCount,
    scoreBytes,
    vectorBytes: 4 * width,
    ...writeSupports(arena, vectors, numbering, width),
    guesses: arena.allocate(8 * (numbering.ranked.length + 1)),
    lines: writeLines(arena, vectors, lineCount, lineLength),
    lineBytes: 4 * lineLength,
    pairsOffset: 4 * labels.length,
    scores: arena.allocate(scoreBytes),
    hits: arena.allocate(4 * labels.length),
    heads: arena.allocate(4 * (most + 1)),
    marks: arena.allocate(scoreBytes / 16),
    terms: arena.allocate(termBytes),
    denseRows: arena.allocate(termBytes),
    sparseRows: arena.allocate(termBytes),
    standings: arena.allocate(8 * labelCount),
    links: arena.allocate(8 * (labels.length + 2) * width),
  });
  if (isPairwise) kernels.guessLabels(pointer, arena.copy(labels).pointer, numbering.ranked.length);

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
  return { pointer, width, numbers: numbering.numbers };
}
