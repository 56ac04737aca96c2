/** Writes new sentences as CoNLL-U. */

import { CONLLU_COLUMNS, JOINER } from "../corpus/targets.ts";
import { SPACE, TAB } from "./ascii.ts";
import type { SentenceWriter, Source, TokenWriter } from "./format.ts";
import { goesOn } from "./running-text.ts";
import type { SentenceOutput } from "./sentence-output.ts";

const OTHER_SPACE = /[^\S \u00a0]/;
const [LEMMA, HEAD, MISC] = ["LEMMA", "HEAD", "MISC"].map((name) => CONLLU_COLUMNS.indexOf(name));

/** HEAD and DEPREL of a sentence's first word and of the others. */
const NO_TREE = [
  ["_", "_"],
  ["_", "_"],
];
const FLAT_TREE = [
  ["0", "root"],
  ["1", "dep"],
];
/** MISC of a word that a space follows, and of one that touches the next. */
const SPACINGS = ["_", "SpaceAfter=No"];
const RANGE_CELLS = "\t_".repeat(MISC - LEMMA);

/** Line ends and tabs become spaces. Other spacing is kept. */
const onOneLine = (text: string): string =>
  OTHER_SPACE.test(text) ? text.replace(/\s+/g, (space) => (OTHER_SPACE.test(space) ? " " : space)) : text;

/** Writes a sentence as it was written, with spaces wherever the gaps are unknown. */
function textWriter(output: SentenceOutput): SentenceWriter {
  const writeWord = output.words(([word]) => onOneLine(word));
  return (first, end) => {
    const { gapAfter, partOf } = output.corpus;
    for (let token = first; token < end; token++) {
      const part = partOf?.(token);
      if (goesOn(part)) continue;
      if (part) output.text(onOneLine(part.text));
      else writeWord(token);
      const gap = token + 1 < end ? (gapAfter?.(token) ?? " ") : "";
      if (gap === " ") output.byte(SPACE);
      else if (gap) output.text(onOneLine(gap));
    }
  };
}

/** Writes some of a row's cells, from the column `first` on. A tag's values take the place of the `usual` ones. */
function cellsWriter(
  output: SentenceOutput,
  columns: number[],
  first: number,
  usual: string[],
  ending: string,
): TokenWriter {
  const targets = usual.map((_, cell) => columns.indexOf(first + cell));
  const spell = (tag = ""): string => {
    const values = tag.split(JOINER);
    let cells = "";
    for (const [cell, target] of targets.entries())
      cells += `\t${(target >= 0 && values[target]) || usual[cell]}`;
    return cells + ending;
  };
  return targets.some((target) => target >= 0) ? output.tags(spell) : output.constant(spell());
}

function rowsWriter(output: SentenceOutput, columns: number[], placeholderHeads: boolean): SentenceWriter {
  const writeWord = output.words(([word]) => word);
  const writeTags = cellsWriter(output, columns, LEMMA, Array(HEAD - LEMMA).fill("_"), "");
  /** [whether it follows the first word][whether it touches the next] → the writer of a row from HEAD on. */
  const endWriters = (placeholderHeads && !columns.includes(HEAD) ? FLAT_TREE : NO_TREE).map((tree) =>
    SPACINGS.map((misc) => cellsWriter(output, columns, HEAD, [...tree, "_", misc], "\n")),
  );
  return (first, end) => {
    const { gapAfter, partOf } = output.corpus;
    for (let token = first, id = 1; token < end; token++, id++) {
      const part = partOf?.(token);
      // A range has the spacing, and its words have none.
      if (part?.index === 0) {
        const more = part.words.length - 1;
        const misc = SPACINGS[Number(gapAfter?.(token + more) === "")];
        output.text(`${id}-${id + more}\t${part.text}${RANGE_CELLS}\t${misc}\n`);
      }
      output.number(id, TAB);
      writeWord(token);
      writeTags(token);
      endWriters[Number(id > 1)][Number(!part && gapAfter?.(token) === "")](token);
    }
  };
}

/** Where a sentence came from, under names that none of CoNLL-U's own comments has. */
export function sourceComments(source: Source = {}): string[] {
  return Object.entries(source).map(
    ([name, value]) => `# source_${name.replace(/[\s=]/g, "_")} = ${value.replace(/\s+/g, " ")}`,
  );
}

/** `columns` is [target] → its column. */
export function conlluWriter(
  output: SentenceOutput,
  columns: number[],
  placeholderHeads = false,
): SentenceWriter {
  const writeText = textWriter(output);
  const writeRows = rowsWriter(output, columns, placeholderHeads);
  const [openId, openText, endLine] = ["# sent_id = ", "\n# text = ", "\n"].map((text) =>
    output.constant(text),
  );
  return (first, end, keys) => {
    if (keys?.source) for (const comment of sourceComments(keys.source)) output.text(`${comment}\n`);
    openId();
    output.sentenceNumber();
    openText();
    writeText(first, end);
    endLine();
    writeRows(first, end);
    endLine();
  };
}
