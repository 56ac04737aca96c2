/** What `crf_test` does to whole sentences of input: reads the rows, tags them, and prints them as CRF++ does. */

import type { Sentences } from "../../corpus/corpus.ts";
import { InputError, UsageError } from "../../errors.ts";
import { BlockReader } from "../../formats/block-reader.ts";
import type { ScannedSyntax } from "../../formats/format.ts";
import { boundaryAfter } from "../../formats/lines.ts";
import { splitAtGaps, trimGaps } from "../../formats/table.ts";
import { checkTaggingCount } from "../../lattice/best-paths.ts";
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

/** Output is handed over in parts of about this many characters. */
const PART_LENGTH = 2 ** 16;

/** CRF++'s rows. In place of its tag, each has the text that output repeats: its columns, each followed by a tab. */
function syntaxOf(columnCount: number, decode: ScannedSyntax["decode"]): ScannedSyntax {
  return {
    columnCount,
    mode: { unit: "line" },
    joiner: "",
    decode,
    lastBoundary: boundaryAfter((line) => trimGaps(line) === ""),
    readRecord(line) {
      const fields = splitAtGaps(line);
      if (line.includes("\0"))
        throw new InputError(
          "this is binary data or UTF-16; save the text in the encoding that the model was trained on",
        );
      if (fields.length === 0) return "break";
      if (fields.length < columnCount)
        throw new InputError(
          `the model reads ${columnCount} columns, but this row has ${fields.length}; give it the columns of the training data`,
        );
      return { fields, tag: `${fields.join("\t")}\t`, cutStart: line.length, cutEnd: line.length };
    },
  };
}

export class TestPrinter {
  readonly syntax: ScannedSyntax;
  /** The lines in the last input. */
  lineCount = 0;
  readonly #tagger: Tagger;
  readonly #options: TestOptions;
  readonly #reader: BlockReader;

  constructor(tagger: Tagger, options: TestOptions, decode: (bytes: Uint8Array) => string) {
    const { marginals, logProbabilities, bestPaths } = engineOf(tagger).decoder;
    if ((options.verbose > 0 && !(marginals && logProbabilities)) || (options.nbest > 0 && !bestPaths))
      throw new UsageError(`a ${tagger.kind} model cannot give what -v or -n asks for; use a CRF`);
    if (options.nbest > 0) checkTaggingCount(options.nbest);
    this.#tagger = tagger;
    this.#options = options;
    const { columnCount } = tagger.contents.model;
    this.syntax = syntaxOf(columnCount, decode);
    this.#reader = new BlockReader(engineOf(tagger).words, columnCount, { isBounded: true });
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
    const rows = this.#reader.read(bytes, this.syntax);
    this.lineCount = rows.lineCount;
    const engine = engineOf(this.#tagger);
    const marginals = verbose > 0 ? engine.decoder.marginals?.(engine.prepare(rows)) : undefined;
    const names = this.#tagger.labels;
    const endings = names.map((name) => `${name}\n`);
    const openings = names.map((name) => `\t${name}/`);
    const echoes = rows.labelNames;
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
