/** Output with probabilities: as columns under a comment line, or as more keys in JSON Lines. */

import { typeCount } from "../../corpus/corpus.ts";
import { UsageError } from "../../errors.ts";
import { checkTaggingCount } from "../../lattice/best-paths.ts";
import { engineOf } from "../../taggers/engine.ts";
import type { Decoder, RankedPath } from "../../taggers/model.ts";
import type { Tagger } from "../../taggers/tagger.ts";
import { sixPlaces } from "../../text/six-places.ts";
import type { Batch } from "../../words/batch.ts";
import type { Block } from "../block-reader.ts";
import { sentenceRecord } from "../jsonl.ts";
import { encodeText } from "../lines.ts";
import { rowsOf, writeSentence } from "../write.ts";
import type { TaggingOptions } from "./options.ts";

export function wantsScores({ marginals, probability, nbest }: TaggingOptions): boolean {
  return Boolean(marginals || probability || nbest !== undefined);
}

/** Refuses, before anything is read, scores that the model or the output format cannot give. */
export function checkScores(tagger: Tagger, options: TaggingOptions): void {
  if (!wantsScores(options)) return;
  const { decoder } = engineOf(tagger);
  const { nbest, to } = options;
  if (nbest !== undefined) checkTaggingCount(nbest);
  const lacking =
    (options.marginals && !decoder.marginals && "--marginals") ||
    (nbest && !decoder.bestPaths && "--nbest") ||
    (options.probability && !decoder.logProbabilities && "--probability");
  if (lacking)
    throw new UsageError(
      `this ${tagger.kind} model cannot give ${lacking}; leave it out, or train a crf model`,
    );
  if (to && to !== "columns" && to !== "jsonl")
    throw new UsageError(`${to} has no place for probabilities; give --to columns or --to jsonl`);
}

/** [sentence] → the paths to write. Their probability is NaN unless it was asked for. */
export function pathsOf(
  decoder: Decoder,
  batch: Batch,
  { nbest, probability }: TaggingOptions,
): RankedPath[][] {
  if (nbest && decoder.bestPaths) return decoder.bestPaths(batch, nbest);
  const labels = batch.copyOf(decoder.decode(batch));
  const logarithms = probability ? decoder.logProbabilities?.(batch, labels) : undefined;
  const starts = batch.sentenceStarts;
  return Array.from(starts.subarray(1), (end, sentence) => [
    { labels: labels.subarray(starts[sentence], end), logProbability: logarithms?.[sentence] ?? Number.NaN },
  ]);
}

const rounded = (value: number): number => Number(value.toPrecision(6));

function figuresOf({ logProbability }: RankedPath, rank: number | undefined): Record<string, number> {
  const figures: Record<string, number> = rank === undefined ? {} : { rank };
  if (!Number.isNaN(logProbability)) {
    figures.probability = rounded(Math.exp(logProbability));
    figures.logProbability = rounded(logProbability);
  }
  return figures;
}

/** A block's taggings by sentence and, if they were asked for, the probability of a label at a token. */
interface Scored {
  block: Block;
  tags: readonly string[];
  paths: RankedPath[][];
  isRanked: boolean;
  marginalAt: ((token: number, label: number) => number) | undefined;
}

/** [sentence] → the keys that follow its tags in JSON. */
function scoreKeys({ block, tags, paths, isRanked, marginalAt }: Scored): object[] {
  return paths.map((ranked, sentence) => {
    const first = block.sentenceStarts[sentence];
    const keysOf = (path: RankedPath, rank?: number): object => ({
      marginals:
        marginalAt && Array.from(path.labels, (label, token) => rounded(marginalAt(first + token, label))),
      ...figuresOf(path, rank),
    });
    const withTags = (path: RankedPath, index: number): object => ({
      tags: Array.from(path.labels, (label) => tags[label]),
      ...keysOf(path, index + 1),
    });
    return { ...keysOf(ranked[0]), nbest: isRanked ? ranked.map(withTags) : undefined };
  });
}

function writeColumns({ block, tags, paths, isRanked, marginalAt }: Scored): string {
  const { types, tokens, sentenceStarts } = block;
  const isOdd = (field: string): boolean => /^$|[\t\r\n]/.test(field);
  const oddTags = tags.map(isOdd);
  /** [type] → its fields, each followed by a tab. */
  const openings = new Array<string | undefined>(typeCount(types));
  const openingOf = (type: number, tag: string): string => {
    const fields = types.columns.map((column) => column[type]);
    // The general writer refuses what columns cannot hold.
    if (isOdd(tag) || fields.some(isOdd)) writeSentence([{ fields, tag }], undefined, "columns", {});
    return `${fields.join("\t")}\t`;
  };
  const blocks = paths.flatMap((ranked, sentence) =>
    ranked.map((path, rank) => {
      const first = sentenceStarts[sentence];
      let text = "";
      for (const [name, value] of Object.entries(figuresOf(path, isRanked ? rank + 1 : undefined)))
        text += `# ${name} = ${value}\n`;
      for (let token = 0; token < path.labels.length; token++) {
        const label = path.labels[token];
        const type = tokens[first + token];
        if (oddTags[label] || !openings[type]) openings[type] = openingOf(type, tags[label]);
        text += openings[type] + tags[label];
        text += marginalAt ? `\t${sixPlaces(marginalAt(first + token, label))}\n` : "\n";
      }
      return `${text}\n`;
    }),
  );
  return blocks.join("");
}

/** A block with its tags and scores, in the format `to`, or in its own JSON Lines if there is none. */
export function writeScores(tagger: Tagger, block: Block, batch: Batch, options: TaggingOptions): Uint8Array {
  const tags = tagger.contents.model.labels;
  const { decoder } = engineOf(tagger);
  const marginals = options.marginals ? decoder.marginals?.(batch) : undefined;
  const scored: Scored = {
    block,
    tags,
    paths: pathsOf(decoder, batch, options),
    isRanked: options.nbest !== undefined,
    marginalAt: marginals && ((token, label) => marginals[token * tags.length + label]),
  };
  if (options.to === "columns") return encodeText(writeColumns(scored));
  const labels = new Int32Array(block.tokens.length);
  for (const [sentence, [best]] of scored.paths.entries())
    labels.set(best.labels, block.sentenceStarts[sentence]);
  const scores = scoreKeys(scored);
  if (!options.to) return block.rewrite(labels, tags, scores);
  const tagged = { ...block, labels, labelNames: tags };
  const lines = scores.map(
    (keys, sentence) => `${JSON.stringify({ ...sentenceRecord(rowsOf(tagged, sentence)), ...keys })}\n`,
  );
  return encodeText(lines.join(""));
}
