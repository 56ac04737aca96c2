/** A trained SVM's support vectors in memory, arranged for tagging. See assembly/taggers/svm/machine.ts. */

import { Extractor } from "../../features/extractor.ts";
import type { FeatureSet } from "../../features/feature-set.ts";
import { type AttributeNames, tabulateNames } from "../../features/names.ts";
import { structs } from "../../generated/tagging.ts";
import { WINDOW } from "../../lattice/lattice-runner.ts";
import type { Region, Struct } from "../../runtime/arena.ts";
import type { Batch } from "../../words/batch.ts";
import type { WordStore } from "../../words/store.ts";

/**
 * A vector's slots are the previous labels (nearest first), a constant, and one for each template. Attributes are
 * numbered in that order too: [history][labels + 1] with "before the sentence" last, the constant, and `names`.
 */
export interface SupportVectors {
  degree: number;
  isPairwise: boolean;
  history: number;
  names: AttributeNames;
  /** [slot] → [support] attribute, or -1 for a previous token that has no label. */
  slots: Int32Array[];
  /** [support] → its own label, and how many coefficients it has. */
  labels: Uint16Array;
  rowSizes: Uint16Array;
  /** Beside each coefficient, ascending in a support: its opponent or, against the rest, the label it scores. */
  targets: Uint16Array;
  coefficients: Float32Array;
}

const ENTRY_WORDS = 5;
/** An attribute with fewer support vectors than this is quicker to look up through them. */
const LEAST_EXPANDED = 48;
/** Past either bound the remaining attributes stay listed, which is slower and gives the same scores. */
const MOST_EXPANDED = 4096;
const MOST_ROW_BYTES = 2 ** 27;
const CHUNK_BYTES = 2 ** 24;

export function constantAttribute(history: number, labelCount: number): number {
  return history * (labelCount + 1);
}

export class SvmMachine {
  readonly #words: WordStore;
  readonly #extractor: Extractor;
  readonly #features: number;
  readonly #machine: Struct<keyof typeof structs.Machine.fields>;
  readonly #history: number;
  /** Slots in a padded vector. */
  readonly #width: number;
  /** A window's vectors. */
  readonly #tokens: Region<Int32Array>;
  readonly #labels: Region<Int32Array>;
  readonly #allowedStarts: Region<Int32Array>;
  readonly #allowed: Region<Int32Array>;

  constructor(words: WordStore, features: FeatureSet, vectors: SupportVectors, labelCount: number) {
    const { arena, kernels } = words;
    this.#words = words;
    const { degree, isPairwise, history, names, slots, labels } = vectors;
    const width = 4 * Math.ceil(slots.length / 4);
    const constant = constantAttribute(history, labelCount);
    const counts = new Int32Array(names.runs.reduce((sum, { count }) => sum + count, constant + 1));
    for (const slot of slots) for (const attribute of slot) if (attribute >= 0) counts[attribute]++;
    const attributes = [...counts.keys()];
    const common = attributes.filter((attribute) => counts[attribute] >= LEAST_EXPANDED);
    common.sort((first, second) => counts[second] - counts[first]);
    const ranked = common.concat(attributes.filter((attribute) => counts[attribute] < LEAST_EXPANDED));

    const supports = arena.region(Int32Array, labels.length * width);
    const listed = arena.region(Int32Array, labels.length * width);
    const lists = arena.region(Int32Array, counts.length + 2);
    const [cells, members, addresses] = [supports.view.fill(-1), listed.view, lists.view];
    const numbers = new Int32Array(counts.length);
    // [attribute] → the end of its list, and then its start once the list is filled backwards.
    const places = new Int32Array(counts.length);
    addresses[1] = listed.pointer;
    for (let rank = 0, end = 0; rank < ranked.length; rank++) {
      end += counts[ranked[rank]];
      numbers[ranked[rank]] = rank + 1;
      places[ranked[rank]] = end;
      addresses[rank + 2] = listed.pointer + 4 * end;
    }
    for (const [index, slot] of slots.entries()) {
      for (let support = slot.length - 1; support >= 0; support--) {
        if (slot[support] < 0) continue;
        cells[support * width + index] = numbers[slot[support]];
        members[--places[slot[support]]] = 4 * support;
      }
    }

    const lineCount = isPairwise ? labelCount : 1;
    const scoreBytes = 64 * Math.ceil(labelCount / 16);
    const most = Math.min(common.length, Math.floor(MOST_EXPANDED / Math.sqrt(lineCount)));
    const lineLength = labels.length + 1 + (degree === 1 ? most : (most * (most + 1)) / 2);
    const lines = arena.region(Int32Array, lineCount * lineLength);
    const termBytes = 8 * (labels.length + width * width);
    this.#writeCoefficients(vectors, lines, lineLength);
    this.#machine = arena.struct(structs.Machine, {
      degree,
      labelCount,
      everyLabel: arena.copy(new Int32Array(labelCount).map((_, label) => label)),
      lineCount,
      scoreBytes,
      vectorBytes: 4 * width,
      supports,
      labels: arena.copy(Int32Array.from(labels)),
      lines,
      lineBytes: 4 * lineLength,
      pairsOffset: 4 * labels.length,
      lists,
      history,
      historyAttributes: arena.copy(numbers.subarray(0, constant)),
      previous: arena.allocate(4 * history + 4),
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
        room = 2 * bound + Math.min(CHUNK_BYTES, used);
        next = arena.allocate(room);
      }
      const size = kernels.expandAttribute(this.#machine.pointer, next) - next;
      [next, room, used] = [next + size, room - size, used + size];
    }

