/** Output with probabilities: as columns under a comment line, or as more keys in JSON Lines. */

import type { TypeTable } from "../../corpus/corpus.ts";
import { UNNAMED } from "../../corpus/targets.ts";
import { UsageError } from "../../errors.ts";
import { checkTaggingCount, type RankedPath, type SentenceScores } from "../../lattice/best-paths.ts";
import { type Engine, takesAttributes } from "../../taggers/tagging/engine.ts";
import { sentenceScores } from "../../taggers/tagging/sentence-scores.ts";
import type { Batch } from "../../words/batch.ts";
import { CLOSE_LIST, CLOSE_OBJECT, COMMA, LINE_FEED } from "../ascii.ts";
import { ByteWriter, Spellings, spellings } from "../byte-writer.ts";
import type { Block, WriterOptions } from "../format.ts";
import { jsonTag } from "../jsonl/keys.ts";
import { glance } from "../lines.ts";
import { writeSixDigits, writeSixPlaces } from "../score-writer.ts";
import { checkRow } from "../write.ts";
import type { TaggingOptions } from "./options.ts";

/** A store's writers, which hold one block at a time. */
class ScoreWriters {
  readonly keys = new ByteWriter();
  readonly output = new ByteWriter();
  /** For the table of `types` last met: each one's columns. */
  readonly rows = new Spellings();
  types: TypeTable | undefined;
}

export function wantsScores({ marginals, probability, nbest }: TaggingOptions): boolean {
  return Boolean(marginals || probability || nbest !== undefined);
}

/** Refuses, before anything is read, scores that the model or the output format cannot give. */
export function checkScores({ decoder, contents }: Engine, options: TaggingOptions): void {
  const { nbest, to } = options;
  if (nbest !== undefined) checkTaggingCount(nbest);
  const lacking =
    (options.marginals && !decoder.marginals && "--marginals") ||
    (nbest && !decoder.bestPaths && "--nbest") ||
    (options.probability && !decoder.logProbabilities && "--probability");
  const { kind } = contents.model;
  if (lacking)
    throw new UsageError(`this ${kind} model cannot give ${lacking}; leave it out, or train a crf model`);
  if (wantsScores(options) && to && to !== "columns" && to !== "jsonl")
    throw new UsageError(`${to} has no place for probabilities; give --to columns or --to jsonl`);
}

/** Makes the writer of a path's rank, if that is above 0, and of its probabilities. `nameOf` opens each, and `end` ends it. */
function figuresWriter(
  nameOf: (key: string) => string,
  end: number,
): (output: ByteWriter, path: RankedPath, rank: number) => void {
  const names = ["rank", "probability", "logProbability"].map((key) => ByteWriter.of(nameOf(key)));
  return (output, { logProbability }, rank) => {
    const values = [rank, Math.exp(logProbability), logProbability];
    for (let figure = rank > 0 ? 0 : 1; figure < values.length; figure++) {
      output.append(names[figure]);
      writeSixDigits(output, values[figure]);
      output.byte(end);
    }
  };
}

/** `joined` has tags to write in place of the best path's. The result lasts until the store's next block. */
export function scoreColumns(
  engine: Engine,
  batch: Batch,
  { types, tokens }: Block,
  options: TaggingOptions & WriterOptions,
  joined?: Pick<Block, "labels" | "labelNames">,
): Uint8Array {
  const { marginals: hasMarginals, probability, nbest } = options;
  const writers = engine.words.shared(ScoreWriters);
  const { output, rows } = writers;
  if (writers.types !== types) rows.clear();
  writers.types = types;
  output.clear();
  const names = joined?.labelNames ?? engine.contents.model.labels;
  const tags = new Spellings();
  // A token of attributes has no word to repeat.
  const columns = takesAttributes(engine.contents) ? [] : types.columns;
  const writeFigures = figuresWriter((key) => `# ${key} = `, LINE_FEED);

  function spell(type: number, label: number): void {
    const fields = columns.map((column) => column[type]);
    checkRow({ fields, tag: names[label] }, "columns", options);
    if (!rows.has(type)) rows.set(type, [...fields, ""].join("\t"));
    if (!tags.has(label)) tags.set(label, names[label] + (hasMarginals ? "\t" : ""));
  }

  function writeTokens(first: number, labels: Int32Array, { marginals, stride }: SentenceScores): void {
    for (let token = 0; token < labels.length; token++) {
      const type = tokens[first + token];
      const label = joined ? joined.labels[first + token] : labels[token];
      if (!rows.has(type) || !tags.has(label)) spell(type, label);
      rows.write(type, output);
      tags.write(label, output);
      if (hasMarginals) writeSixPlaces(output, marginals[token * stride + labels[token]]);
      output.byte(LINE_FEED);
    }
    output.byte(LINE_FEED);
  }

  let first = 0;
  for (const scores of sentenceScores(engine, batch, options)) {
    for (const [index, path] of scores.paths.entries()) {
      if (probability || nbest) writeFigures(output, path, nbest ? index + 1 : 0);
      writeTokens(first, path.labels, scores);
    }
    first += scores.paths[0].labels.length;
  }
  return output.bytes;
}

