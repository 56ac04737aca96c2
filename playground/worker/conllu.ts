/** A corpus holds only words and tags. So the page keeps each sentence's CoNLL-U, and writes words and tags back into it. */
import { textOf } from "../work/sentences.ts";
import type { Sentence, Token } from "../work/work.ts";

export const TARGETS = "LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC".split(" ");
const COLUMNS = ["ID", "FORM", ...TARGETS];
const [FORM, MISC] = [1, 9];
const WORD_ROW = /^\d+\t/;
const NO_SPACE = "SpaceAfter=No";

const isJoinedIn = (row: string[]): boolean => (row[MISC] ?? "").split("|").includes(NO_SPACE);

/** The sentences with their own text, or nothing unless `text` is standard CoNLL-U with just those words. */
export function withConllu(sentences: readonly Sentence[], text: string): Sentence[] | undefined {
  const declared = /^#\s*global\.columns\s*=(.*)/m.exec(text)?.[1].trim().split(/\s+/) ?? COLUMNS;
  if (String(declared) !== String(COLUMNS)) return undefined;
  const blocks: string[][] = [];
  let comments: string[] = [];
  let isOpen = false;
  // Files that were put together keep their byte-order marks.
  for (const line of text.split(/(?:\r*\n|\r)\ufeff?/)) {
    if (line.trim() === "") isOpen = false;
    else if (!WORD_ROW.test(line) && !(isOpen && /^\d+\./.test(line))) comments.push(line);
    else {
      if (!isOpen || line.startsWith("1\t")) blocks.push([]);
      blocks[blocks.length - 1].push(...comments, line);
      [comments, isOpen] = [[], true];
    }
  }
  if (blocks.length !== sentences.length) return undefined;
  blocks.at(-1)?.push(...comments);
  const kept: Sentence[] = [];
  for (const [index, sentence] of sentences.entries()) {
    const rows = blocks[index].filter((line) => WORD_ROW.test(line)).map((line) => line.split("\t"));
    const isSame = sentence.tokens.every(({ word }, at) => word === rows[at]?.[FORM]);
    if (!isSame || rows.length !== sentence.tokens.length) return undefined;
    const tokens = sentence.tokens.map((token, at) => ({ ...token, isJoined: isJoinedIn(rows[at]) }));
    kept.push({ ...sentence, tokens, conllu: blocks[index].join("\n") });
  }
  return kept;
}

function bareLines({ id, tokens }: Sentence): string[] {
  const rows = tokens.map(
    ({ word, isJoined }, at) => `${at + 1}\t${word}${"\t_".repeat(7)}\t${isJoined ? NO_SPACE : "_"}`,
  );
  return [`# sent_id = playground-${id}`, `# text = ${textOf(tokens)}`, ...rows];
}

/** The text that the rows spell, in which a multiword token stands for its words. */
function textIn(lines: string[]): string {
  const tokens: Token[] = [];
  let covered = 0;
  for (const row of lines.map((line) => line.split("\t"))) {
    const [, first, last = first] = /^(\d+)(?:-(\d+))?$/.exec(row[0]) ?? [];
    if (first === undefined || Number(first) <= covered) continue;
    tokens.push({ word: row[FORM], isJoined: isJoinedIn(row) });
    covered = Number(last);
  }
  return textOf(tokens);
}

function linesOf(sentence: Sentence, column: number): string[] {
  let next = 0;
  let isRespelled = false;
  const lines = (sentence.conllu?.split("\n") ?? bareLines(sentence)).map((line) => {
    if (!WORD_ROW.test(line)) return line;
    const [row, { word, tag = "_" }] = [line.split("\t"), sentence.tokens[next++]];
    isRespelled ||= word !== row[FORM];
    return row.with(FORM, word).with(column, tag).join("\t");
  });
  return lines.map((line) =>
    isRespelled && /^#\s*text\s*=/.test(line) ? `# text = ${textIn(lines)}` : line,
  );
}

export function toConllu(sentences: readonly Sentence[], target: string): string {
  return sentences.map((sentence) => `${linesOf(sentence, COLUMNS.indexOf(target)).join("\n")}\n\n`).join("");
}
