/**
 * Typed arrays as planes: one for each byte of their elements, lowest first. Bytes of one significance resemble each
 * other and compress well, and the high planes of small numbers are zeros, which take no room.
 */

import { damagedModel } from "../errors.ts";
import type { TypedArray } from "../runtime/arena.ts";

const TYPES = { Uint8Array, Uint16Array, Int32Array, Float32Array, Float64Array };

/** What stands for an array in the file's JSON. With `scale`, floats are stored as whole numbers of 1 / scale. */
export interface ArrayHeader {
  $array: keyof typeof TYPES;
  length: number;
  scale?: number;
}

/** Counts are whole, and weights trained with a margin are multiples of 1/64. */
const SCALES = [1, 64];
/** A scaled float has 15 bits for its size, above one for its sign. */
const MOST_STEPS = 0x7fff;

function toSteps(values: Float32Array, scale: number): Uint16Array | undefined {
  const steps = new Uint16Array(values.length);
  for (let index = 0; index < values.length; index++) {
    const size = Math.abs(values[index]) * scale;
    if (size !== (size & MOST_STEPS)) return undefined;
    steps[index] = 2 * size + (1 / values[index] < 0 ? 1 : 0);
  }
  return steps;
}

function fromSteps(steps: Uint16Array, scale: number): Float32Array {
  const values = new Float32Array(steps.length);
  for (let index = 0; index < steps.length; index++)
    values[index] = ((steps[index] >> 1) * (1 - 2 * (steps[index] & 1))) / scale;
  return values;
}

/** A plane of zeros is left empty. */
function planesOf(array: TypedArray): Uint8Array[] {
  const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
  const width = array.BYTES_PER_ELEMENT;
  return Array.from({ length: width }, (_, significance) => {
    const plane = new Uint8Array(array.length);
    let bits = 0;
    for (let index = 0; index < plane.length; index++) {
      plane[index] = bytes[index * width + significance];
      bits |= plane[index];
    }
    return bits === 0 ? plane.subarray(0, 0) : plane;
  });
}

export function splitArray(array: TypedArray): [ArrayHeader, Uint8Array[]] {
  const header = { $array: array[Symbol.toStringTag], length: array.length };
  for (const scale of header.$array === "Float32Array" ? SCALES : []) {
    const steps = toSteps(array as Float32Array, scale);
    if (steps) return [{ ...header, scale }, planesOf(steps)];
  }
  return [header, planesOf(array)];
}

/** A function of its own is optimised sooner than a loop inside a large one. */
function spread(plane: Uint8Array, bytes: Uint8Array, first: number, step: number): void {
  for (let index = 0; index < plane.length; index++) bytes[first + index * step] = plane[index];
}

/** The room that it takes in memory. */
export function bytesOf({ $array, length }: ArrayHeader): number {
  return length * TYPES[$array].BYTES_PER_ELEMENT;
}

/** `nextPlane` gives a plane of the array's length, or an empty one for zeros. */
export function joinArray({ $array, length, scale }: ArrayHeader, nextPlane: () => Uint8Array): TypedArray {
  const array = new TYPES[scale ? "Uint16Array" : $array](length);
  const width = array.BYTES_PER_ELEMENT;
  for (let significance = 0; significance < width; significance++) {
    const plane = nextPlane();
    if (plane.length !== 0 && plane.length !== length) throw damagedModel();
    // Widening is native, and so at full speed from the first call.
    if (significance === 0 && (scale || !$array.startsWith("Float"))) array.set(plane);
    else spread(plane, new Uint8Array(array.buffer), significance, width);
  }
  return scale ? fromSteps(array as Uint16Array, scale) : array;
}
