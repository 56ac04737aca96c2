import { type CorpusInput, toCorpus } from "../corpus/builder.ts";
import { type Corpus, UNLABELLED } from "../corpus/corpus.ts";
import { StringInterner } from "../corpus/interner.ts";
import { joinTargets } from "../corpus/joined-tags.ts";
import { targetsIn, valuesOf } from "../corpus/targets.ts";
import { InputError } from "../errors.ts";
import { range } from "../runtime/range.ts";
import type { FormatName, FormatOptions, Row, SpacedCorpus, WriterOptions } from "./format.ts";
import { formatNamed } from "./index.ts";
import { glance } from "./lines.ts";
import { parseCorpus } from "./parse.ts";
import { SentenceNumberer, SentenceOutput } from "./sentence-output.ts";
import { TEXT_END } from "./vertical.ts";

interface WriteOptions {
  /** For `inline`: what stands between a word and its tag. The default is a slash. */
  separator?: string;
  /** Leaves out every input column but the word. */
  wordsOnly?: boolean;
}

/** The error names the token's line if that is known, and otherwise its sentence. */
function cannotHold(format: FormatName, { fields, tag }: Row, token = 0, corpus?: SpacedCorpus): InputError {
  const line = corpus?.lineOf?.(token);
  const sentence = corpus?.sentenceStarts.findIndex((start) => start > token);
  const words = JSON.stringify(fields.length > 1 ? fields : fields[0]);
  const tagged = tag === undefined ? "" : ` with the tag ${JSON.stringify(tag)}`;
  const place = sentence && !line ? ` (sentence ${sentence})` : "";
  const remedy = format === "inline" ? "try another --to-separator, or write jsonl" : "write jsonl";
  return new InputError(`${format} cannot hold ${words}${tagged}${place}; ${remedy}, which holds anything`, {
    line,
  });
}

/** Refuses an empty word, and white space that would be read as the end of a field. */
export function checkRow(
  row: Row,
  name: FormatName,
  options: WriterOptions,
  token?: number,
  corpus?: SpacedCorpus,
): void {
  if (name === "jsonl" || name === "csv") return;
  const { holds } = formatNamed(name);
  const unsafe = holds.spaces ? /[\t\r\n]/ : /[ \t\r\n]/;
  const isUnsafe =
    row.fields.some((field) => unsafe.test(field)) ||
    (holds.tags && valuesOf(row.tag ?? "", options).some((value) => unsafe.test(value)));
  if (isUnsafe || row.fields[0] === "") throw cannotHold(name, row, token, corpus);
}

/** An output that refuses what its format cannot hold. */
export function openOutput(name: FormatName, options: WriterOptions): SentenceOutput {
  return new SentenceOutput(formatNamed(name), options, (row, token, corpus) =>
    checkRow(row, name, options, token, corpus),
  );
}

/** Makes a function that writes one sentence, whatever its rows hold. */
export function rowFormatter(
  name: FormatName,
  options: WriterOptions = {},
): (rows: Row[], number: number) => string {
  const output = new SentenceOutput(formatNamed(name), options);
  const numberer = new SentenceNumberer();
  return (rows, number) => {
    const tokens = range(rows.length);
    const labelNames = new StringInterner();
    const sentence = output.write({
      types: {
        columns: (rows[0]?.fields ?? []).map((_, column) => rows.map(({ fields }) => fields[column])),
      },
      tokens,
      sentenceStarts: Int32Array.of(0, rows.length),
      labels: Int32Array.from(rows, ({ tag }) => (tag === undefined ? UNLABELLED : labelNames.add(tag))),
      labelNames: labelNames.strings,
      gapAfter: (token) => rows[token].gap ?? " ",
      partOf: (token) => rows[token].part,
    });
    return glance(numberer.fill(sentence, number - 1));
  };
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
    if (isSame(token, sentence)) continue;
    const fields = types.columns.map((column) => column[tokens[token]]);
    throw cannotHold(format, { fields, tag: labelNames[labels[token]] }, token, corpus);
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
  const written = openOutput(format, { ...writing, targets }).write(targets ? joinTargets(corpus) : corpus);
  const sentences = glance(new SentenceNumberer().fill(written, 0));
  const text =
    (writeHeader?.(columnCount, targets) ?? "") +
    (startText ? startText(1) + sentences + TEXT_END : sentences) +
    (writeFooter?.() ?? "");
  // Raw text has no tokens of its own to compare, and JSON holds anything.
  if (format !== "text" && format !== "jsonl" && corpus.tokens.length > 0)
    checkReadsBack(text, corpus, format, writing);
  return text;
}
