import type { MultiwordPart } from "../text/tokenizer.ts";
import type { Row } from "./format.ts";

/** Whether a word is followed by another of the same multiword token. */
export const goesOn = (part: MultiwordPart | undefined): boolean =>
  part !== undefined && part.index + 1 < part.words.length;

/** A sentence as it was written, with spaces wherever the gaps are unknown. */
export function textOfRows(rows: readonly Row[]): string {
  let text = "";
  for (let index = 0; index < rows.length; index++) {
    const { fields, gap = " ", part } = rows[index];
    if (goesOn(part)) continue;
    text += (part?.text ?? fields[0]) + (index + 1 < rows.length ? gap : "");
  }
  return text;
}
