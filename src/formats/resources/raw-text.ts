/** Untagged text, read as the tagger would read it, into word vectors. */

import type { Sentences } from "../../corpus/corpus.ts";
import type { Conventions } from "../../text/conventions.ts";
import { Tokenizer } from "../../text/tokenizer.ts";
import { ContextCounter } from "../../words/embedding/contexts.ts";
import type { WordVectors } from "../../words/embedding/embedding.ts";
import { WordStore } from "../../words/store.ts";
import { LINE_FEED, SPACE } from "../ascii.ts";
import type { Outline, Syntax, SyntaxOptions } from "../format.ts";
import { openSyntax } from "../index.ts";
import { bodyStart, takeSample } from "../lines.ts";
import { BlockReader } from "../reading/block-reader.ts";
import { OutlinedDocument } from "../reading/document.ts";
import type { Taken, Window } from "./block-source.ts";

export class RawTextReader {
  readonly #counter = new ContextCounter();
  readonly #spell: (word: string) => string;
  readonly #words: WordStore;
  readonly #reader: BlockReader;
  readonly #tokenOf: (word: number) => number;
  readonly #options: SyntaxOptions;
  #syntax!: Syntax;
  #document: OutlinedDocument | undefined;

  /** `labels` are the corpus's, by which a file that has tags is told from prose. */
  constructor(spell: (word: string) => string, conventions: Partial<Conventions>, labels: readonly string[]) {
    const words = new WordStore(spell);
    const tokenizer = new Tokenizer(words, conventions);
    this.#spell = spell;
    this.#words = words;
    this.#reader = new BlockReader(words, 1, { isBounded: true });
    this.#tokenOf = words.memo((word) => this.#counter.tokenOf(words.textOf(word)));
    this.#options = { model: { columnCount: 1, labels }, readsSources: true, tokenizer: () => tokenizer };
  }

  take({ bytes, isFirst, isLast }: Window): Taken {
    if (isFirst) {
      const opening = isLast ? bytes : bytes.subarray(0, lastGap(bytes));
      this.#syntax = openSyntax(takeSample(opening), this.#options).syntax;
      if ("outliner" in this.#syntax) this.#document = new OutlinedDocument(this.#syntax.outliner);
      const { preambleLines = 0 } = this.#syntax;
      const start = bodyStart(bytes, this.#syntax);
      const taken = this.take({ bytes: bytes.subarray(start), isFirst: false, isLast });
      return { byteCount: start + taken.byteCount, lineCount: preambleLines + taken.lineCount };
    }
    const syntax = this.#syntax;
    if ("outliner" in syntax) {
      const taken = { byteCount: 0, lineCount: 0 };
      for (const { bytes: block, outline } of this.#document?.blocks(bytes, isLast) ?? []) {
        taken.byteCount += block.length;
        taken.lineCount += this.#count(block, syntax, outline);
      }
      return taken;
    }
    // Text that is stripped of its punctuation may be one endless sentence.
    const byteCount = isLast ? bytes.length : syntax.lastBoundary(bytes, 0) || lastGap(bytes);
    return { byteCount, lineCount: this.#count(bytes.subarray(0, byteCount), syntax) };
  }

  /** Counts the words of whole sentences, and gives the number of their lines. */
  #count(bytes: Uint8Array, syntax: Syntax, outline?: Outline): number {
    if ("readRows" in syntax) {
      const { types, tokens, sentenceStarts, lineCount } = this.#reader.read(bytes, syntax);
      const ids = this.#words.idsOf(Array.from(tokens, (type) => types.columns[0][type]));
      this.#counter.add(ids.map(this.#tokenOf), sentenceStarts);
      return lineCount;
    }
    const { batch, lineCount } = this.#reader.readWords(bytes, syntax, outline);
    this.#counter.add(batch.tokens.map(this.#tokenOf), batch.sentenceStarts);
    return lineCount;
  }

  /** Takes text that is in memory already. */
  add({ types, tokens, sentenceStarts }: Sentences): void {
    const numbers = types.columns[0].map((word) => this.#counter.tokenOf(this.#spell(word)));
    this.#counter.add(
      tokens.map((type) => numbers[type]),
      sentenceStarts,
    );
  }

  finish(): WordVectors {
    return this.#counter.finish();
  }
}

/** The offset after the last line feed or, failing that, the last space; or 0. */
function lastGap(bytes: Uint8Array): number {
  return bytes.lastIndexOf(LINE_FEED) + 1 || bytes.lastIndexOf(SPACE) + 1;
}
