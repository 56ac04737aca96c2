/** A copy of `bytes` in `spare` if that is large enough, or else in a new buffer with room for tags. */
export function copyInto(spare: ArrayBuffer | undefined, bytes: Uint8Array): Uint8Array<ArrayBuffer> {
  const buffer = spare && spare.byteLength >= bytes.length ? spare : new ArrayBuffer(2 * bytes.length);
  const copy = new Uint8Array(buffer, 0, bytes.length);
  copy.set(bytes);
  return copy;
}
