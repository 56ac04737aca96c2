/** Bracketed trees, as in the Penn Treebank: `(S (NP (DT The) (NN dog)) ...)`. A tree is a sentence, and its leaves are the tokens. */

import { normalizeTag } from "../../corpus/targets.ts";
import { InputError } from "../../errors.ts";
import { LIMITS } from "../../limits.ts";
import { CLOSE_BRACKET, HASH, LINE_FEED, OPEN_BRACKET, SPACE } from "../ascii.ts";
import type { Fault, Format, ParsedSyntax, SyntaxOptions } from "../format.ts";
import { endsLine } from "../lines.ts";
import { type CutRow, inPlace, lineCounter } from "../reading/in-place.ts";
import { looksLikeTag, most, ownTagTest } from "../recognition/evidence.ts";
import { isSinica, sinica } from "./sinica.ts";

/** A no-break space may be part of a word. */
const GAP = "[ \\t\\r\\n\\ufeff]";
const ATOM = "[^ \\t\\r\\n\\ufeff()]+";
/** An opening bracket with any label, word and closing bracket that come next; a closing bracket; or stray text. */
const PART = new RegExp(`(\\(${GAP}*)(?:(${ATOM})(?:${GAP}+(${ATOM}))?(${GAP}*\\))?)?|\\)|${ATOM}`, "g");
/** No tree goes on past a line that opens with a comment, or with the unlabelled bracket of a root. */
const FRESH_START = /(?<=[\r\n])(?=#|\([ \t\r\n]*\()/;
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
/** This many leaves, with no word astray among them, are no accident. */
const MANY_LEAVES = 20;
const NO_TAG = "_";
const THIS_TREE = "the tree that starts here";
const MEND = 'look for a missing ")"';
const UNBALANCED = "unbalanced brackets";

function partAt(text: string, from: number): RegExpExecArray | null {
  PART.lastIndex = from;
  return PART.exec(text);
}

const escaped = (text: string): string => text.replaceAll("(", "-LRB-").replaceAll(")", "-RRB-");
const withoutComments = (lines: string[]): string =>
  lines.filter((line) => !COMMENT_MARKS.includes(line[0])).join("\n");
/** The atoms of each innermost pair of brackets. */
const leavesOf = (text: string): string[][] =>
  (text.match(/\([^()]*\)/g) ?? []).map((leaf) => leaf.slice(1, -1).trim().split(/\s+/));

/** Whether brackets nest, and the words are in the innermost pairs, after their tags. */
export function areTrees(lines: string[], options: SyntaxOptions): boolean {
  if (isSinica(lines)) return true;
  const text = withoutComments(lines);
  if (!/^\s*\(\s*([^\s()]+\s*)?\(/.test(text)) return false;
  const leaves = leavesOf(text).filter((atoms) => atoms.length > 1);
  const strays = text.match(/\)\s*[^\s()]|\([^\s()]+\s+[^\s()]+\s+\(/g) ?? [];
  if (!most(leaves, (atoms) => atoms.length <= 3) || 4 * strays.length > leaves.length) return false;
  // New tags replace these, so text to be tagged must not be Lisp, or remarks within remarks.
  const isOwn = ownTagTest(options);
  const isPlain = most(leaves, ([tag]) => looksLikeTag(tag) || isOwn(tag));
  return (
    !options.model || isPlain || (leaves.length >= MANY_LEAVES && MANY_LEAVES * strays.length < leaves.length)
  );
}

/** The token that a bracket holds, if any. A mark may stand alone, as in `(.)`, and is then its own tag. */
function leafOf(label: string, word: string | undefined, at: number): Omit<CutRow, "line"> | undefined {
  if (word === undefined) {
    const tag = /[\p{L}\p{N}]/u.test(label) ? undefined : normalizeTag(label);
    return { fields: [label], tag, cutStart: at, cutEnd: at, after: " " };
  }
  // The historical corpora end each tree with its name.
  if (label === "-NONE-" || EMPTY_WORD.test(word) || (label === "ID" && /,.*\d$/.test(word)))
    return undefined;
  const tag = label === NO_TAG ? undefined : normalizeTag(label);
  return { fields: [ESCAPES.get(word) ?? word], tag, cutStart: at, cutEnd: at + label.length };
}

function refuse(reason: string, line: number): never {
  throw new InputError(reason, { line });
}

class TreeReader {
  readonly rows: CutRow[] = [];
  readonly faults: Fault[] = [];
  readonly #hasLemmas: boolean;
  readonly #lineAt: (offset: number) => number;

  constructor(text: string, hasLemmas: boolean) {
    this.#hasLemmas = hasLemmas;
    this.#lineAt = lineCounter(text);
    let offset = 0;
    for (const section of text.split(FRESH_START)) {
      this.#readSection(section, offset);
      offset += section.length;
    }
  }

  #readSection(text: string, offset: number): void {
    for (let part = partAt(text, 0), end = 0; part; part = partAt(text, end)) {
      const [{ 0: whole, index }, line] = [part, this.#lineAt(offset + part.index)];
      end = index + whole.length;
      if (whole[0] === "(") end = this.#readTree(text, index, offset);
      else if (whole === ")")
        this.faults.push({
          line,
          reason: 'a ")" closes nothing',
          outcome: "and is passed over",
          kind: UNBALANCED,
        });
      else if (COMMENT_MARKS.includes(whole[0])) end = index + text.slice(index).search(/[\r\n]|$/);
      else refuse(`"${whole}" is outside any tree; put # before a comment, or check --format`, line);
    }
  }

  /** Gives where the tree ends. */
  #readTree(text: string, start: number, offset: number): number {
    const [line, firstRow] = [this.#lineAt(offset + start), this.rows.length];
    let depth = 0;
    /** The depth of the leaf whose lemma is being passed over, which may hold brackets itself. */
    let lemmaDepth = Number.POSITIVE_INFINITY;
    for (let part = partAt(text, start), end = start; part; part = partAt(text, end)) {
      const { 0: whole, 1: opening, 2: label, 3: word, 4: closing, index } = part;
      // A lemma has no leaf within it, so one that lacks a bracket hides no word.
      if (word) lemmaDepth = Number.POSITIVE_INFINITY;
      const isInLemma = depth >= lemmaDepth;
      end = index + whole.length;
      if (opening && ++depth > LIMITS.treeDepth)
        refuse(`${THIS_TREE} is more than ${LIMITS.treeDepth} brackets deep; ${MEND}`, line);
      if (end - start > LIMITS.treeLength)
        refuse(`${THIS_TREE} is longer than ${LIMITS.treeLength} characters; ${MEND}`, line);
      if (!isInLemma && whole !== ")") {
        const here = this.#lineAt(offset + index);
        const hasMore = word && !closing && partAt(text, end);
        if (!opening) refuse(`"${whole}" has no tag; write each word as (TAG word)`, here);
        if (hasMore && !this.#hasLemmas)
          refuse(`expected ")" after "(${label} ${word}"; write each word as (TAG word)`, here);
        if (hasMore) lemmaDepth = depth;
        const leaf = label && (word || closing) && leafOf(label, word, offset + index + opening.length);
        if (leaf) this.rows.push({ line: here, opensSentence: this.rows.length === firstRow, ...leaf });
      }
      if ((closing || whole === ")") && --depth < lemmaDepth) lemmaDepth = Number.POSITIVE_INFINITY;
      if (depth === 0) return end;
    }
    const reason = `${THIS_TREE} is never closed`;
    // Where roots have labels, a bracket at the margin may open the next tree, or be a part of this one.
    if (partAt(text, start)?.[2] && /[\r\n]\(/.test(text.slice(start))) refuse(`${reason}; ${MEND}`, line);
    this.faults.push({ line, reason, outcome: "and is read as one sentence", kind: UNBALANCED });
    return text.length;
  }
}

/** Whether FRESH_START holds at an offset. */
function startsAfresh(bytes: Uint8Array, at: number): boolean {
  if (bytes[at] !== OPEN_BRACKET) return bytes[at] === HASH;
  let next = at + 1;
  while (bytes[next] <= SPACE) next++;
  return bytes[next] === OPEN_BRACKET;
}

/** After the last line end, or before the last tree, that is outside all brackets. */
function lastBoundary(bytes: Uint8Array): number {
  let [boundary, depth, isComment] = [0, 0, false];
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    if (depth > 0 && endsLine(byte) && startsAfresh(bytes, at + 1)) [boundary, depth] = [at + 1, 0];
    else if (depth > 0) depth += Number(byte === OPEN_BRACKET) - Number(byte === CLOSE_BRACKET);
    else if (endsLine(byte)) [boundary, isComment] = [byte === LINE_FEED ? at + 1 : boundary, false];
    else if (byte === OPEN_BRACKET && !isComment) [boundary, depth] = [at, 1];
    else isComment ||= COMMENT_MARKS.includes(String.fromCharCode(byte));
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
      readRows(text) {
        const { rows, faults } = new TreeReader(text, hasLemmas);
        return { ...inPlace(text, rows, escaped), faults };
      },
    };
  },
  holds: { tags: true, columns: false, spaces: false },
  writer: (output) =>
    output.eachToken(
      [output.tags((tag = NO_TAG) => `(${escaped(tag)} `), output.words(([word]) => `${escaped(word)})`)],
      { open: "(S ", between: " ", close: ")\n" },
    ),
};
