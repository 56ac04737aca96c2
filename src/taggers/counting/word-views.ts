import type { View } from "../../features/feature-set.ts";
import { BUILT_IN_FUNCTIONS, type FieldFunction } from "../../features/functions.ts";

/** A template function of the word itself, such as `shape`, for families that have no templates. */
export function viewOf(name: string): View {
  const { operation } = BUILT_IN_FUNCTIONS.get(name) as FieldFunction;
  return { operation, parent: -1, column: 0, size: 0 };
}
