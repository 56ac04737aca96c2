/** What `crf_test` does to whole sentences of input: reads the rows, tags them, and prints them as CRF++ does. */

import { InputError, UsageError } from "../../errors.ts";
import { BlockReader } from "../../formats/block-reader.ts";
import type { Block, ScannedSyntax } from "../../formats/format.ts";
import { boundaryAfter, placed } from "../../formats/lines.ts";
import { Backlog } from "../../formats/streaming/backlog.ts";
import { blocksOf, cutBody, type Step } from "../../formats/streaming/cutter.ts";
import type { Layout } from "../../formats/streaming/layout.ts";
import type { Chunks } from "../../formats/streaming/options.ts";
import { pathsOf } from "../../formats/streaming/scores.ts";
import { splitAtGaps, trimGaps } from "../../formats/table.ts";
import { checkTaggingCount } from "../../lattice/best-paths.ts";
import { engineOf } from "../../taggers/engine.ts";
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

async function* blocksIn(backlog: Backlog, syntax: ScannedSyntax, copies: number): AsyncGenerator<Step> {
  const layout: Layout = { lines: [], format: "columns", syntax, to: undefined };
  yield* cutBody(backlog, layout, copies);
  yield* blocksOf(backlog.bytes, layout, copies);
}

function* printBlock(tagger: Tagger, rows: Block, { verbose, nbest }: TestOptions): Generator<string> {
  const engine = engineOf(tagger);
  const batch = engine.prepare(rows);
  const marginals = verbose > 0 ? engine.decoder.marginals?.(batch) : undefined;
  const names = tagger.labels;
  const endings = names.map((name) => `${name}\n`);
  const openings = names.map((name) => `\t${name}/`);
  const echoes = rows.labelNames;
  let text = "";
  for (const [sentence, paths] of pathsOf(engine.decoder, batch, {
    nbest,
    probability: verbose > 0,
  }).entries()) {
    const first = rows.sentenceStarts[sentence];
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

/** From a file's bytes to its output, in parts. Each sentence is answered as soon as it has come. */
type Printer = (chunks: Chunks) => AsyncGenerator<string>;

export function testPrinter(tagger: Tagger, options: TestOptions, decode: ScannedSyntax["decode"]): Printer {
  const { decoder, words } = engineOf(tagger);
  const { verbose, nbest } = options;
  if ((verbose > 0 && !(decoder.marginals && decoder.logProbabilities)) || (nbest > 0 && !decoder.bestPaths))
    throw new UsageError(`a ${tagger.kind} model cannot give what -v or -n asks for; use a CRF`);
  if (nbest > 0) checkTaggingCount(nbest);
  const syntax = syntaxOf(tagger.contents.model.columnCount, decode);
  const reader = new BlockReader(words, syntax.columnCount, { isBounded: true });
  return async function* (chunks) {
    const backlog = new Backlog(chunks, undefined);
    let linesBefore = 0;
    try {
      for await (const step of blocksIn(backlog, syntax, nbest || 1)) {
        const rows = reader.read(step.bytes, syntax);
        yield* printBlock(tagger, rows, options);
        linesBefore += rows.lineCount;
      }
    } catch (error) {
      throw placed(error, undefined, linesBefore);
    } finally {
      backlog.close();
    }
  };
}
