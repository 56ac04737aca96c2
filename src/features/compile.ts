/** Views and templates as the kernels take them. See assembly/features/views.ts and templates.ts. */
import { structs } from "../generated/tagging.ts";
import type { WordStore } from "../words/store.ts";
import type { View } from "./feature-set.ts";

export const FINGERPRINT_BYTES = 16;

/** A kernel's Profiler and WordTable, either of which may be absent, and the first column that each adds to the first group. */
export interface Profiling {
  profiler?: number;
  firstProfiled: number;
  table?: number;
  firstTabled: number;
}

/** No column is this far on. */
const NO_PROFILING: Profiling = { firstProfiled: 2 ** 30, firstTabled: 2 ** 30 };

export function compileViews(words: WordStore, views: readonly View[], profiling = NO_PROFILING): number {
  const { arena } = words;
  const list = views.flatMap(({ operation, parent, column, size }) =>
    typeof operation === "number"
      ? [operation, parent, column, Math.min(size, 2 ** 30)]
      : [-1, parent, column, words.addTransform(operation)],
  );
  const texts = arena.allocate(8 * views.length);
  return arena.struct(structs.Views, {
    words,
    list: arena.list(list),
    count: views.length,
    texts,
    ...profiling,
  }).pointer;
}

/** A macro's fingerprint for the item at its position is at `base + item * scale`. */
export function compileTemplate(
  words: WordStore,
  literals: readonly string[],
  macros: readonly [position: number, base: number][],
  scale: number,
): number {
  const { arena } = words;
  return arena.struct(structs.Template, {
    macroCount: macros.length,
    macros: arena.list(macros.flat()),
    literals: words.fingerprint(
      literals,
      arena.allocate(FINGERPRINT_BYTES * literals.length),
      FINGERPRINT_BYTES,
    ),
    scale,
  }).pointer;
}
