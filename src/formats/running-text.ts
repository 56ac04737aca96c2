import type { Row } from "./format.ts";

/** A sentence as it was written, with spaces wherever the gaps are unknown. */
export function textOfRows(rows: readonly Row[]): string {
  let text = "";
  for (const [index, { fields, gap = " ", part }] of rows.entries()) {
    if (part && part.index + 1 < part.words.length) continue;
    text += (part?.text ?? fields[0]) + (index + 1 < rows.length ? gap : "");
  }
  return text;
}
