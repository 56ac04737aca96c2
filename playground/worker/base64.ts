/** Bytes in one call's arguments, which engines limit. */
const STEP = 8192;

export function toBase64(bytes: Uint8Array): string {
  let characters = "";
  for (let at = 0; at < bytes.length; at += STEP)
    characters += String.fromCharCode(...bytes.subarray(at, at + STEP));
  return btoa(characters);
}

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const characters = atob(text);
  return new Uint8Array(characters.length).map((_, at) => characters.charCodeAt(at));
}
