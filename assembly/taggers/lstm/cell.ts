/**
 * One direction of the network: a long short-term memory (Hochreiter and Schmidhuber, 1997) with a forget gate.
 *
 *   (i f o g) = σ(b + x · W + h' · U)      c = f c' + i (2g - 1)      h = o (2σ(2c) - 1)
 *
 * The primes mark the token read before. 2σ(2c) - 1 is tanh c, so the logistic function is the only one needed.
 */
import { exponentiate, multiplyAdd } from "../../runtime/vector";

/** The width of an embedding, and of a direction's state. */
export const UNITS = 64;
export const GATES = 4 * UNITS;
export const UNIT_BYTES: usize = 4 * UNITS;
export const GATE_BYTES: usize = 4 * GATES;

/** Where each gate lies among a token's, after the input gate. */
export const FORGET: usize = UNIT_BYTES;
export const OUTPUT: usize = 2 * UNIT_BYTES;
export const CANDIDATE: usize = 3 * UNIT_BYTES;

const NO_SHIFT = memory.data(4);

function logistic(row: usize, bytes: usize): void {
  exponentiate(row, row, NO_SHIFT, 1, bytes);
  const one = f32x4.splat(1);
  for (const end = row + bytes; row < end; row += 16)
    v128.store(row, f32x4.div(v128.load(row), f32x4.add(v128.load(row), one)));
}

/** 2p - 1 */
// @inline
export function centred(share: v128): v128 {
  return f32x4.sub(f32x4.add(share, share), f32x4.splat(1));
}

/** Reads a token, given its gates' sums. It leaves their values there, σ(2c) in `squashed`, and the new h and c. */
export function advance(gates: usize, squashed: usize, hidden: usize, cell: usize): void {
  logistic(gates, GATE_BYTES);
  for (let at: usize = 0; at < UNIT_BYTES; at += 16) {
    const kept = f32x4.mul(v128.load(gates + at, FORGET), v128.load(cell + at));
    const next = multiplyAdd(kept, v128.load(gates + at), centred(v128.load(gates + at, CANDIDATE)));
    v128.store(cell + at, next);
    v128.store(squashed + at, f32x4.add(next, next));
  }
  logistic(squashed, UNIT_BYTES);
  for (let at: usize = 0; at < UNIT_BYTES; at += 16)
    v128.store(hidden + at, f32x4.mul(v128.load(gates + at, OUTPUT), centred(v128.load(squashed + at))));
}
