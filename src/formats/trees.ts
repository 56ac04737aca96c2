/** Bracketed trees, as in the Penn Treebank: `(S (NP (DT The) (NN dog)) ...)`. A tree is a sentence, and its leaves are the tokens. */
import { normalizeTag } from "../corpus/targets.ts";
import { InputError } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { most } from "./evidence.ts";
import type { Format, ParsedSyntax } from "./format.ts";
import { type CutRow, inPlace, lineCounter } from "./in-place.ts";
import { endsLine } from "./lines.ts";
import { isSinica, sinica } from "./sinica.ts";

/** A no-break space may be part of a word. */
const GAP = "[ \\t\\r\\n\\ufeff]";
const ATOM = "[^ \\t\\r\\n\\ufeff()]+";
/** An opening bracket with any label, word and closing bracket that come next; a closing bracket; or stray text. */
const PART = new RegExp(`(\\(${GAP}*)(?:(${ATOM})(?:${GAP}+(${ATOM}))?(${GAP}*\\))?)?|\\)|${ATOM}`, "g");
/** Between trees, a line that opens with one of these is a comment, a licence or markup. */
const COMMENT_MARKS = "#%;*</`";
/** Traces and understood words, which some treebanks give an ordinary tag. */
const EMPTY_WORD = /^\*([A-Z0?]+|pro|con|exp|arb)\*(-\d+)?$/;
const ESCAPES = new Map([
  ["-LRB-", "("],
  ["-RRB-", ")"],
  ["-LSB-", "["],
  ["-RSB-", "]"],
  ["-LCB-", "{"],
  ["-RCB-", "}"],
]);
const NO_TAG = "_";
const [OPEN, CLOSE, SPACE, LINE_FEED] = [40, 41, 32, 10];

const escaped = (text: string): string => text.replaceAll("(", "-LRB-").replaceAll(")", "-RRB-");
const withoutComments = (lines: string[]): string =>
  lines.filter((line) => !COMMENT_MARKS.includes(line[0])).join("\n");
/** The atoms of each innermost pair of brackets. */
const leavesOf = (text: string): string[][] =>
  (text.match(/\([^()]*\)/g) ?? []).map((leaf) => leaf.slice(1, -1).trim().split(/\s+/));

/** Whether brackets nest, and nearly every word is in an innermost pair, after its tag. */
export function areTrees(lines: string[]): boolean {
  if (isSinica(lines)) return true;
  const text = withoutComments(lines);
  if (!/^\s*\([^\s()]*\s*\(|^\s*\(\s+[^\s()]+\s*\(/.test(text)) return false;
  const leaves = leavesOf(text);
  const strays = text.match(/\)\s*[^\s()]|\([^\s()]+\s+[^\s()]+\s+\(/g) ?? [];
  const isLeaf = (atoms: string[]): boolean => atoms.length === 2 || atoms.length === 3;
  return most(leaves, isLeaf) && 4 * strays.length <= leaves.length;
}

function readTrees(text: string, hasLemmas: boolean): CutRow[] {
  const rows: CutRow[] = [];
  const lineAt = lineCounter(text);
  const parts = new RegExp(PART);
  const lineEnd = /[\r\n]|$/g;
  let depth = 0;
  /** The depth of the leaf whose lemma is being passed over, which may hold brackets itself. */
  let lemmaDepth = Number.POSITIVE_INFINITY;
  let tree = { start: 0, line: 1, firstRow: 0 };
  const refuse = (reason: string, line = tree.line): never => {
    throw new InputError(reason, { line });
  };

  for (let part = parts.exec(text); part; part = parts.exec(text)) {
    const [whole, opening, label, word, closing] = part;
    const start = part.index;
    if (depth === 0 && opening) tree = { start, line: lineAt(start), firstRow: rows.length };
    else if (depth === 0) {
      if (whole === ")") refuse('this ")" closes nothing; remove it, or add its "("', lineAt(start));
      if (!COMMENT_MARKS.includes(whole[0]))
        refuse(`"${whole}" is outside any tree; put # before a comment, or check --format`, lineAt(start));
      lineEnd.lastIndex = start;
      parts.lastIndex = lineEnd.exec(text)?.index ?? text.length;
      continue;
    }
    const isInLemma = depth >= lemmaDepth;
    if (opening && ++depth > LIMITS.treeDepth)
      refuse(
        `the tree that starts here is more than ${LIMITS.treeDepth} brackets deep; look for a missing ")"`,
      );
    if (parts.lastIndex - tree.start > LIMITS.treeLength)
      refuse(
        `the tree that starts here is longer than ${LIMITS.treeLength} characters; look for a missing ")"`,
      );
    if (word && !closing && !isInLemma) {
      if (!hasLemmas)
        refuse(`expected ")" after "(${label} ${word}"; write each word as (TAG word)`, lineAt(start));
      lemmaDepth = depth;
    }
    if ((closing || whole === ")") && --depth < lemmaDepth) lemmaDepth = Number.POSITIVE_INFINITY;
    if (isInLemma || whole === ")") continue;
    if (!opening) refuse(`"${whole}" has no tag; write each word as (TAG word)`, lineAt(start));
    // The historical corpora end each tree with its name.
    const isName = label === "ID" && depth === 1 && /[,.:]\d/.test(word ?? "");
    if (!(word ?? (closing && label)) || label === "-NONE-" || EMPTY_WORD.test(word ?? "") || isName)
      continue;
    // A mark may stand alone, as in `(.)`, and is then its own tag.
    const cutStart = start + opening.length;
    rows.push({
      fields: [ESCAPES.get(word) ?? word ?? label],
      tag: label === NO_TAG || (!word && /[\p{L}\p{N}]/u.test(label)) ? undefined : normalizeTag(label),
      line: lineAt(start),
      opensSentence: rows.length === tree.firstRow,
      cutStart,
      cutEnd: word ? cutStart + label.length : cutStart,
      after: word ? "" : " ",
    });
  }
  if (depth > 0) refuse('the tree that starts here is never closed; add the missing ")"');
  return rows;
}

/** After the last line end, or before the last tree, that is outside all brackets. */
function lastBoundary(bytes: Uint8Array): number {
  let [boundary, depth, isComment] = [0, 0, false];
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    if (depth > 0) depth += Number(byte === OPEN) - Number(byte === CLOSE);
    else if (endsLine(byte)) [boundary, isComment] = [byte === LINE_FEED ? at + 1 : boundary, false];
    else if (byte === OPEN && !isComment) [boundary, depth] = [at, 1];
    else if (byte > SPACE && byte < 0x80) isComment = true;
  }
  // The reader refuses a tree past the limit, so there is no call to wait for its end.
  const isTooLong = depth > 0 && bytes.length - boundary > 4 * LIMITS.treeLength;
  return isTooLong ? bytes.findLastIndex((byte) => byte < 0x80) : boundary;
}

export const trees: Format = {
  open({ lines }): ParsedSyntax {
    if (isSinica(lines)) return sinica;
    const hasLemmas = most(leavesOf(withoutComments(lines)), (atoms) => atoms.length === 3);
    return {
      columnCount: 1,
      description: `leaves of (TAG word${hasLemmas ? " lemma" : ""}), but for empty ones such as -NONE-`,
      lastBoundary,
      readRows: (text) => inPlace(text, readTrees(text, hasLemmas), escaped),
    };
  },
  holds: { tags: true, columns: false, spaces: false },
  writeSentence(rows): string {
    const leaves = rows.map(({ fields, tag = NO_TAG }) => `(${escaped(tag)} ${escaped(fields[0])})`);
    return `(S ${leaves.join(" ")})\n`;
  },
};
