/** Output with probabilities: as columns under a comment line, or as more keys in JSON Lines. */
import { typeCount } from "../../corpus/corpus.ts";
import { UNNAMED } from "../../corpus/targets.ts";
import { UsageError } from "../../errors.ts";
import { checkTaggingCount } from "../../lattice/best-paths.ts";
import type { Engine } from "../../taggers/engine.ts";
import type { Decoder, RankedPath } from "../../taggers/model.ts";
import { sixPlaces } from "../../text/six-places.ts";
import type { Batch } from "../../words/batch.ts";
import type { Block, WriterOptions } from "../format.ts";
import { jsonTag } from "../jsonl.ts";
import { checkRow } from "../write.ts";
import type { TaggingOptions } from "./options.ts";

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

/** [sentence] → the paths to write. Their probability is NaN unless it was asked for. */
export function pathsOf(decoder: Decoder, batch: Batch, options: TaggingOptions): RankedPath[][] {
  if (options.nbest && decoder.bestPaths) return decoder.bestPaths(batch, options.nbest);
  const labels = batch.copyOf(decoder.decode(batch));
  const logarithms = options.probability ? decoder.logProbabilities?.(batch, labels) : undefined;
  const starts = batch.sentenceStarts;
  return Array.from(starts.subarray(1), (end, sentence) => [
    { labels: labels.subarray(starts[sentence], end), logProbability: logarithms?.[sentence] ?? Number.NaN },
  ]);
}

const rounded = (value: number): number => Number(value.toPrecision(6));

function figuresOf({ logProbability }: RankedPath): object {
  if (Number.isNaN(logProbability)) return {};
  return { probability: rounded(Math.exp(logProbability)), logProbability: rounded(logProbability) };
}

/** [token] → its likeliest label, and [sentence] → the keys that follow its tags in JSON. */
export function scoreKeys(
  { decoder, contents }: Engine,
  batch: Batch,
  options: TaggingOptions & WriterOptions,
): [Int32Array, object[]] {
  const tags = contents.model.labels;
  const marginals = options.marginals ? decoder.marginals?.(batch) : undefined;
  const areIntegers = options.integerTargets?.includes(contents.target ?? UNNAMED);
  const best = new Int32Array(batch.tokenCount);
  const starts = batch.sentenceStarts;
  const scores = pathsOf(decoder, batch, options).map((paths, sentence) => {
    const first = starts[sentence];
    const marginalsOf = ({ labels }: RankedPath): number[] | undefined =>
      marginals &&
      [...labels].map((label, token) => rounded(marginals[(first + token) * tags.length + label]));
    const ranked = (path: RankedPath, index: number): object => ({
      tags: [...path.labels].map((label) => jsonTag(tags[label], areIntegers)),
      marginals: marginalsOf(path),
      rank: index + 1,
      ...figuresOf(path),
    });
    best.set(paths[0].labels, first);
    return {
      marginals: marginalsOf(paths[0]),
      ...figuresOf(paths[0]),
      nbest: options.nbest && paths.map(ranked),
    };
  });
  return [best, scores];
}

export function scoreColumns(
  { decoder, contents }: Engine,
  batch: Batch,
  block: Block,
  options: TaggingOptions & WriterOptions,
  /** Tags to write in place of the best path's. */
  joined?: Pick<Block, "labels" | "labelNames">,
): string {
  const { types, tokens, sentenceStarts } = block;
  const tags = contents.model.labels;
  const marginals = options.marginals ? decoder.marginals?.(batch) : undefined;
  const names = joined?.labelNames ?? tags;
  const needsCheck = names.map((tag) => /\s/.test(tag));
  /** [type] → its fields, each followed by a tab. */
  const openings = new Array<string | undefined>(typeCount(types));
  const write = (path: RankedPath, rank: number, first: number): string => {
    let text = options.nbest ? `# rank = ${rank}\n` : "";
    for (const [name, value] of Object.entries(figuresOf(path))) text += `# ${name} = ${value}\n`;
    for (let token = first; token < first + path.labels.length; token++) {
      const type = tokens[token];
      const label = path.labels[token - first];
      const written = joined?.labels[token] ?? label;
      if (!openings[type] || needsCheck[written]) {
        const fields = types.columns.map((column) => column[type]);
        checkRow({ fields, tag: names[written] }, "columns", options);
        openings[type] = `${fields.join("\t")}\t`;
      }
      text += openings[type] + names[written];
      text += marginals ? `\t${sixPlaces(marginals[token * tags.length + label])}\n` : "\n";
    }
    return `${text}\n`;
  };
  return pathsOf(decoder, batch, options)
    .flatMap((paths, sentence) =>
      paths.map((path, index) => write(path, index + 1, sentenceStarts[sentence])),
    )
    .join("");
}
