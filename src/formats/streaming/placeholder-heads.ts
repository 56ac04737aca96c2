/** Some tools refuse CoNLL-U without a tree. */
import { encodeText, glance } from "../lines.ts";

/** A word's row, from its start: up to its HEAD, with its ID; and then its HEAD and DEPREL. */
const WORD_ROW = /^((\d+)\t(?:[^\t\r\n]*\t){5})([^\t\r\n]*)\t[^\t\r\n]*/gm;
/** Where a sentence's first word is. */
const FIRST_WORD = /^(?=1\t)/m;

/** In each sentence that has no heads, makes the first word the root and the head of the others. */
export function withPlaceholderHeads(conllu: Uint8Array): Uint8Array {
  const sentences = glance(conllu)
    .split(FIRST_WORD)
    .map((rows) => {
      if ([...rows.matchAll(WORD_ROW)].some(([, , , head]) => head !== "_")) return rows;
      return rows.replace(WORD_ROW, (_, before, id) => before + (id === "1" ? "0\troot" : "1\tdep"));
    });
  return encodeText(sentences.join(""));
}
