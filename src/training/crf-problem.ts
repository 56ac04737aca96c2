/** A CRF's training data and weights in shared memory. See assembly/training/problem.ts. */

import type { AttributeLists, Examples } from "../features/examples.ts";
import { binary, type Exports, structs } from "../generated/training.ts";
import { LatticeSpace } from "../lattice/lattice.ts";
import {
  allocateWeights,
  layOutWeights,
  type WeightLayout,
  type WeightShape,
} from "../lattice/weight-layout.ts";
import type { Region, Struct } from "../runtime/arena.ts";
import { createArena, type Instance, instantiate } from "../runtime/loader.ts";
import { chooseSummedRows, type ReferenceLists } from "./summed-rows.ts";

/** All threads' spaces together may take this much; past it, fewer threads work. */
const THREAD_BYTES = 2 ** 30;

function largestStep(starts: Int32Array): number {
  let largest = 0;
  for (let index = 1; index < starts.length; index++)
    largest = Math.max(largest, starts[index] - starts[index - 1]);
  return largest;
}

function meanAttributesOf(
  { listOfToken, slots, starts, attributes }: AttributeLists,
  tokenCount: number,
): number {
  if (!listOfToken) return attributes.length / tokenCount;
  // Shared lists come from templates, which give every token as many attributes.
  return listOfToken.subarray(0, slots).reduce((sum, list) => sum + starts[list + 1] - starts[list], 0);
}

export class CrfProblem {
  readonly instance: Instance<Exports>;
  readonly struct: Struct<keyof typeof structs.Problem.fields>;
  readonly examples: Examples;
  readonly shape: WeightShape;
  readonly layout: WeightLayout;
  /** The padded weights, then the summed rows' rows. */
  readonly weights: Region<Float32Array>;
  readonly summedRowCount: number;
  readonly meanAttributes: number;
  /** [attribute] → its largest value in size, if there are values. */
  readonly largestValues: Float32Array | undefined;
  /** How many threads fit in memory. */
  readonly mostThreads: number;
  readonly longestSentence: number;
  /** A bound on the attributes of one token. */
  readonly #mostAttributes: number;

  constructor(examples: Examples, shape: WeightShape, threads = 1) {
    this.instance = instantiate(binary, createArena(threads));
    const { arena } = this.instance;
    const { lists, pairs, labels, labelCount, sentenceStarts } = examples;
    const layout = layOutWeights(shape, pairs.attributeCount, labelCount);
    const { stride } = layout;
    this.examples = examples;
    this.shape = shape;
    this.layout = layout;
    this.longestSentence = largestStep(sentenceStarts);
    this.#mostAttributes = lists.slots * largestStep(lists.starts);
    this.meanAttributes = meanAttributesOf(lists, labels.length);

    const references = new Int32Array(lists.attributes.length);
    for (let index = 0; index < references.length; index++)
      references[index] = layout.references[lists.attributes[index]];
    const whole = this.#copyLists({ starts: lists.starts, references });
    this.struct = arena.struct(structs.Problem, {
      sentenceStarts: arena.copy(sentenceStarts),
      gold: arena.copy(labels),
      slots: lists.slots,
      lists: whole,
      tokens: whole,
      summedRowOffset: 4 * layout.size,
      edges: arena.copy(pairs.attributes.map((attribute) => layout.pairReferences[attribute] ?? 0)),
      activeBits: this.#activateGold(),
      version: 1,
    });
    this.summedRowCount = lists.listOfToken ? this.#sumLists(lists.listOfToken, references) : 0;
    this.largestValues = lists.values && this.#copyValues(lists.values);
    this.weights = allocateWeights(arena, layout, this.summedRowCount * stride);
    const threadFloats = this.weights.length + 9 * this.longestSentence * stride + 10 * stride * stride;
    this.mostThreads = Math.floor(THREAD_BYTES / (4 * threadFloats));
  }

