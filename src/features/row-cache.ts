/** The summed rows of the types met lately. See assembly/features/row-cache.ts. */
import { structs } from "../generated/tagging.ts";
import type { Region, Struct } from "../runtime/arena.ts";
import type { Extractor } from "./extractor.ts";

interface Stream {
  /** Its groups' numbers in the plan, and their table for the kernel. */
  groups: number[];
  table: Region<Int32Array>;
  /** [padding + type] → the reference of its first row, or 0. */
  summed: Region<Int32Array>;
}

const TYPES_WANTED = 30_000;
const MOST_FLOATS = 2 ** 24;

/** How many floats the cache takes, given the most tokens that are looked up at once. */
export function cacheFloats({ plan }: Extractor, stride: number, window: number): number {
  const typeFloats = plan.groups.length * stride;
  return Math.max(
    Math.min(TYPES_WANTED * typeFloats, MOST_FLOATS),
    2 * (window + 2 * plan.padding.length) * typeFloats,
  );
}

export class RowCache {
  readonly #extractor: Extractor;
  readonly #streams: Stream[];
  /** The groups of one template, which need no summing. */
  readonly #single: number[];
  readonly #cache: Struct<keyof typeof structs.RowCache.fields>;
  readonly #start: number;
  readonly #end: number;
  readonly #typeBytes: number;
  /** How many more types are sure to fit. */
  #room = 0;

  /** The cache lies among the weights of `rows`, from the float `start` to `end`. */
  constructor(extractor: Extractor, rows: { pointer: number }, stride: number, start: number, end: number) {
    const { arena } = extractor.instance;
    const { groups, positions } = extractor.plan;
    const streamOfGroup = groups.map(({ position }) => positions[position].stream);
    this.#extractor = extractor;
    this.#single = [...groups.keys()].filter((group) => groups[group].templates.length === 1);
    const summed = [...groups.keys()].filter((group) => !this.#single.includes(group));
    this.#streams = [...new Set(summed.map((group) => streamOfGroup[group]))].map((stream) => {
      const own = summed.filter((group) => streamOfGroup[group] === stream);
      return {
        groups: own,
        table: arena.region(Int32Array, 2 * own.length),
        summed: arena.region(Int32Array),
      };
    });
    this.#start = 4 * start;
    this.#end = 4 * end;
    this.#typeBytes = 4 * groups.length * stride;
    this.#cache = arena.struct(structs.RowCache, { rows, next: this.#start });
  }

  /** Drops every row, as is needed when the types are renumbered. */
  empty(): void {
    for (const { summed } of this.#streams) summed.view.fill(0);
    this.#cache.set({ next: this.#start });
    this.#room = 0;
  }

  #claim(types: number): void {
    if (types > this.#room) {
      if (this.#cache.get("next") + types * this.#typeBytes > this.#end) this.empty();
      this.#room = (this.#end - this.#cache.get("next")) / this.#typeBytes;
    }
    this.#room -= types;
  }

  /** Puts each group's row for `count` tokens from `first` in the first slots of a [token][slots] table. */
  lookUp(first: number, count: number, target: number, slots: number): void {
    const { instance, plan, members, shifted } = this.#extractor;
    const padding = plan.padding.length;
    // The tokens' neighbours and the padding are types too.
    this.#claim(count + 2 * padding);
    for (const group of this.#single) {
      const ids = shifted[plan.groups[group].position].pointer + 4 * first;
      instance.kernels.findOwnRows(
        members[group].pointer + 4 * padding,
        ids,
        count,
        target + 4 * group,
        4 * slots,
      );
    }
    for (const { groups, table, summed } of this.#streams) {
      const types = members[groups[0]].length / plan.groups[groups[0]].templates.length;
      const rows = summed.reserve(Math.ceil(types)).pointer + 4 * padding;
      const cells = table.view;
      for (let index = 0; index < groups.length; index++) {
        const width = plan.groups[groups[index]].templates.length;
        cells[2 * index] = members[groups[index]].pointer + 4 * padding * width;
        cells[2 * index + 1] = width;
      }
      for (let index = 0; index < groups.length; index++) {
        const group = groups[index];
        const ids = shifted[plan.groups[group].position].pointer + 4 * first;
        instance.kernels.findSummedRows(
          this.#cache.pointer,
          table.pointer,
          groups.length,
          index,
          rows,
          ids,
          count,
          target + 4 * group,
          4 * slots,
        );
      }
    }
  }
}
