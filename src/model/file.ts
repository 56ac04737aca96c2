/**
 * The model file: any tree of JSON data and typed arrays, compressed and checksummed.
 *
 *   0  "TAGLOOM" and a NUL
 *   8  u32 format version
 *   12 u32 CRC-32 of everything after it
 *   16 sections: u32 size, u32 stored size, then the bytes, deflated unless the two sizes are equal
 *
 * The first section is JSON, with a header in place of each typed array. Their planes follow in order, a section for
 * each; one of zeros has a stored size of 0. Integers are little-endian.
 */

import { deflateSync } from "fflate";
import { inflate, wrapInGzip } from "#platform";
import { damagedModel, LimitError, ModelError } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import type { TypedArray } from "../runtime/arena.ts";
import { type ArrayHeader, bytesOf, joinArray, splitArray } from "./arrays.ts";
import { migrate, VERSION } from "./migrations/index.ts";

const MAGIC = "TAGLOOM\0";
const HEADER_BYTES = 16;

/** A long list of strings is one string, which splits faster than JSON parses. A repeat has only the number. */
interface ListHeader {
  $list: number;
  joined?: string;
}

const LONG_LIST = 64;
/** DEL, which JSON need not escape. A list that has one stays as it is. */
const SEPARATOR = "\x7f";

/** gzip ends with its contents' CRC-32 and their size. Early releases of Node 20 have no other native CRC. */
function checksumOf(file: Uint8Array): number {
  const { buffer, byteOffset, length } = wrapInGzip(file.subarray(HEADER_BYTES));
  return new DataView(buffer).getInt32(byteOffset + length - 8, true);
}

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

function packSection(bytes: Uint8Array): Uint8Array[] {
  let stored = isNoise(bytes) ? bytes : deflateSync(bytes, { level: 1, mem: 4 });
  if (stored.length >= bytes.length) stored = bytes;
  return [new Uint8Array(Uint32Array.of(bytes.length, stored.length).buffer), stored];
}

export function packFile(tree: unknown): Uint8Array {
  const planes: Uint8Array[] = [];
  const lists: string[] = [];
  const canJoin = (item: unknown): boolean => typeof item === "string" && !item.includes(SEPARATOR);
  const json = JSON.stringify(tree, (_, value): ArrayHeader | ListHeader => {
    if (ArrayBuffer.isView(value)) {
      const [header, own] = splitArray(value as TypedArray);
      planes.push(...own);
      return header;
    }
    if (!Array.isArray(value) || value.length < LONG_LIST || !value.every(canJoin)) return value;
    const joined = value.join(SEPARATOR);
    return lists.includes(joined)
      ? { $list: lists.indexOf(joined) }
      : { $list: lists.push(joined) - 1, joined };
  });
  const parts = [new TextEncoder().encode(json), ...planes].flatMap(packSection);
  const file = new Uint8Array(parts.reduce((size, part) => size + part.length, HEADER_BYTES));
  let offset = HEADER_BYTES;
  for (const part of parts) {
    file.set(part, offset);
    offset += part.length;
  }
  file.set(new TextEncoder().encode(MAGIC));
  const header = new DataView(file.buffer);
  header.setUint32(8, VERSION, true);
  header.setInt32(12, checksumOf(file), true);
  return file;
}

export function isModelFile(file: Uint8Array): boolean {
  return String.fromCharCode(...file.subarray(0, MAGIC.length)) === MAGIC;
}

function checkSize(bytes: number): void {
  if (bytes > LIMITS.modelBytes)
    throw new LimitError(
      `the model is larger than the limit of ${LIMITS.modelBytes / 2 ** 20} MB when unpacked`,
    );
}

/** Each section's bytes, or none if they are all zero. */
async function readSections(file: Uint8Array, data: DataView): Promise<Uint8Array[]> {
  const sections: Uint8Array[] = [];
  for (let offset = HEADER_BYTES, total = 0; offset !== file.length; ) {
    const size = data.getUint32(offset, true);
    const storedSize = data.getUint32(offset + 4, true);
    const stored = file.subarray(offset + 8, offset + 8 + storedSize);
    offset += 8 + storedSize;
    total += size;
    checkSize(total);
    sections.push(storedSize === 0 || storedSize === size ? stored : await inflate(stored, size));
  }
  return sections;
}

function treeOf([json, ...planes]: Uint8Array[]): unknown {
  const lists: string[][] = [];
  let used = 0;
  let total = 0;
  function restore(value: unknown): unknown {
    if (typeof value !== "object" || value === null) return value;
    const header = value as ArrayHeader & ListHeader;
    if (typeof header.$list === "number") {
      if (header.joined !== undefined) lists.push(header.joined.split(SEPARATOR));
      return lists[header.$list] ?? null;
    }
    if (header.$array && typeof header.length === "number") {
      total += bytesOf(header);
      checkSize(total);
      return joinArray(header, () => planes[used++]);
    }
    const fields = value as Record<string, unknown>;
    // Lists that hold only strings or only numbers need no walk.
    const isFlat = Array.isArray(value) && value.every((item) => typeof item !== "object");
    if (!isFlat) for (const key of Object.keys(fields)) fields[key] = restore(fields[key]);
    return value;
  }
  const tree = restore(JSON.parse(new TextDecoder().decode(json)));
  if (used !== planes.length) throw damagedModel();
  return tree;
}

/** The file's tree, in today's format. */
export async function unpackFile(file: Uint8Array): Promise<unknown> {
  if (!isModelFile(file) || file.length < HEADER_BYTES) throw damagedModel();
  const data = new DataView(file.buffer, file.byteOffset, file.length);
  const version = data.getUint32(8, true);
  if (version > VERSION) {
    throw new ModelError(
      `the model has format version ${version}, and this release reads ${VERSION}; upgrade tagloom`,
    );
  }
  if (version === 0 || data.getInt32(12, true) !== checksumOf(file)) throw damagedModel();
  try {
    return migrate(treeOf(await readSections(file, data)), version);
  } catch (cause) {
    throw cause instanceof LimitError ? cause : damagedModel(cause);
  }
}
