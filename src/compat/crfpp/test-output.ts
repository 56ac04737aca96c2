/** What `crf_test` does to whole sentences of input: reads the rows, tags them, and prints them as CRF++ does. */

import { InputError, UsageError } from "../../errors.ts";
import { LINE_FEED, SPACE, TAB } from "../../formats/ascii.ts";
import { ByteWriter, Spellings } from "../../formats/byte-writer.ts";
import type { Block, ScannedSyntax } from "../../formats/format.ts";
import { boundaryAfter, placed } from "../../formats/lines.ts";
import { BlockReader } from "../../formats/reading/block-reader.ts";
import { writeSixPlaces } from "../../formats/score-writer.ts";
import { Backlog } from "../../formats/streaming/backlog.ts";
import { blocksOf, cutBody, type Step } from "../../formats/streaming/cutter.ts";
import type { Layout } from "../../formats/streaming/layout.ts";
import type { Chunks } from "../../formats/streaming/options.ts";
import { splitAtGaps, trimGaps } from "../../formats/table.ts";
import { checkTaggingCount, type SentenceScores } from "../../lattice/best-paths.ts";
import type { Tagger } from "../../taggers/tagger.ts";
import { type Engine, engineOf } from "../../taggers/tagging/engine.ts";
import { sentenceScores } from "../../taggers/tagging/sentence-scores.ts";

export interface TestOptions {
  /** 1 adds the probabilities of the sentence and of each tag, and 2 those of every label too. */
  verbose: number;
  /** How many taggings to print for each sentence, ranked. With 0, the best is printed without a rank. */
  nbest: number;
}

/** Output is handed over in parts of about this many bytes. */
const PART_BYTES = 2 ** 20;
const COMMENT = ByteWriter.of("# ");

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

interface Writers {
  output: ByteWriter;
  /** What output repeats of each distinct row. */
  echoes: Spellings;
}

function* printBlock(
  engine: Engine,
  rows: Block,
  { verbose, nbest }: TestOptions,
  { output, echoes }: Writers,
): Generator<Uint8Array> {
  const tags = engine.contents.model.labels.map((name) => ByteWriter.of(verbose > 0 ? `${name}/` : name));
  /** Prints a path's tokens from `token` until the output is full, and gives the next. */
  function printTokens(first: number, token: number, labels: Int32Array, scores: SentenceScores): number {
    const { marginals, stride } = scores;
    for (; token < labels.length && output.length < PART_BYTES; token++) {
      const row = rows.labels[first + token];
      if (!echoes.has(row)) echoes.set(row, rows.labelNames[row]);
      echoes.write(row, output);
      output.append(tags[labels[token]]);
      if (verbose > 0) writeSixPlaces(output, marginals[token * stride + labels[token]]);
      for (let label = 0; verbose > 1 && label < tags.length; label++) {
        output.byte(TAB);
        output.append(tags[label]);
        writeSixPlaces(output, marginals[token * stride + label]);
      }
      output.byte(LINE_FEED);
    }
    return token;
  }
  const wanted = { nbest, marginals: verbose > 0, probability: verbose > 0 };
  let first = 0;
  for (const scores of sentenceScores(engine, engine.prepare(rows), wanted)) {
    for (const [rank, { labels, logProbability }] of scores.paths.entries()) {
      if (verbose > 0 || nbest > 0) {
        output.append(COMMENT);
        if (nbest > 0) output.number(rank, SPACE);
        writeSixPlaces(output, Math.exp(logProbability));
        output.byte(LINE_FEED);
      }
      for (let token = printTokens(first, 0, labels, scores); token < labels.length; ) {
        yield output.bytes;
        output.clear();
        token = printTokens(first, token, labels, scores);
      }
      output.byte(LINE_FEED);
    }
    first += scores.paths[0].labels.length;
  }
  yield output.bytes;
}

/**
 * From a file's bytes to its output as UTF-8, in parts that each last until the next. Each sentence is answered as soon as it
 * has come.
 */
type Printer = (chunks: Chunks) => AsyncGenerator<Uint8Array>;

export function testPrinter(tagger: Tagger, options: TestOptions, decode: ScannedSyntax["decode"]): Printer {
  const engine = engineOf(tagger);
  const { decoder, words } = engine;
  const { verbose, nbest } = options;
  if ((verbose > 0 && !(decoder.marginals && decoder.logProbabilities)) || (nbest > 0 && !decoder.bestPaths))
    throw new UsageError(`a ${tagger.kind} model cannot give what -v or -n asks for; use a CRF`);
  if (nbest > 0) checkTaggingCount(nbest);
  const syntax = syntaxOf(tagger.contents.model.columnCount, decode);
  const reader = new BlockReader(words, syntax.columnCount, { isBounded: true });
  const [output, echoes] = [new ByteWriter(), new Spellings()];
  let table: Block["labelNames"] | undefined;
  return async function* (chunks) {
    const backlog = new Backlog(chunks, undefined);
    let linesBefore = 0;
    try {
      for await (const step of blocksIn(backlog, syntax, nbest || 1)) {
        const rows = reader.read(step.bytes, syntax);
        if (rows.labelNames !== table) echoes.clear();
        table = rows.labelNames;
        yield* printBlock(engine, rows, options, { output: output.clear(), echoes });
        linesBefore += rows.lineCount;
      }
    } catch (error) {
      throw placed(error, undefined, linesBefore);
    } finally {
      backlog.close();
    }
  };
}