/** The keys that follow each sentence's tags in JSON. They last until the store's next block. */
export class ScoreKeys {
  /** [token] → its likeliest label. */
  readonly labels: Int32Array;
  readonly #options: TaggingOptions;
  readonly #tagOf: (label: number) => ByteWriter;
  /** Each sentence's keys and the closing brace, and [sentence + 1] → where they start. */
  readonly #keys: ByteWriter;
  readonly #starts = [0];
  readonly #output: ByteWriter;
  readonly #writeFigures = figuresWriter((key) => `"${key}":`, COMMA);
  readonly #openings = {
    marginals: ByteWriter.of('"marginals":['),
    ranking: ByteWriter.of('"nbest":['),
    path: ByteWriter.of('{"tags":['),
  };

  constructor(engine: Engine, batch: Batch, options: TaggingOptions & WriterOptions) {
    const { model, target = UNNAMED } = engine.contents;
    const { keys, output } = engine.words.shared(ScoreWriters);
    const areIntegers = options.integerTargets?.includes(target);
    this.labels = new Int32Array(batch.tokenCount);
    this.#options = options;
    this.#tagOf = spellings(model.labels, (tag) => `${JSON.stringify(jsonTag(tag, areIntegers))},`);
    this.#keys = keys.clear();
    this.#output = output;
    let first = 0;
    for (const scores of sentenceScores(engine, batch, options)) {
      const [best] = scores.paths;
      this.labels.set(best.labels, first);
      first += best.labels.length;
      this.#writePath(best, scores);
      if (options.nbest) this.#writeRanking(scores);
      this.#close(CLOSE_OBJECT);
      this.#starts.push(--keys.length);
    }
  }

  /** Ends a list or an object. Like every value here, it is followed by a comma, which the next call takes back. */
  #close(mark: number): void {
    const keys = this.#keys;
    if (keys.buffer[keys.length - 1] === COMMA) keys.length--;
    keys.byte(mark);
    keys.byte(COMMA);
  }

  #writePath(path: RankedPath, { marginals, stride }: SentenceScores, rank = 0): void {
    const keys = this.#keys;
    const { labels } = path;
    if (this.#options.marginals) {
      keys.append(this.#openings.marginals);
      for (let token = 0; token < labels.length; token++) {
        writeSixDigits(keys, marginals[token * stride + labels[token]]);
        keys.byte(COMMA);
      }
      this.#close(CLOSE_LIST);
    }
    if (this.#options.probability || this.#options.nbest) this.#writeFigures(keys, path, rank);
  }

  #writeRanking(scores: SentenceScores): void {
    const keys = this.#keys;
    keys.append(this.#openings.ranking);
    for (const [index, path] of scores.paths.entries()) {
      keys.append(this.#openings.path);
      for (const label of path.labels) keys.append(this.#tagOf(label));
      this.#close(CLOSE_LIST);
      this.#writePath(path, scores, index + 1);
      this.#close(CLOSE_OBJECT);
    }
    this.#close(CLOSE_LIST);
  }

  /** [sentence] → its keys, for a writer that has to fit them among a record's own. */
  parse(): object[] {
    const starts = this.#starts;
    const { buffer } = this.#keys;
    return starts.slice(1).map((end, at) => JSON.parse(`{${glance(buffer.subarray(starts[at], end))}`));
  }

  /** Adds the keys to JSON Lines that have an object for each sentence. */
  addTo(lines: Uint8Array): Uint8Array {
    const starts = this.#starts;
    const output = this.#output.clear();
    for (let sentence = 1, start = 0; sentence < starts.length; sentence++) {
      const end = lines.indexOf(LINE_FEED, start);
      output.copy(lines, start, end - 1).byte(COMMA);
      output.append(this.#keys, starts[sentence - 1], starts[sentence]);
      output.byte(LINE_FEED);
      start = end + 1;
    }
    return output.bytes;
  }
}
