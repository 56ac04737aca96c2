/** How a model spells words before it looks at them. Output always keeps the user's own text. */
export type Normalization = "standard" | "none";

/** Below U+0300 nothing composes or decomposes under NFC, and the soft hyphen is the only invisible mark. */
const MAY_CHANGE = /[\u0300-\uffff\u00ad]/;
/** Soft hyphen, zero-width space, ZWNJ, ZWJ, direction marks, word joiner and the byte-order mark. */
const INVISIBLE = /[\u00ad\u200b-\u200f\u2060\ufeff]/g;

/** The standard normalisation: NFC without invisible marks, so that words that look the same are the same. */
export function normalize(text: string): string {
  if (!MAY_CHANGE.test(text)) return text;
  return (text.replace(INVISIBLE, "") || text).normalize("NFC");
}
