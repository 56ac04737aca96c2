import { engineOf, takesAttributes } from "../../taggers/engine.ts";
import type { Tagger } from "../../taggers/tagger.ts";
import { tokenizerOf } from "../../taggers/text-tagger.ts";
import { BlockReader } from "../block-reader.ts";
import { SentenceWriter } from "../write.ts";
import { hintsOf } from "./hints.ts";
import { type Layout, openLayout } from "./layout.ts";
import type { TaggingOptions } from "./options.ts";
import { wantsScores, writeScores } from "./scores.ts";

export interface TaggedBlock {
  bytes: Uint8Array;
  lineCount: number;
  tokenCount: number;
}

/** One thread's share of a stream: whole sentences in, their tagged form out. */
export class BlockTagger {
  readonly #tagger: Tagger;
  readonly #options: TaggingOptions;
  readonly #reader: BlockReader;
  readonly #writer: SentenceWriter;

  constructor(tagger: Tagger, options: TaggingOptions) {
    this.#tagger = tagger;
    this.#options = options;
    this.#writer = new SentenceWriter({ ...options, target: tagger.contents.target });
    this.#reader = new BlockReader(engineOf(tagger).words, tagger.contents.model.columnCount, {
      isBounded: true,
    });
  }

  open(lines: string[]): Layout {
    const tagger = this.#tagger;
    return openLayout(lines, tagger.contents, this.#options, () => tokenizerOf(engineOf(tagger)));
  }

  /** The result's bytes last until the next call. */
  tag(bytes: Uint8Array, { format, syntax, to }: Layout): TaggedBlock {
    const tagger = this.#tagger;
    const options = this.#options;
    const engine = engineOf(tagger);
    const needsStrings =
      to ||
      options.hints ||
      wantsScores(options) ||
      format === "crfsuite" ||
      takesAttributes(tagger.contents);
    const words = needsStrings ? undefined : this.#reader.readWords(bytes, syntax);
    if (words) {
      const { batch, lineCount, rewrite } = words;
      const labels = batch.copyOf(engine.decoder.decode(engine.restrict(batch)));
      return { lineCount, tokenCount: batch.tokenCount, bytes: rewrite(labels, tagger.labels) };
    }
    const block = this.#reader.read(bytes, syntax);
    const counts = { lineCount: block.lineCount, tokenCount: block.tokens.length };
    const batch = engine.prepare(block, options.hints ? hintsOf(block, tagger.labels) : undefined);
    if (wantsScores(options))
      return { ...counts, bytes: writeScores(tagger, block, batch, { ...options, to }) };
    const labels = batch.copyOf(engine.decoder.decode(batch));
    if (!to) return { ...counts, bytes: block.rewrite(labels, tagger.labels) };
    const tagged = { ...block, labels, labelNames: tagger.contents.model.labels };
    return { ...counts, bytes: this.#writer.write(tagged, to) };
  }
}
