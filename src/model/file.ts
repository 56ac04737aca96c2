/**
 * The model file: any tree of JSON data and typed arrays, compressed and checksummed.
 *
 *   0  "TAGLOOM" and a NUL
 *   8  u32 format version
 *   12 u32 CRC-32 of everything after it
 *   16 sections: u32 size, u32 stored size, then the bytes, deflated unless the two sizes are equal
 *
 * The first section is JSON in which each typed array is `{ "$array": type, "length": n }`. The arrays follow
 * in order, a section for each byte of their elements: bytes of one significance resemble each other and
 * compress well. A section of zeros has a stored size of 0. Integers are little-endian.
 */
import crc32 from "crc-32";
import { deflateSync } from "fflate";
import { inflate } from "#platform";
import { damagedModel, LimitError, ModelError } from "../errors.ts";
import { LIMITS } from "../limits.ts";

const MAGIC = "TAGLOOM\0";
const VERSION = 1;
const HEADER_BYTES = 16;
const ARRAY_TYPES = { Uint8Array, Uint16Array, Int32Array, Float32Array, Float64Array };
/** Deflate cannot expand its input more than this, so a larger claim is damage. */
const MOST_EXPANSION = 1040;

/** Deflating noise, such as the low bytes of weights, takes long and gains nothing. */
function isNoise(bytes: Uint8Array): boolean {
  const counts = new Int32Array(256);
  const step = Math.ceil(bytes.length / 4096);
  let samples = 0;
  let collisions = 0;
  let repeats = 0;
  for (let index = 1; index < bytes.length; index += step) {
    collisions += counts[bytes[index]]++;
    if (bytes[index] === bytes[index - 1]) repeats++;
    samples++;
  }
  return collisions * 256 < samples * samples && repeats * 16 < samples;
}

function packSection(bytes: Uint8Array, isZero = false): Uint8Array[] {
  let stored = isZero ? new Uint8Array(0) : isNoise(bytes) ? bytes : deflateSync(bytes, { level: 1 });
  if (stored.length >= bytes.length) stored = bytes;
  return [new Uint8Array(Uint32Array.of(bytes.length, stored.length).buffer), stored];
}

function packArray(array: Uint8Array | Int32Array): Uint8Array[] {
  const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
  const width = array.BYTES_PER_ELEMENT;
  return Array.from({ length: width }, (_, significance) => {
    const plane = new Uint8Array(array.length);
    let bits = 0;
    for (let index = 0; index < plane.length; index++) {
      plane[index] = bytes[index * width + significance];
      bits |= plane[index];
    }
    return packSection(plane, bits === 0);
  }).flat();
}

export function writeModelFile(contents: object): Uint8Array {
  const arrays: Uint8Array[] = [];
  const json = JSON.stringify(contents, (_, value) => {
    if (!ArrayBuffer.isView(value)) return value;
    const array = value as Uint8Array;
    arrays.push(array);
    return { $array: array[Symbol.toStringTag], length: array.length };
  });
  const parts = [...packSection(new TextEncoder().encode(json)), ...arrays.flatMap(packArray)];
  const file = new Uint8Array(parts.reduce((size, part) => size + part.length, HEADER_BYTES));
  let offset = HEADER_BYTES;
  for (const part of parts) {
    file.set(part, offset);
    offset += part.length;
  }
  file.set(new TextEncoder().encode(MAGIC));
  const header = new DataView(file.buffer);
  header.setUint32(8, VERSION, true);
  header.setInt32(12, crc32.buf(file.subarray(HEADER_BYTES)), true);
  return file;
}

export function isModelFile(file: Uint8Array): boolean {
  return String.fromCharCode(...file.subarray(0, MAGIC.length)) === MAGIC;
}

/** A function of its own is optimised sooner than a loop inside a large one. */
function spread(plane: Uint8Array, bytes: Uint8Array, first: number, step: number): void {
  for (let index = 0; index < plane.length; index++) bytes[first + index * step] = plane[index];
}

function unpack(file: Uint8Array, data: DataView): unknown {
  let offset = HEADER_BYTES;
  let total = 0;
  function claim(bytes: number): void {
    total += bytes;
    if (total > LIMITS.modelBytes) {
      throw new LimitError(
        `the model is larger than the limit of ${LIMITS.modelBytes / 2 ** 20} MB when unpacked`,
      );
    }
  }
  /** The next section's bytes, or nothing if they are all zero. */
  function readSection(): Uint8Array | undefined {
    const size = data.getUint32(offset, true);
    const storedSize = data.getUint32(offset + 4, true);
    const stored = file.subarray(offset + 8, offset + 8 + storedSize);
    offset += 8 + storedSize;
    if (storedSize === 0) return undefined;
    if (size > stored.length * MOST_EXPANSION) throw new RangeError("a section has an impossible size");
    return size === storedSize ? stored : inflate(stored, size);
  }
  function restore(value: unknown): unknown {
    if (typeof value !== "object" || value === null) return value;
    if ("$array" in value) {
      const { $array, length } = value as { $array: keyof typeof ARRAY_TYPES; length: number };
      const width = ARRAY_TYPES[$array].BYTES_PER_ELEMENT;
      claim(length * width);
      const bytes = new Uint8Array(length * width);
      for (let significance = 0; significance < width; significance++) {
        const plane = readSection();
        if (plane) spread(plane, bytes, significance, width);
      }
      return new ARRAY_TYPES[$array](bytes.buffer);
    }
    const fields = value as Record<string, unknown>;
    // Long lists hold only strings or only numbers, and need no walk.
    const isFlat = Array.isArray(value) && value.every((item) => typeof item !== "object");
    if (!isFlat) for (const key of Object.keys(fields)) fields[key] = restore(fields[key]);
    return value;
  }
  claim(data.getUint32(offset, true));
  return restore(JSON.parse(new TextDecoder().decode(readSection())));
}

export function readModelFile(file: Uint8Array): unknown {
  if (!isModelFile(file) || file.length < HEADER_BYTES) throw damagedModel();
  const data = new DataView(file.buffer, file.byteOffset, file.length);
  const version = data.getUint32(8, true);
  if (version > VERSION) {
    throw new ModelError(
      `the model has format version ${version}, and this release reads ${VERSION}; upgrade tagloom`,
    );
  }
  if (version === 0 || data.getInt32(12, true) !== crc32.buf(file.subarray(HEADER_BYTES)))
    throw damagedModel();
  try {
    return unpack(file, data);
  } catch (cause) {
    throw cause instanceof LimitError ? cause : damagedModel(cause);
  }
}