    this.#extractor = new Extractor(
      words,
      features,
      tabulateNames(words, names, numbers.subarray(constant + 1)),
    );
    this.#features = this.#extractor.labelFeatures().features;
    this.#history = history;
    this.#width = width;
    this.#tokens = arena.region(Int32Array, WINDOW * width);
    for (let token = 0; token < WINDOW; token++)
      this.#tokens.view[token * width + history] = numbers[constant];
    this.#labels = arena.region(Int32Array);
    this.#allowedStarts = arena.region(Int32Array);
    this.#allowed = arena.region(Int32Array);
  }

  /** Writes each support vector's rows. Pairwise, a coefficient also counts against it in its opponent's line. */
  #writeCoefficients(
    { isPairwise, labels, rowSizes, targets, coefficients }: SupportVectors,
    lines: Region<Int32Array>,
    lineLength: number,
  ): void {
    const space = this.#words.arena.region(Int32Array, 2 * (ENTRY_WORDS + 1) * targets.length);
    const [words, cells] = [space.view, lines.view];
    const floats = new Float32Array(words.buffer, space.pointer, space.length);
    let next = 0;
    const writeRow = (cell: number, first: number, end: number, mirror = -1): void => {
      const row = next++;
      for (let index = first, block = -1; index < end; index++) {
        const target = mirror < 0 ? targets[index] : mirror;
        if (target >> 2 !== block) {
          block = target >> 2;
          words[next] = 16 * block;
          next += ENTRY_WORDS;
        }
        floats[next - 4 + (target & 3)] = mirror < 0 ? coefficients[index] : -coefficients[index];
      }
      words[row] = space.pointer + 4 * next;
      cells[cell] = space.pointer + 4 * row;
    };
    for (let support = 0, first = 0; support < labels.length; first += rowSizes[support++]) {
      const end = first + rowSizes[support];
      writeRow((isPairwise ? labels[support] * lineLength : 0) + support, first, end);
      for (let index = first; isPairwise && index < end; index++)
        writeRow(targets[index] * lineLength + support, index, index + 1, labels[support]);
    }
  }

  decode(batch: Batch): Region<Int32Array> {
    const { kernels } = this.#words;
    const { tokenCount: total, allowed } = batch;
    const labels = this.#labels.reserve(total + 1);
    const opensSentence = labels.view.fill(0, 0, total);
    for (const start of batch.sentenceStarts) opensSentence[start] = 1;
    const starts = allowed ? this.#allowedStarts.load(allowed.starts) : 0;
    const lists = allowed ? this.#allowed.load(allowed.labels) : 0;
    const vectors = this.#tokens.pointer;
    this.#extractor.load(batch, [batch.words]);
    this.#extractor.select(batch, 0, batch.sentenceCount);
    for (let first = 0; first < total; first += WINDOW) {
      const count = Math.min(WINDOW, total - first);
      kernels.findReferences(
        this.#features,
        first,
        count,
        vectors + 4 * (this.#history + 1),
        4,
        4 * this.#width,
      );
      kernels.classifyTokens(
        this.#machine.pointer,
        vectors,
        labels.pointer + 4 * first,
        starts && starts + 4 * first,
        lists,
        count,
      );
    }
    return labels;
  }
}
