/** For formats that a parser reads, and in which a new tag takes the place of the old. */
import type { ParsedRow, ParsedSyntax } from "../format.ts";
import { countLineEnds } from "../lines.ts";

/** A new tag replaces the text's characters from `cutStart` to `cutEnd`, with `before` and `after` around it. */
export type CutRow = ParsedRow & { cutStart: number; cutEnd: number; before?: string; after?: string };

/** Gives the line, from 1, of offsets that never decrease and are not within a line end. */
export function lineCounter(text: string): (offset: number) => number {
  let [line, counted] = [1, 0];
  return (offset) => {
    line += countLineEnds(text.slice(counted, offset));
    counted = offset;
    return line;
  };
}

/** `spell` gives a tag as the format must write it. */
export function inPlace(
  text: string,
  rows: CutRow[],
  spell = (tag: string): string => tag,
): ReturnType<ParsedSyntax["readRows"]> {
  function write(tags: Int32Array, names: readonly string[]): string {
    const spellings = names.map((name) => spell(name));
    let [output, copied] = ["", 0];
    for (let token = 0; token < rows.length; token++) {
      const { cutStart, cutEnd, before = "", after = "" } = rows[token];
      output += text.slice(copied, cutStart) + before + spellings[tags[token]] + after;
      copied = cutEnd;
    }
    return output + text.slice(copied);
  }
  return { rows, write };
}
