/** `count` whole numbers in order, from `first`. */
export function range(count: number, first = 0): Int32Array {
  return new Int32Array(count).map((_, index) => first + index);
}
