import { Random } from "../random.ts";
import { countOne } from "./counting.ts";

const ROUNDS = 9999;
/** What the test gives when no round is as extreme as the real difference. */
export const LEAST_P_VALUE: number = 1 / (ROUNDS + 1);

function countBits(bits: number): number {
  const pairs = bits - ((bits >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/**
 * The two-sided p-value of a paired approximate randomisation test. `differences` is [sentence] → how many more
 * tokens one tagger got right than the other. Sentences are the unit, as errors within one are not independent.
 *
 * If the taggers are equally good each difference is as likely negated, so p is the share of random negations
 * whose sum is at least as far from 0 as the real one. Differences of one size are negated 32 at a time.
 */
export function pairedPValue(differences: Int32Array, seed: number): number {
  const sizes = new Map<number, number>();
  let observed = 0;
  for (const difference of differences) {
    if (difference !== 0) countOne(sizes, Math.abs(difference));
    observed += difference;
  }
  const random = new Random(seed);
  let asExtreme = 0;
  for (let round = 0; round < ROUNDS; round++) {
    let sum = 0;
    for (const [size, count] of sizes) {
      let negated = 0;
      for (let left = count; left > 0; left -= 32)
        negated += countBits(random.bits() >>> Math.max(0, 32 - left));
      sum += size * (count - 2 * negated);
    }
    if (Math.abs(sum) >= Math.abs(observed)) asExtreme++;
  }
  return (asExtreme + 1) / (ROUNDS + 1);
}
