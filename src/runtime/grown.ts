import type { TypedArray } from "./arena.ts";

/** `items` if it has room for `length`, or else a copy with room for twice as many. */
export function grown<Items extends TypedArray>(items: Items, length: number): Items {
  if (length <= items.length) return items;
  const larger = new (items.constructor as new (length: number) => Items)(2 * length);
  larger.set(items);
  return larger;
}
