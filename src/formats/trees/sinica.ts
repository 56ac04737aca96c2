/** The Sinica Treebank's trees, one to a line: `#1:1.[7] S(theme:NP(Head:Nhaa:我)|Head:VA4:走)#。(PERIODCATEGORY)`. */
import { normalizeTag } from "../../corpus/targets.ts";
import { InputError } from "../../errors.ts";
import type { ParsedSyntax } from "../format.ts";
import { boundaryAfter, isBlank } from "../lines.ts";
import { type CutRow, inPlace, lineCounter } from "../reading/in-place.ts";
import { most } from "../recognition/evidence.ts";

const OPENING = /^\s*#\d+:\S* +[^\s()]+\([^\s():]+:/;
/** A leaf's tag and word, or the mark after the tree and its tag. */
const TOKEN = /:([^:()|]+):([^:()|]+)(?=[|)])|(?<=\)#)\s*([^\s#]{1,20}?)\s*\(([^\s()]+)\)/g;

export function isSinica(lines: string[]): boolean {
  return most(
    lines.filter((line) => !isBlank(line)),
    (line) => OPENING.test(line),
  );
}

function readLeaves(text: string): CutRow[] {
  const rows: CutRow[] = [];
  const lineAt = lineCounter(text);
  for (const { 0: tree, index: start } of text.matchAll(/\S[^\r\n]*/g)) {
    const [line, first] = [lineAt(start), rows.length];
    if (!OPENING.test(tree))
      throw new InputError("this is not a Sinica tree, as the lines before it are; mend or remove it", {
        line,
      });
    for (const { 0: whole, 1: leafTag, 2: word, 3: mark, 4: markTag, index } of tree.matchAll(TOKEN)) {
      const tag = leafTag ?? markTag;
      const cutStart = start + index + (word ? 1 : whole.length - tag.length - 1);
      const place = { line, opensSentence: rows.length === first, cutStart, cutEnd: cutStart + tag.length };
      rows.push({ fields: [word ?? mark], tag: normalizeTag(tag), ...place });
    }
  }
  return rows;
}

export const sinica: ParsedSyntax = {
  columnCount: 1,
  description: "leaves of role:TAG:word",
  lastBoundary: boundaryAfter(),
  readRows: (text) => inPlace(text, readLeaves(text)),
};
