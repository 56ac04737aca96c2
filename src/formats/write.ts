import { type CorpusInput, toCorpus } from "../corpus/builder.ts";
import { type Corpus, sentenceCount } from "../corpus/corpus.ts";
import { joinTargets } from "../corpus/joined-tags.ts";
import { targetsIn, valuesOf } from "../corpus/targets.ts";
import { InputError } from "../errors.ts";
import type { FormatName, FormatOptions, Row, SpacedCorpus, WriterOptions } from "./format.ts";
import { formatNamed } from "./index.ts";
import { parseCorpus } from "./parse.ts";
import { TEXT_END } from "./vertical.ts";

interface WriteOptions {
  /** For `inline`: what stands between a word and its tag. The default is a slash. */
  separator?: string;
  /** Leaves out every input column but the word. */
  wordsOnly?: boolean;
}

function rowsOf(corpus: SpacedCorpus, sentence: number): Row[] {
  const { types, tokens, sentenceStarts, labels, labelNames, gapAfter, partOf } = corpus;
  const rows: Row[] = [];
  for (let token = sentenceStarts[sentence]; token < sentenceStarts[sentence + 1]; token++)
    rows.push({
      fields: types.columns.map((column) => column[tokens[token]]),
      tag: labelNames[labels[token]],
      gap: gapAfter?.(token),
      part: partOf?.(token),
    });
  return rows;
}

function cannotHold(format: FormatName, { fields, tag }: Row, sentence?: number): InputError {
  const token = JSON.stringify(fields.length > 1 ? fields : fields[0]);
  const tagged = tag === undefined ? "" : ` with the tag ${JSON.stringify(tag)}`;
  const remedy = format === "inline" ? "try another --to-separator, or write jsonl" : "write jsonl";
  return new InputError(
    `${format} cannot hold ${token}${tagged}${sentence ? ` (sentence ${sentence})` : ""}; ${remedy}, which holds anything`,
  );
}

/** Refuses an empty word, and white space that would be read as the end of a field. */
export function checkRow(row: Row, name: FormatName, options: WriterOptions, sentence?: number): void {
  if (name === "jsonl" || name === "csv") return;
  const { holds } = formatNamed(name);
  const unsafe = holds.spaces ? /[\t\r\n]/ : /[ \t\r\n]/;
  const isUnsafe =
    row.fields.some((field) => unsafe.test(field)) ||
    (holds.tags && valuesOf(row.tag ?? "", options).some((value) => unsafe.test(value)));
  if (isUnsafe || row.fields[0] === "") throw cannotHold(name, row, sentence);
}

/** Writes sentences that follow `before` others, if that is known. `scores` is [sentence] → further keys for JSON. */
export function writeSentences(
  corpus: SpacedCorpus,
  name: FormatName,
  { before, scores, ...options }: WriterOptions & { before?: number; scores?: readonly object[] },
): string {
  const { holds, writeSentence } = formatNamed(name);
  const kept = holds.columns ? corpus : withWordsOnly(corpus);
  const { tokens, labels, sentenceStarts } = corpus;
  const [checkedTypes, checkedLabels] = [new Set<number>(), new Set<number>()];
  const texts = Array.from({ length: sentenceCount(corpus) }, (_, sentence) => {
    const rows = rowsOf(kept, sentence);
    const number = before === undefined ? 0 : before + sentence + 1;
    for (let index = 0, token = sentenceStarts[sentence]; index < rows.length; index++, token++) {
      if (checkedTypes.has(tokens[token]) && checkedLabels.has(labels[token])) continue;
      checkRow(rows[index], name, options, number);
      checkedTypes.add(tokens[token]);
      checkedLabels.add(labels[token]);
    }
    return writeSentence(rows, number, options, scores?.[sentence]);
  });
  return texts.join("");
}

function withWordsOnly(corpus: SpacedCorpus): SpacedCorpus {
  return { ...corpus, types: { columns: corpus.types.columns.slice(0, 1) } };
}

/** Refuses text that would be read as something else, such as a word that looks like a comment or a header. */
function checkReadsBack(text: string, corpus: Corpus, format: FormatName, options: FormatOptions): void {
  let copy: Corpus;
  try {
    copy = parseCorpus(text, { ...options, format, columnCount: corpus.types.columns.length });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(
      `${format} cannot hold this corpus, which would not read back (${error.message}); write jsonl`,
    );
  }
  const hasTags = formatNamed(format).holds.tags;
  const { types, tokens, labels, labelNames, sentenceStarts } = corpus;
  const isSame = (token: number, sentence: number): boolean =>
    token < copy.sentenceStarts[sentence + 1] &&
    copy.sentenceStarts[sentence] === sentenceStarts[sentence] &&
    copy.types.columns.length === types.columns.length &&
    copy.types.columns.every((texts, at) => texts[copy.tokens[token]] === types.columns[at][tokens[token]]) &&
    (!hasTags || labelNames[labels[token]] === copy.labelNames[copy.labels[token]]);
  for (let token = 0, sentence = 0; token < tokens.length; token++) {
    while (token >= sentenceStarts[sentence + 1]) sentence++;
    if (!isSame(token, sentence))
      throw cannotHold(format, rowsOf(corpus, sentence)[token - sentenceStarts[sentence]], sentence + 1);
  }
}

/**
 * Writes a corpus, refusing one that the format cannot hold: reading the result gives the same corpus.
 * `tokens` and `text` are for words alone, and leave the tags out.
 */
export function formatCorpus(input: CorpusInput, format: FormatName, options: WriteOptions = {}): string {
  const { holds, writeHeader, startText, writeFooter } = formatNamed(format);
  const whole = toCorpus(input);
  const corpus = options.wordsOnly ? withWordsOnly(whole) : whole;
  const columnCount = corpus.types.columns.length;
  if (columnCount > 1 && !holds.columns) {
    throw new InputError(
      `${format} holds only words, but each token has ${columnCount} input columns; give --words-only to leave the rest out, or write columns, csv or jsonl`,
    );
  }
  const writing = { ...options, target: corpus.target, integerTargets: corpus.integerTargets };
  const targets = corpus.further && holds.tags ? targetsIn(corpus).map(({ name }) => name) : undefined;
  if (targets && !holds.targets)
    throw new InputError(
      `${format} has a place for one tag; give --column one name, or write conllu, columns, csv or jsonl`,
    );
  const sentences = writeSentences(targets ? joinTargets(corpus) : corpus, format, {
    ...writing,
    targets,
    before: 0,
  });
  const text =
    (writeHeader?.(columnCount, targets) ?? "") +
    (startText ? startText(1) + sentences + TEXT_END : sentences) +
    (writeFooter?.() ?? "");
  // Raw text has no tokens of its own to compare.
  if (format !== "text" && corpus.tokens.length > 0) checkReadsBack(text, corpus, format, writing);
  return text;
}
