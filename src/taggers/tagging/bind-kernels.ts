import { type Binary, instantiate } from "../../runtime/loader.ts";
import type { WordStore } from "../../words/store.ts";

/** Binds a family's own module to a store's memory. It may call the store's kernels, and the functions of `host`. */
export function bindKernels<Exports>(
  binary: Binary<Exports>,
  { arena, kernels }: WordStore,
  host = {},
): Exports {
  const allocate = (bytes: number): number => arena.allocate(bytes >>> 0);
  return instantiate(binary, arena, { ...kernels, allocate, ...host }).kernels;
}
