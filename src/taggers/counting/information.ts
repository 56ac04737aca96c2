/** n · log2 n, from which entropies are summed: n cases with class counts c hold n log2 n - Σ c log2 c bits. */
export function weightedLog(count: number): number {
  return count > 0 ? count * Math.log2(count) : 0;
}

/** The entropy of a distribution times its total: the bits that it takes to give all its cases' classes. */
export function totalBits(counts: Iterable<number>): number {
  let [total, sum] = [0, 0];
  for (const count of counts) {
    total += count;
    sum += weightedLog(count);
  }
  return weightedLog(total) - sum;
}

/** Hosts' logarithms differ in their last digits, and sums with their order. Neither may decide between two gains. */
export function roundBits(bits: number): number {
  return Math.round(1e6 * bits) / 1e6;
}
