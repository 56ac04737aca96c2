/** A CRF's training data and weights in the kernels' memory. See assembly/training/problem.ts. */

import { type AttributeLists, type Examples, listFrequencies } from "../features/examples.ts";
import { binary, type Exports, structs } from "../generated/training.ts";
import { LatticeSpace } from "../lattice/lattice.ts";
import type { TagParts } from "../lattice/tag-parts.ts";
import {
  allocateWeights,
  layOutWeights,
  type WeightLayout,
  type WeightShape,
} from "../lattice/weight-layout.ts";
import type { Arena, Region, Struct } from "../runtime/arena.ts";
import { createArena, type Instance, instantiate } from "../runtime/loader.ts";
import { segmentsOf } from "./online.ts";
import type { Plan } from "./optimiser.ts";
import { largestValues } from "./shape.ts";
import { chooseSummedRows, type ReferenceLists } from "./summed-rows.ts";

/** All threads' spaces together may take this much; past it, fewer threads work. */
const THREAD_BYTES = 2 ** 30;

function largestStep(starts: Int32Array): number {
  let largest = 0;
  for (let index = 1; index < starts.length; index++)
    largest = Math.max(largest, starts[index] - starts[index - 1]);
  return largest;
}

type ListRegions = Record<keyof ReferenceLists, Region<Int32Array>>;

/** The lists as references, without the attributes that have no weights unless there are values to keep beside. */
function referenceLists(
  arena: Arena,
  { starts, attributes, values }: AttributeLists,
  { references }: WeightLayout,
): ListRegions {
  const regions = {
    starts: arena.region(Int32Array, starts.length),
    references: arena.region(Int32Array, attributes.length),
  };
  const kept = { starts: regions.starts.view, references: regions.references.view };
  const least = values ? 1 : 0;
  let next = 0;
  for (let list = 1, index = 0; list < starts.length; list++) {
    for (const end = starts[list]; index < end; index++) {
      const reference = references[attributes[index]];
      kept.references[next] = reference;
      next += reference === 0 ? least : 1;
    }
    kept.starts[list] = next;
  }
  return regions;
}

export interface ProblemOptions {
  /** How many threads may make passes over the whole corpus. Without it, there is room only for online work. */
  passThreads?: number;
  longestSegment?: number;
}

export class CrfProblem {
  readonly instance: Instance<Exports>;
  readonly struct: Struct<keyof typeof structs.Problem.fields>;
  readonly examples: Examples;
  readonly shape: WeightShape;
  readonly start: Float32Array | undefined;
  readonly parts: TagParts | undefined;
  readonly layout: WeightLayout;
  readonly segmentStarts: Int32Array;
  readonly segmentCount: number;
  readonly longestSegment: number;
  /** The padded weights, then the summed rows. */
  readonly weights: Region<Float32Array>;
  readonly summedRowCount: number = 0;
  /** How many attributes with weights a token has. */
  readonly meanAttributes: number;
  readonly mostSegmentReferences: number;
  /** [attribute] → its largest value in size, if there are values. */
  readonly largestValues: Float32Array | undefined;
  /** How many threads have a workspace. */
  readonly threads: number;

