import { sentenceCount } from "../corpus/corpus.ts";
import type { FormatName, Syntax } from "../corpus/format.ts";
import { formatNamed, openSyntax } from "../corpus/formats/index.ts";
import { unknownTagError } from "../corpus/lexicon.ts";
import { encodeText } from "../corpus/lines.ts";
import { type Piece, PieceReader } from "../corpus/piece-reader.ts";
import { rowsOf, writeSentence } from "../corpus/write.ts";
import type { Hint } from "../taggers/constraints.ts";
import type { Tagger } from "../taggers/tagger.ts";
import { tokenizerFor } from "../taggers/text-tagger.ts";
import type { Tokenizer } from "../text/tokenizer.ts";
import type { TaggingOptions } from "./options.ts";
import { wantsScores, writeScores } from "./scores.ts";

/** One input's layout. Any thread can make it again from the same opening `lines`. */
export interface Layout {
  lines: string[];
  format: FormatName;
  syntax: Syntax;
  /** The format to write anew, or nothing if tags are written into the input as it stands. */
  to: FormatName | undefined;
}

export interface TaggedPiece {
  bytes: Uint8Array;
  lineCount: number;
  tokenCount: number;
}

/** What stands for no hint, unless the model has such a tag. */
const NO_HINT = ["_", "?"];

/** One thread's share of a stream: whole sentences in, their tagged form out. */
export class PieceTagger {
  readonly #tagger: Tagger;
  readonly #options: TaggingOptions;
  readonly #reader: PieceReader;
  #tokenizer: Tokenizer | undefined;
  #sentencesWritten = 0;

  constructor(tagger: Tagger, options: TaggingOptions) {
    this.#tagger = tagger;
    this.#options = options;
    this.#reader = new PieceReader(tagger.contents.model.columnCount, { isBounded: true });
  }

  open(lines: string[]): Layout {
    const { contents } = this.#tagger;
    const tokenizer = (): Tokenizer => {
      this.#tokenizer ??= tokenizerFor(contents);
      return this.#tokenizer;
    };
    const { format, syntax } = openSyntax({ lines }, { ...this.#options, model: contents.model, tokenizer });
    const { to } = this.#options;
    if (wantsScores(this.#options))
      return { lines, format, syntax, to: to ?? (format === "jsonl" ? format : "columns") };
    const keptFormat = formatNamed(format).holds.tags ? format : "inline";
    return { lines, format, syntax, to: to === keptFormat ? undefined : to };
  }

  /** The result's bytes last until the next call. */
  tag(bytes: Uint8Array, { syntax, to }: Layout): TaggedPiece {
    const piece = this.#reader.read(bytes, syntax);
    const counts = { lineCount: piece.lineCount, tokenCount: piece.tokens.length };
    const tagger = this.#tagger;
    const batch = tagger.prepare(piece, this.#options.hints ? this.#hintsOf(piece) : undefined);
    if (wantsScores(this.#options))
      return { ...counts, bytes: encodeText(writeScores(tagger, piece, batch, { ...this.#options, to })) };
    const labels = tagger.decoder.decode(batch);
    if (!to) return { ...counts, bytes: piece.rewrite(labels, tagger.labels) };
    const { columns } = piece.types;
    const tagged = {
      ...piece,
      types: { columns: formatNamed(to).holds.columns ? columns : columns.slice(0, 1) },
      labels,
      labelNames: tagger.contents.model.labels,
    };
    const sentences = Array.from({ length: sentenceCount(piece) }, (_, sentence) => {
      const number = formatNamed(to).isNumbered ? ++this.#sentencesWritten : undefined;
      return writeSentence(rowsOf(tagged, sentence), number, to, this.#options);
    });
    return { ...counts, bytes: encodeText(sentences.join("")) };
  }

  #hintsOf({ labels: given, labelNames, lineOf }: Piece): Hint[] {
    const { labels } = this.#tagger;
    const hints = new Map<number, Hint>([[-1, undefined]]);
    const hintOf = (name: string, token: number): Hint => {
      if (labels.includes(name)) return name;
      if (NO_HINT.includes(name)) return undefined;
      const unknown = name.split("|").find((tag) => !labels.includes(tag));
      if (unknown !== undefined) throw unknownTagError(unknown, labels, { line: lineOf(token) });
      return name.split("|");
    };
    return Array.from(given, (label, token) => {
      if (!hints.has(label)) hints.set(label, hintOf(labelNames[label], token));
      return hints.get(label);
    });
  }
}
