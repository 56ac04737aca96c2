const rotate = (bits: number, by: number): number => (bits << by) | (bits >>> (32 - by));

/** Four bytes as a little-endian number, with 0 for those from `end` on. */
function wordAt(bytes: Uint8Array, at: number, end: number): number {
  let word = 0;
  for (let byte = Math.min(end, at + 4) - 1; byte >= at; byte--) word = (word << 8) | bytes[byte];
  return word;
}

/** Bob Jenkins' lookup3 `hashlittle` with the seed 0, of one or more bytes. CRFsuite finds its strings by it. */
export function hashLittle(bytes: Uint8Array, start: number, end: number): number {
  let a = (0xdeadbeef + end - start) | 0;
  let b = a;
  let c = a;
  for (let at = start; ; at += 12) {
    a = (a + wordAt(bytes, at, end)) | 0;
    b = (b + wordAt(bytes, at + 4, end)) | 0;
    c = (c + wordAt(bytes, at + 8, end)) | 0;
    if (at + 12 >= end) break;
    a = (a - c) ^ rotate(c, 4);
    c = (c + b) | 0;
    b = (b - a) ^ rotate(a, 6);
    a = (a + c) | 0;
    c = (c - b) ^ rotate(b, 8);
    b = (b + a) | 0;
    a = (a - c) ^ rotate(c, 16);
    c = (c + b) | 0;
    b = (b - a) ^ rotate(a, 19);
    a = (a + c) | 0;
    c = (c - b) ^ rotate(b, 4);
    b = (b + a) | 0;
  }
  c = ((c ^ b) - rotate(b, 14)) | 0;
  a = ((a ^ c) - rotate(c, 11)) | 0;
  b = ((b ^ a) - rotate(a, 25)) | 0;
  c = ((c ^ b) - rotate(b, 16)) | 0;
  a = ((a ^ c) - rotate(c, 4)) | 0;
  b = ((b ^ a) - rotate(a, 14)) | 0;
  return ((c ^ b) - rotate(b, 24)) >>> 0;
}
