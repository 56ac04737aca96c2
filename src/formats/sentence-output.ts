/** Sentences written anew, as UTF-8. A format says how it spells a word and a tag, and each is spelled only once. */
import { sentenceCount } from "../corpus/corpus.ts";
import { ByteWriter, Spellings } from "./byte-writer.ts";
import type {
  Format,
  Row,
  SentenceKeys,
  SentenceWriter,
  SpacedCorpus,
  TokenWriter,
  WriterOptions,
} from "./format.ts";

/** Output that lacks its sentences' numbers, which depend on all that any thread has written before it. */
export interface Unnumbered {
  bytes: Uint8Array;
  /** For each number: its offset in the bytes, and then its sentence among these, from 0. */
  numberPlaces?: Int32Array;
}

/** What a format writes around a sentence's tokens and between them. */
interface Punctuation {
  open?: string;
  between?: string;
  close: string;
}

export type RowCheck = (row: Row, token: number, corpus: SpacedCorpus) => void;

export class SentenceOutput extends ByteWriter {
  /** The sentences at hand. */
  corpus!: SpacedCorpus;
  readonly #holdsColumns: boolean;
  readonly #writeSentence: SentenceWriter;
  readonly #check: RowCheck | undefined;
  readonly #words: Spellings[] = [];
  readonly #tags: Spellings[] = [];
  readonly #numberPlaces: number[] = [];
  #sentence = 0;

  /** `check` is given a token before its word or its tag is first spelled. */
  constructor({ holds, writer }: Format, options: WriterOptions, check?: RowCheck) {
    super();
    this.#holdsColumns = holds.columns;
    this.#check = check;
    this.#writeSentence = writer(this, options);
  }

  /** The result lasts until the next call. A table of types or of labels that comes again may only have grown. */
  write(corpus: SpacedCorpus, keys?: readonly SentenceKeys[]): Unnumbered {
    if (corpus.types !== this.corpus?.types) for (const each of this.#words) each.clear();
    if (corpus.labelNames !== this.corpus?.labelNames) for (const each of this.#tags) each.clear();
    const starts = corpus.sentenceStarts;
    this.corpus = corpus;
    this.clear();
    this.#numberPlaces.length = 0;
    for (let sentence = 0; sentence < sentenceCount(corpus); sentence++) {
      this.#sentence = sentence;
      this.#writeSentence(starts[sentence], starts[sentence + 1], keys?.[sentence]);
    }
    return { bytes: this.bytes, numberPlaces: new Int32Array(this.#numberPlaces) };
  }

  /** A token, with the input columns that the format holds. */
  rowOf(token: number): Row {
    const { types, tokens, labels, labelNames, gapAfter, partOf } = this.corpus;
    const fields = [types.columns[0][tokens[token]]];
    for (let at = 1; this.#holdsColumns && at < types.columns.length; at++)
      fields.push(types.columns[at][tokens[token]]);
    return {
      fields,
      tag: labelNames[labels[token]],
      gap: gapAfter?.(token),
      part: partOf?.(token),
    };
  }

  /** Makes the writer of a token's word, and of any further columns. */
  words(spell: (fields: string[]) => string): TokenWriter {
    const spellings = new Spellings();
    this.#words.push(spellings);
    return (token) => {
      const type = this.corpus.tokens[token];
      if (!spellings.has(type)) spellings.set(type, spell(this.#checked(token).fields));
      spellings.write(type, this);
    };
  }

  /** Makes the writer of a token's tag, which it may lack. */
  tags(spell: (tag: string | undefined) => string): TokenWriter {
    const spellings = new Spellings();
    this.#tags.push(spellings);
    return (token) => {
      const key = this.corpus.labels[token] + 1;
      if (!spellings.has(key)) spellings.set(key, spell(this.#checked(token).tag));
      spellings.write(key, this);
    };
  }

  /** Makes the writer of a text that never changes. */
  constant(text: string): () => void {
    const bytes = ByteWriter.of(text);
    return () => this.append(bytes);
  }

  /** Makes the writer of a sentence in which each token is these parts, one after another. */
  eachToken(parts: TokenWriter[], { open = "", between = "", close }: Punctuation): SentenceWriter {
    const [opening, gap, closing] = [open, between, close].map(ByteWriter.of);
    return (first, end) => {
      this.append(opening);
      for (let token = first; token < end; token++) {
        if (token > first && gap.length > 0) this.append(gap);
        for (const writePart of parts) writePart(token);
      }
      this.append(closing);
    };
  }

  /** Keeps a place for the number of the sentence at hand. */
  sentenceNumber(): void {
    this.#numberPlaces.push(this.length, this.#sentence);
  }

  #checked(token: number): Row {
    const row = this.rowOf(token);
    this.#check?.(row, token, this.corpus);
    return row;
  }
}

/** Puts the sentences' numbers into one output, block after block. */
export class SentenceNumberer {
  readonly #input = new ByteWriter();
  readonly #output = new ByteWriter();

  /** The result lasts until the next call. */
  fill({ bytes, numberPlaces }: Unnumbered, sentencesBefore: number): Uint8Array {
    if (!numberPlaces?.length) return bytes;
    const input = this.#input.clear().copy(bytes);
    const output = this.#output.clear();
    let copied = 0;
    for (let at = 0; at < numberPlaces.length; at += 2) {
      output.append(input, copied, numberPlaces[at]);
      copied = numberPlaces[at];
      output.number(sentencesBefore + numberPlaces[at + 1] + 1, bytes[copied++]);
    }
    output.append(input, copied);
    return output.bytes;
  }
}
