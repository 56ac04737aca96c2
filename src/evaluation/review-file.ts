/** Writes sentences to be corrected. */
import { stringifyCsv } from "#csv";
import { type Sentences, UNLABELLED } from "../corpus/corpus.ts";
import { TypeInterner } from "../corpus/interner.ts";
import { CONLLU_COLUMNS, JOINER } from "../corpus/targets.ts";
import type { SpacedCorpus } from "../formats/format.ts";
import { formatNamed } from "../formats/index.ts";
import { glance } from "../formats/lines.ts";
import { SentenceOutput } from "../formats/sentence-output.ts";
import { rowFormatter } from "../formats/write.ts";
import { mapTypes } from "./contexts.ts";
import type { ReviewedSentence, ReviewedToken } from "./review.ts";

/** A sentence as CoNLL-U, with the names of its columns and the index of the one to fill. */
export interface ReviewSource {
  words: string[];
  lines: string[];
  names: readonly string[];
  target: number;
  /** [token] → its cells that CoNLL-U has no column for, each as `name=value`. */
  cells?: string[][];
}

/** What an earlier review added, and this one replaces. */
const EARLIER_MARK = /(^|\|)CHECK=\d\.\d\d(\|Or=[^|]*)?$/;
const EARLIER_NOTE = /^# (confidence = \d\.\d{3}$|token \d+ = CHECK=)/;
const RANGE_OR_EMPTY_NODE = /[-.]/;

const oneLine = (text: string): string => text.replace(/[\t\n\r]/g, " ");

/** Sentences that came with no more than their words, and perhaps their spacing. The first line is the id's. */
export function sourcesOf(
  text: Sentences & Pick<SpacedCorpus, "gapAfter" | "partOf">,
  idOf: (sentence: number) => number | string,
  target: number,
): ReviewSource[] {
  const [forms] = text.types.columns;
  const labels = new Int32Array(text.tokens.length).fill(UNLABELLED);
  const untagged = { ...text, types: { columns: [forms.map(oneLine)] }, labels, labelNames: [] };
  const written = glance(new SentenceOutput(formatNamed("conllu"), {}).write(untagged).bytes).split("\n\n");
  return mapTypes(text, (type) => forms[type]).map((words, sentence) => {
    const lines = written[sentence].split("\n");
    lines[0] = `# sent_id = ${idOf(sentence)}`;
    return { words, lines, names: CONLLU_COLUMNS, target };
  });
}

/** The sources of sentences that have none but their own tokens. */
function ownSources(sentences: readonly ReviewedSentence[]): ReviewSource[] {
  const types = new TypeInterner();
  const tokens = sentences.flatMap((sentence) => sentence.tokens.map(({ text }) => types.addWord(text)));
  const sentenceStarts = new Int32Array(sentences.length + 1);
  for (const [at, { tokens }] of sentences.entries())
    sentenceStarts[at + 1] = sentenceStarts[at] + tokens.length;
  const text = { types: types.table, tokens: new Int32Array(tokens), sentenceStarts };
  return sourcesOf(text, (at) => sentences[at].number, CONLLU_COLUMNS.indexOf("UPOS"));
}

/** A value as it can stand in MISC. */
const inMisc = (value: string): string => oneLine(value).replaceAll("|", ";");

/** The mark on a token that is less sure than `threshold`, or else an empty string. */
function markOf({ confidence, alternative }: ReviewedToken, threshold: number): string {
  if (confidence >= threshold) return "";
  return `CHECK=${confidence.toFixed(2)}${alternative === null ? "" : `|Or=${inMisc(alternative)}`}`;
}

function writeSentence(sentence: ReviewedSentence, source: ReviewSource, threshold: number): string {
  const { names, target } = source;
  const [id, misc] = [names.indexOf("ID"), names.indexOf("MISC")];
  const notes = [`# confidence = ${sentence.confidence.toFixed(3)}`];
  const rows: string[] = [];
  let next = 0;
  for (const line of source.lines) {
    const cells = line.split("\t");
    const isComment = line[0] === "#" && (id === 0 || cells.length === 1);
    if (isComment || (id >= 0 && RANGE_OR_EMPTY_NODE.test(cells[id]))) {
      if (!EARLIER_NOTE.test(line)) rows.push(line);
      continue;
    }
    const marks = source.cells?.[next].slice() ?? [];
    const token = sentence.tokens[next++];
    for (const [name, value] of token.further ? Object.entries(token.further) : []) {
      if (names.includes(name)) cells[names.indexOf(name)] = oneLine(value);
      else marks.push(`${name}=${inMisc(value)}`);
    }
    const mark = markOf(token, threshold);
    if (mark) marks.push(mark);
    cells[target] = oneLine(token.tag);
    if (misc < 0 || misc === target) for (const each of marks) notes.push(`# token ${next} = ${each}`);
    else {
      const kept = cells[misc] === "_" ? "" : cells[misc].trim().replace(EARLIER_MARK, "");
      if (kept !== "" && kept !== "_") marks.unshift(kept);
      cells[misc] = marks.length > 0 ? marks.join("|") : "_";
    }
    rows.push(cells.join("\t"));
  }
  const afterId = rows.findIndex((line) => /^# ?sent_id/.test(line)) + 1;
  return `${rows.slice(0, afterId).concat(notes, rows.slice(afterId)).join("\n")}\n\n`;
}

/**
 * Sentences to correct, as CoNLL-U. A token less sure than `threshold` is marked in the last column, which
 * training ignores, so the corrected file needs no cleaning. `sources` has the input's sentences, in order.
 */
export function formatReview(
  sentences: readonly ReviewedSentence[],
  threshold = 0.9,
  sources?: readonly ReviewSource[],
): string {
  const own = sources ? sentences.map(({ number }) => sources[number - 1]) : ownSources(sentences);
  return sentences.map((sentence, at) => writeSentence(sentence, own[at], threshold)).join("");
}

/**
 * Sentences to correct, as CSV. The marks stand left of the words, where training does not look. Without a
 * byte-order mark, Excel would not read the file as UTF-8.
 */
export function formatReviewSheet(
  sentences: readonly ReviewedSentence[],
  threshold: number,
  target = "tag",
): string {
  const further = Object.keys(sentences[0]?.tokens[0].further ?? {});
  const targets = further.length > 0 ? [target, ...further] : undefined;
  const formatRows = rowFormatter("csv", { targets });
  const bodies = sentences.map(({ tokens, number }) => {
    const rows = tokens.map((token) => ({
      fields: [markOf(token, threshold), token.text],
      tag: [token.tag, ...Object.values(token.further ?? {})].join(JOINER),
    }));
    return formatRows(rows, number);
  });
  const header = stringifyCsv([["sentence", "check", "word", target, ...further]], {
    bom: true,
    escape_formulas: true,
  });
  return header + bodies.join("");
}
