/** What `crf_test` does to whole sentences of input: reads the rows, tags them, and prints them as CRF++ does. */

import type { Sentences } from "../../corpus/corpus.ts";
import { TypeInterner } from "../../corpus/interner.ts";
import { InputError, UsageError } from "../../errors.ts";
import { longSentenceError } from "../../formats/block-reader.ts";
import { lineAt } from "../../formats/lines.ts";
import { BREAK, Scanner } from "../../formats/scanner.ts";
import { splitAtGaps } from "../../formats/table.ts";
import { checkTaggingCount } from "../../lattice/best-paths.ts";
import { LIMITS } from "../../limits.ts";
import { engineOf } from "../../taggers/engine.ts";
import type { RankedPath } from "../../taggers/model.ts";
import type { Tagger } from "../../taggers/tagger.ts";
import { sixPlaces } from "../../text/six-places.ts";

export interface TestOptions {
  /** 1 adds the probabilities of the sentence and of each tag, and 2 those of every label too. */
  verbose: number;
  /** How many taggings to print for each sentence, ranked. With 0, the best is printed without a rank. */
  nbest: number;
}

/** Past either bound the rows seen so far are forgotten, so that endless input fits in memory. */
const MOST_ROWS = 100_000;
const MOST_ROW_BYTES = 16_000_000;
/** Output is handed over in parts of about this many characters. */
const PART_LENGTH = 2 ** 16;
/** A byte-order mark, whether it was decoded or is still three bytes. */
const MARKS = /^(?:\ufeff|\xef\xbb\xbf)/gm;

export class TestPrinter {
  readonly #tagger: Tagger;
  readonly #options: TestOptions;
  readonly #decode: (bytes: Uint8Array) => string;
  readonly #scanner = new Scanner();
  #types: TypeInterner;
  /** [distinct line] → its columns, each followed by a tab. */
  #echoes: string[] = [];

  constructor(tagger: Tagger, options: TestOptions, decode: (bytes: Uint8Array) => string) {
    const { marginals, logProbabilities, bestPaths } = engineOf(tagger).decoder;
    if ((options.verbose > 0 && !(marginals && logProbabilities)) || (options.nbest > 0 && !bestPaths))
      throw new UsageError(`a ${tagger.kind} model cannot give what -v or -n asks for; use a CRF`);
    if (options.nbest > 0) checkTaggingCount(options.nbest);
    this.#tagger = tagger;
    this.#options = options;
    this.#decode = decode;
    this.#types = new TypeInterner(tagger.contents.model.columnCount);
  }

  /** The lines in the last input. */
  get lineCount(): number {
    return this.#scanner.lineCount;
  }

  /** The input's tokens, whose `labels` are indexes into the echoes. Each distinct line is split only once. */
  #read(bytes: Uint8Array): Sentences & { labels: Int32Array } {
    const scanner = this.#scanner;
    const { columnCount } = this.#tagger.contents.model;
    if (scanner.spanCount > MOST_ROWS || scanner.spanBytes > MOST_ROW_BYTES) {
      scanner.forget();
      this.#types = new TypeInterner(columnCount);
      this.#echoes = [];
    }
    const lines = this.#decode(scanner.scan(bytes, { unit: "line" })).replace(MARKS, "");
    for (const line of lines.split("\n").slice(0, -1)) {
      const fields = splitAtGaps(line);
      const span = this.#echoes.push(`${fields.join("\t")}\t`) - 1;
      const fault = line.includes("\0")
        ? "this is binary data or UTF-16; save the text in the encoding that the model was trained on"
        : fields.length > 0 &&
          fields.length < columnCount &&
          `the model reads ${columnCount} columns, but this row has ${fields.length}; give it the columns of the training data`;
      if (fault) throw new InputError(fault, { line: lineAt(bytes, scanner.offsetOfSpan(span)) });
      scanner.define(span, fields.length === 0 ? BREAK : this.#types.addRow(fields), span);
    }
    const rows = scanner.gather();
    const starts = rows.sentenceStarts;
    const long = starts.findIndex((start, index) => starts[index + 1] - start > LIMITS.sentenceTokens);
    if (long >= 0) throw longSentenceError(lineAt(bytes, scanner.offsetOfToken(starts[long])));
    return { ...rows, types: this.#types.table };
  }

  /** Each sentence's first token, and the taggings to print. */
  *#paths(rows: Sentences): Generator<[first: number, paths: RankedPath[]]> {
    const engine = engineOf(this.#tagger);
    const { decoder } = engine;
    const batch = engine.prepare(rows);
    const { verbose, nbest } = this.#options;
    const { sentenceStarts } = rows;
    const labels = nbest > 0 ? undefined : batch.copyOf(decoder.decode(batch));
    const logProbabilities = labels && verbose > 0 ? decoder.logProbabilities?.(batch, labels) : undefined;
    for (let sentence = 0; sentence + 1 < sentenceStarts.length; sentence++) {
      const [first, end] = [sentenceStarts[sentence], sentenceStarts[sentence + 1]];
      if (labels) {
        const logProbability = logProbabilities?.[sentence] ?? 0;
        yield [first, [{ labels: labels.subarray(first, end), logProbability }]];
        continue;
      }
      // One sentence at a time, so that memory does not grow with the input times `nbest`.
      const single = engine.prepare(rows, undefined, sentence, sentence + 1);
      yield [first, decoder.bestPaths?.(single, nbest)[0] ?? []];
    }
  }

  /** The output for whole sentences, in parts. Lines in its errors count from the start of `bytes`. */
  *print(bytes: Uint8Array): Generator<string> {
    const { verbose, nbest } = this.#options;
    const rows = this.#read(bytes);
    const engine = engineOf(this.#tagger);
    const marginals = verbose > 0 ? engine.decoder.marginals?.(engine.prepare(rows)) : undefined;
    const names = this.#tagger.labels;
    const endings = names.map((name) => `${name}\n`);
    const openings = names.map((name) => `\t${name}/`);
    const echoes = this.#echoes;
    let text = "";
    for (const [first, paths] of this.#paths(rows)) {
      for (const [rank, { labels, logProbability }] of paths.entries()) {
        if (verbose > 0 || nbest > 0)
          text += `# ${nbest > 0 ? `${rank} ` : ""}${sixPlaces(Math.exp(logProbability))}\n`;
        for (let token = 0; token < labels.length; token++) {
          text += echoes[rows.labels[first + token]];
          if (marginals) {
            const row = (first + token) * names.length;
            text += `${names[labels[token]]}/${sixPlaces(marginals[row + labels[token]])}`;
            for (let label = 0; verbose > 1 && label < names.length; label++)
              text += openings[label] + sixPlaces(marginals[row + label]);
            text += "\n";
          } else text += endings[labels[token]];
          if (text.length < PART_LENGTH) continue;
          yield text;
          text = "";
        }
        text += "\n";
      }
    }
    yield text;
  }
}
