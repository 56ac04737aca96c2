import { InputError } from "../errors.ts";
import { type Corpus, UNLABELLED } from "./corpus.ts";
import { StringInterner, TypeInterner } from "./interner.ts";
import { normalizeTag } from "./targets.ts";

/** A word, any further columns, and last its tag, which is null or undefined if it has none. */
export type TaggedRow = readonly (string | null | undefined)[];

/** Collects a corpus token by token. */
export class CorpusBuilder {
  readonly types: TypeInterner;
  readonly labelNames = new StringInterner();
  readonly #tokens: number[] = [];
  readonly #labels: number[] = [];
  readonly #sentenceStarts = [0];

  constructor(columnCount = 1) {
    this.types = new TypeInterner(columnCount);
  }

  /** Adds a token by its ids in `types` and `labelNames`. */
  add(type: number, label: number): void {
    this.#tokens.push(type);
    this.#labels.push(label);
  }

  labelOf(tag: string | undefined): number {
    return tag === undefined ? UNLABELLED : this.labelNames.add(tag);
  }

  addRow(fields: readonly string[], tag: string | null | undefined): void {
    this.add(this.types.addRow(fields), this.labelOf(normalizeTag(tag)));
  }

  /** Ends the sentence under way, if there is one. */
  endSentence(): void {
    if (this.#tokens.length > (this.#sentenceStarts.at(-1) ?? 0))
      this.#sentenceStarts.push(this.#tokens.length);
  }

  finish(): Corpus {
    this.endSentence();
    return {
      types: this.types.table,
      tokens: new Int32Array(this.#tokens),
      sentenceStarts: new Int32Array(this.#sentenceStarts),
      labels: new Int32Array(this.#labels),
      labelNames: this.labelNames.strings,
    };
  }
}

/** What the library accepts as tagged data: a corpus, or sentences of `[word, tag]` rows. */
export type CorpusInput = Corpus | readonly (readonly TaggedRow[])[];

export function toCorpus(input: CorpusInput): Corpus {
  if (!Array.isArray(input)) {
    if ((input as Corpus | undefined)?.sentenceStarts) return input as Corpus;
    throw new InputError("expected a corpus, or an array of sentences of [word, tag] pairs");
  }
  const sentences = input as readonly (readonly TaggedRow[])[];
  const width = Math.max(2, sentences.find((sentence) => sentence.length > 0)?.[0].length ?? 2);
  const builder = new CorpusBuilder(width - 1);
  for (const [sentenceIndex, sentence] of sentences.entries()) {
    for (const [tokenIndex, row] of sentence.entries()) {
      const isWellFormed =
        Array.isArray(row) &&
        row.length === width &&
        row.every((field, column) => typeof field === "string" || (field == null && column === width - 1));
      if (!isWellFormed) {
        throw new InputError(
          `sentence ${sentenceIndex + 1}, token ${tokenIndex + 1}: expected ${width} strings, a word first and its tag last`,
        );
      }
      builder.addRow(row as string[], row[width - 1]);
    }
    builder.endSentence();
  }
  return builder.finish();
}