  constructor(
    { examples, shape, start, parts }: Plan,
    { passThreads = 0, longestSegment }: ProblemOptions = {},
  ) {
    this.instance = instantiate(binary, createArena(passThreads));
    const { arena } = this.instance;
    const { lists, pairs, labels, labelCount, sentenceStarts } = examples;
    const layout = layOutWeights(shape, pairs.attributeCount, labelCount);
    const { stride, offsets } = layout;
    this.examples = examples;
    this.shape = shape;
    this.start = start;
    this.parts = parts;
    this.layout = layout;
    this.segmentStarts = segmentsOf(sentenceStarts, longestSegment);
    this.segmentCount = this.segmentStarts.length - 1;
    this.longestSegment = largestStep(this.segmentStarts);

    const referenced = referenceLists(arena, lists, layout);
    const listStarts = referenced.starts.view;
    const mostReferences = lists.slots * largestStep(listStarts);
    const frequencies = listFrequencies(lists);
    let total = 0;
    for (let list = 0; list < frequencies.length; list++)
      total += frequencies[list] * (listStarts[list + 1] - listStarts[list]);
    this.meanAttributes = total / labels.length;
    const sentenceEnds = new Set(sentenceStarts);
    const whole = arena.struct(structs.Lists, referenced);
    this.struct = arena.struct(structs.Problem, {
      sentenceStarts: arena.copy(sentenceStarts),
      segmentStarts: arena.copy(this.segmentStarts),
      cuts: arena.copy(Uint8Array.from(this.segmentStarts, (token) => Number(!sentenceEnds.has(token)))),
      gold: arena.copy(labels),
      listOfToken: arena.copy(lists.listOfToken ?? labels.map((_, token) => token)),
      slots: lists.slots,
      lists: whole,
      tokens: whole,
      summedRowOffset: 4 * layout.size,
      edges: arena.copy(pairs.attributes.map((attribute) => layout.transitionReferences[attribute] ?? 0)),
      activeBits: parts ? 0 : this.#activateGold(),
      version: 1,
    });
    if (passThreads > 0 && lists.listOfToken) this.summedRowCount = this.#sumLists(referenced, frequencies);
    this.largestValues = lists.values && this.#copyValues(lists.values);
    this.weights = allocateWeights(arena, layout, this.summedRowCount * stride);
    for (let weight = 0, cells = this.weights.view; start && weight < start.length; weight++)
      cells[offsets[weight]] = start[weight];

    const longest = passThreads > 0 ? largestStep(sentenceStarts) : this.longestSegment;
    const threadFloats = this.weights.length + 9 * longest * stride + 10 * stride * stride;
    this.mostSegmentReferences = this.longestSegment * mostReferences;
    this.threads = Math.max(1, Math.min(passThreads, Math.floor(THREAD_BYTES / (4 * threadFloats))));
    const workspaces = Int32Array.from({ length: this.threads }, () =>
      this.#createWorkspace(longest, mostReferences, passThreads > 0),
    );
    this.struct.set({ workspaces: arena.copy(workspaces), threadCount: this.threads });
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

  #sumLists({ starts, references }: ListRegions, frequencies: Int32Array): number {
    const { arena, kernels } = this.instance;
    const { labels } = this.examples;
    const lists = { starts: starts.view, references: references.view };
    const { summedRows, shortened, total } = chooseSummedRows(lists, frequencies, this.layout);
    const summedRowCount = summedRows.starts.length - 1;
    const tokens = { starts: arena.allocate(4 * (labels.length + 1)), references: arena.allocate(4 * total) };
    this.struct.set({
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
    const { attributes } = this.examples.lists;
    const largest = largestValues(this.examples.lists, values);
    const { arena } = this.instance;
    const [relativeValues, squaredValues] = [0, 1].map(() => arena.region(Float32Array, values.length));
    const [relative, squared] = [relativeValues.view, squaredValues.view];
    for (let index = 0; index < values.length; index++) {
      relative[index] = values[index] / largest[attributes[index]];
      squared[index] = relative[index] * relative[index];
    }
    this.struct.set({ values: arena.copy(values), relativeValues, squaredValues });
    return largest;
  }

  #createWorkspace(longest: number, mostReferences: number, hasGradient: boolean): number {
    const { arena } = this.instance;
    const { pairs, labelCount } = this.examples;
    const { stride } = this.layout;
    const matrix = (): number => arena.allocate(4 * stride * stride);
    const space = new LatticeSpace(arena, structs, labelCount, this.weights.pointer);
    space.reserveScores(longest);
    space.reserveMarginals(longest);
    space.reserveReferences(mostReferences);
    space.lattice.set({
      edges: this.struct.get("edges"),
      edgeSlots: pairs.slots,
      edgeStep: pairs.varies ? 4 * pairs.slots : 0,
    });
    const counts = { residuals: matrix(), fromActive: matrix(), intoActive: matrix(), scratch: matrix() };
    return arena.struct(structs.Workspace, {
      rows: space.rows,
      lattice: space.lattice,
      counts: arena.struct(structs.TransitionCounts, counts),
      residuals: arena.allocate(4 * longest * stride),
      gradient: hasGradient ? arena.allocate(4 * this.weights.length) : 0,
      starts: arena.allocate(4 * (longest + 1)),
      references: arena.allocate(4 * this.mostSegmentReferences),
    }).pointer;
  }

  /** A copy of the weights, in the order of WeightShape. */
  readWeights(padded: ArrayLike<number> = this.weights.view): Float32Array {
    const { offsets } = this.layout;
    const values = new Float32Array(offsets.length);
    for (let weight = 0; weight < offsets.length; weight++) values[weight] = padded[offsets[weight]];
    return values;
  }

  /**
   * Beside each value, if there are any, the step that its attribute takes. One whose values pass `moderate` takes
   * smaller steps, so that it cannot swamp the others.
   */
  stepFactors(moderate: number): Float32Array | undefined {
    const { attributes, values } = this.examples.lists;
    if (!values || !this.largestValues) return undefined;
    const divisors = Float64Array.from(this.largestValues, (largest) => Math.max(1, largest / moderate) ** 2);
    const factors = new Float32Array(values.length);
    for (let index = 0; index < values.length; index++)
      factors[index] = values[index] / divisors[attributes[index]];
    return factors;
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
