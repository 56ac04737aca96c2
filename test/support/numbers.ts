import { Random } from "../../src/random.ts";

export const range = (count) => Array.from({ length: count }, (_, index) => index);

export const sumOf = (items, amountOf = Number) => items.reduce((sum, item) => sum + amountOf(item), 0);

export function logSumExp(scores) {
  const most = scores.reduce((first, second) => Math.max(first, second), -Infinity);
  if (most === -Infinity) return most;
  return most + Math.log(sumOf(scores, (score) => Math.exp(score - most)));
}

/** Seeded draws. Figures recorded from other tools depend on the order in which a made-up corpus takes them. */
export function dice(seed) {
  const random = new Random(seed);
  const below = (count) => Math.floor(random.next() * count);
  return {
    below,
    chance: (share) => random.next() < share,
    signed: (size) => Math.fround((2 * random.next() - 1) * size),
    pick: (items) => items[below(items.length)],
  };
}
