import { type CorpusInput, toCorpus } from "../corpus/builder.ts";
import { type Corpus, sentenceCount, typeCount } from "../corpus/corpus.ts";
import { InputError } from "../errors.ts";
import type { FormatName, FormatOptions, Row } from "./format.ts";
import { formatNamed } from "./index.ts";
import { encodeText } from "./lines.ts";
import { parseCorpus, type SpacedCorpus } from "./parse.ts";

export interface WriteOptions {
  /** For `inline`: what stands between a word and its tag. The default is a slash. */
  separator?: string;
  /** Leaves out every input column but the word. */
  wordsOnly?: boolean;
}

export function rowsOf(
  { types, tokens, sentenceStarts, labels, labelNames, gapAfter }: SpacedCorpus,
  sentence: number,
): Row[] {
  const rows: Row[] = [];
  for (let token = sentenceStarts[sentence]; token < sentenceStarts[sentence + 1]; token++)
    rows.push({
      fields: types.columns.map((column) => column[tokens[token]]),
      tag: labelNames[labels[token]],
      gap: gapAfter?.(token),
    });
  return rows;
}

function cannotHold(format: FormatName, { fields, tag }: Row, sentence: number | undefined): InputError {
  const token = JSON.stringify(fields.length > 1 ? fields : fields[0]);
  const tagged = tag === undefined ? "" : ` with the tag ${JSON.stringify(tag)}`;
  const remedy = format === "inline" ? "try another --to-separator, or write jsonl" : "write jsonl";
  return new InputError(
    `${format} cannot hold ${token}${tagged}${sentence ? ` (sentence ${sentence})` : ""}; ${remedy}, which holds anything`,
  );
}

/** Writes one sentence, refusing white space that would be read as the end of a field. */
export function writeSentence(
  rows: Row[],
  number: number | undefined,
  name: FormatName,
  options: FormatOptions,
): string {
  const format = formatNamed(name);
  if (name !== "jsonl" && name !== "csv") {
    const unsafe = format.holds.spaces ? /[\t\r\n]/ : /[ \t\r\n]/;
    for (const row of rows) {
      const isUnsafe =
        row.fields.some((field) => unsafe.test(field)) || (format.holds.tags && unsafe.test(row.tag ?? ""));
      if (isUnsafe || row.fields[0] === "") throw cannotHold(name, row, number);
    }
  }
  return format.writeSentence(rows, number ?? 0, options);
}

/** Writes block after block in a format other than their own, and numbers their sentences throughout. */
export class SentenceWriter {
  readonly #options: FormatOptions;
  #written = 0;

  constructor(options: FormatOptions) {
    this.#options = options;
  }

  write(block: SpacedCorpus, name: FormatName): Uint8Array {
    const { holds, isNumbered } = formatNamed(name);
    const kept = holds.columns ? block : withWordsOnly(block);
    let text = "";
    for (let sentence = 0; sentence < sentenceCount(block); sentence++)
      text += writeSentence(
        rowsOf(kept, sentence),
        isNumbered ? ++this.#written : undefined,
        name,
        this.#options,
      );
    return encodeText(text);
  }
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
  /** [type] → the copy's type that was found to be spelled alike, so that each is compared once. */
  const matches = new Int32Array(typeCount(types)).fill(-1);
  const isSameType = (type: number, other: number): boolean => {
    if (matches[type] === other) return true;
    matches[type] = other;
    const { columns } = copy.types;
    return (
      columns.length === types.columns.length &&
      columns.every((texts, column) => texts[other] === types.columns[column][type])
    );
  };
  for (let sentence = 0; sentence < sentenceCount(corpus); sentence++) {
    for (let token = sentenceStarts[sentence]; token < sentenceStarts[sentence + 1]; token++) {
      const isSame =
        token < copy.sentenceStarts[sentence + 1] &&
        copy.sentenceStarts[sentence] === sentenceStarts[sentence] &&
        isSameType(tokens[token], copy.tokens[token]) &&
        (!hasTags || labelNames[labels[token]] === copy.labelNames[copy.labels[token]]);
      if (!isSame)
        throw cannotHold(format, rowsOf(corpus, sentence)[token - sentenceStarts[sentence]], sentence + 1);
    }
  }
}

/**
 * Writes a corpus, refusing one that the format cannot hold: reading the result gives the same corpus.
 * `tokens` and `text` are for words alone, and leave the tags out.
 */
export function formatCorpus(input: CorpusInput, format: FormatName, options: WriteOptions = {}): string {
  const { holds, writeHeader } = formatNamed(format);
  const whole = toCorpus(input);
  const corpus = options.wordsOnly ? withWordsOnly(whole) : whole;
  const columnCount = corpus.types.columns.length;
  if (columnCount > 1 && !holds.columns) {
    throw new InputError(
      `${format} holds only words, but each token has ${columnCount} input columns; give --words-only to leave the rest out, or write columns, csv or jsonl`,
    );
  }
  const writing = { ...options, target: corpus.target };
  const parts = [writeHeader?.(columnCount) ?? ""];
  for (let sentence = 0; sentence < sentenceCount(corpus); sentence++)
    parts.push(writeSentence(rowsOf(corpus, sentence), sentence + 1, format, writing));
  const text = parts.join("");
  // Raw text has no tokens of its own to compare.
  if (format !== "text" && corpus.tokens.length > 0) checkReadsBack(text, corpus, format, writing);
  return text;
}
