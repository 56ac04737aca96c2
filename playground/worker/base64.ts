import { strFromU8, strToU8 } from "fflate";

/** `btoa` and `atob` take a character for each byte, which is Latin-1. */
const AS_LATIN_1 = true;

export const toBase64 = (bytes: Uint8Array): string => btoa(strFromU8(bytes, AS_LATIN_1));

export const fromBase64 = (text: string): Uint8Array<ArrayBuffer> => strToU8(atob(text), AS_LATIN_1);
