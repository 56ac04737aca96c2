/** A corpus holds only words and tags. So the page keeps each sentence's CoNLL-U, and writes the tags back into it. */
import { textOf } from "../work/sentences.ts";
import type { Sentence } from "../work/work.ts";

const COLUMNS = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC".split(" ");
const WORD_ROW = /^\d+\t/;
const NO_SPACE = "SpaceAfter=No";

export const isConlluTarget = (name?: string): name is string => COLUMNS.indexOf(name ?? "") > 1;

/** The sentences with their own text, or nothing unless `text` is standard CoNLL-U with just those words. */
export function withConllu(sentences: readonly Sentence[], text: string): Sentence[] | undefined {
  const declared = /^#\s*global\.columns\s*=(.*)/m.exec(text)?.[1].trim().split(/\s+/) ?? COLUMNS;
  if (String(declared) !== String(COLUMNS)) return undefined;
  const blocks: string[][] = [];
  let comments: string[] = [];
  let isOpen = false;
  for (const line of text.split(/[\r]*\n|\r/)) {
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
    const isSame = sentence.tokens.every(({ word }, at) => word === rows[at]?.[1]);
    if (!isSame || rows.length !== sentence.tokens.length) return undefined;
    const tokens = sentence.tokens.map((token, at) => ({
      ...token,
      isJoined: rows[at][9].includes(NO_SPACE),
    }));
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

export function toConllu(sentences: readonly Sentence[], target: string): string {
  const column = COLUMNS.indexOf(target);
  const blocks = sentences.map((sentence) => {
    let next = 0;
    const lines = (sentence.conllu?.split("\n") ?? bareLines(sentence)).map((line) => {
      if (!WORD_ROW.test(line)) return line;
      const { tag = "_" } = sentence.tokens[next++];
      return line.split("\t").with(column, tag).join("\t");
    });
    return `${lines.join("\n")}\n\n`;
  });
  return blocks.join("");
}