  #copyLists({ starts, references }: ReferenceLists): number {
    const { arena } = this.instance;
    return arena.struct(structs.Lists, { starts: arena.copy(starts), references: arena.copy(references) })
      .pointer;
  }

  /** At first only the gold label is active, and every label where there is none. */
  #activateGold(): number {
    const { labels, labelCount } = this.examples;
    const step = 8 * Math.ceil(labelCount / 64);
    const block = this.instance.arena.region(Uint8Array, labels.length * step);
    const bits = block.view;
    for (let token = 0; token < labels.length; token++) {
      if (labels[token] < 0) bits.fill(255, token * step, (token + 1) * step);
      else bits[token * step + (labels[token] >> 3)] = 1 << (labels[token] & 7);
    }
    return block.pointer;
  }

  #sumLists(listOfToken: Int32Array, references: Int32Array): number {
    const { arena, kernels } = this.instance;
    const { lists, labels } = this.examples;
    const { summedRows, shortened, total } = chooseSummedRows(lists, references, this.layout);
    const summedRowCount = summedRows.starts.length - 1;
    const tokens = { starts: arena.allocate(4 * (labels.length + 1)), references: arena.allocate(4 * total) };
    this.struct.set({
      listOfToken: arena.copy(listOfToken),
      summedRows: this.#copyLists(summedRows),
      summedRowCount,
      tokens: arena.struct(structs.Lists, tokens),
    });
    kernels.joinLists(
      this.struct.pointer,
      this.#copyLists(shortened),
      0,
      labels.length,
      tokens.starts,
      tokens.references,
    );
    return summedRowCount;
  }

  /** Gradients are summed relative to each attribute's largest value, so that one huge value costs others no precision. */
  #copyValues(values: Float32Array): Float32Array {
    const { attributes, attributeCount } = this.examples.lists;
    const largest = new Float32Array(attributeCount).fill(2 ** -60);
    for (const [index, attribute] of attributes.entries())
      largest[attribute] = Math.max(largest[attribute], Math.abs(values[index]));
    const { arena } = this.instance;
    const relative = values.map((value, index) => value / largest[attributes[index]]);
    this.struct.set({
      values: arena.copy(values),
      relativeValues: arena.copy(relative),
      squaredValues: arena.copy(relative.map((value) => value * value)),
    });
    return largest;
  }

  /** Gives each of `count` threads its space. Call it once, before any work. */
  addWorkspaces(count: number): void {
    const { arena } = this.instance;
    const { pairs, labelCount } = this.examples;
    const { stride } = this.layout;
    const longest = this.longestSentence;
    const matrix = (): number => arena.allocate(4 * stride * stride);
    const workspaces = Int32Array.from({ length: count }, (_, thread) => {
      const space = new LatticeSpace(arena, structs, labelCount, this.weights.pointer);
      space.reserveScores(longest);
      space.reserveMarginals(longest);
      space.reserveReferences(this.#mostAttributes);
      space.lattice.set({
        edges: this.struct.get("edges"),
        edgeSlots: pairs.slots,
        edgeStep: pairs.varies ? 4 * pairs.slots : 0,
      });
      const counts = { residuals: matrix(), fromActive: matrix(), intoActive: matrix(), scratch: matrix() };
      const isOnline = thread === 0 && this.examples.lists.listOfToken;
      return arena.struct(structs.Workspace, {
        rows: space.rows,
        lattice: space.lattice,
        counts: arena.struct(structs.TransitionCounts, counts),
        residuals: arena.allocate(4 * longest * stride),
        gradient: arena.allocate(4 * this.weights.length),
        starts: isOnline ? arena.allocate(4 * (longest + 1)) : 0,
        references: isOnline ? arena.allocate(4 * longest * this.#mostAttributes) : 0,
      }).pointer;
    });
    this.struct.set({ workspaces: arena.copy(workspaces), threadCount: count });
  }

  /** A block laid out like the weights, with all ones where a weight exists. */
  createMask(): Region<Int32Array> {
    const { offsets, size } = this.layout;
    const mask = this.instance.arena.region(Int32Array, size);
    for (let weight = 0, cells = mask.view; weight < offsets.length; weight++) cells[offsets[weight]] = -1;
    return mask;
  }

  /** Tells the threads that the weights have changed. */
  touch(): void {
    this.struct.set({ version: this.struct.get("version") + 1 });
  }

  /** Whether every label is active, so that no path is left out. */
  setExact(isExact: boolean): void {
    this.struct.set({ isExact: Number(isExact) });
  }

  /** A label is active once its marginal passes `joinAbove`, and until it falls to `stayAbove`. */
  setPruning(joinAbove: number, stayAbove: number): void {
    this.struct.set({ joinAbove, stayAbove });
  }
}
