/** Output with probabilities: as columns under a comment line, or as more keys in JSON Lines. */
import type { Corpus } from "../corpus/corpus.ts";
import { sentenceRecord } from "../corpus/formats/jsonl.ts";
import { rowsOf, writeSentence } from "../corpus/write.ts";
import { UsageError } from "../errors.ts";
import type { Batch, RankedPath } from "../taggers/model.ts";
import type { Tagger } from "../taggers/tagger.ts";
import { checkTaggingCount } from "../wasm/best-paths.ts";
import type { TaggingOptions } from "./options.ts";

export function wantsScores({ marginals, probability, nbest }: TaggingOptions): boolean {
  return Boolean(marginals || probability || nbest !== undefined);
}

/** Refuses, before anything is read, scores that the model or the output format cannot give. */
export function checkScores(tagger: Tagger, options: TaggingOptions): void {
  if (!wantsScores(options)) return;
  const { decoder } = tagger;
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
function pathsOf({ decoder }: Tagger, batch: Batch, { nbest, probability }: TaggingOptions): RankedPath[][] {
  if (nbest && decoder.bestPaths) return decoder.bestPaths(batch, nbest);
  const labels = decoder.decode(batch);
  const logarithms = probability ? decoder.logProbabilities?.(batch, labels) : undefined;
  const starts = batch.sentenceStarts;
  return Array.from(starts.subarray(1), (end, sentence) => [
    { labels: labels.subarray(starts[sentence], end), logProbability: logarithms?.[sentence] ?? Number.NaN },
  ]);
}

const rounded = (value: number): number => Number(value.toPrecision(6));

export function writeScores(tagger: Tagger, piece: Corpus, batch: Batch, options: TaggingOptions): string {
  const marginals = options.marginals ? tagger.decoder.marginals?.(batch) : undefined;
  const sentences = pathsOf(tagger, batch, options).map((paths, sentence) => {
    const read = rowsOf(piece, sentence);
    const first = piece.sentenceStarts[sentence];
    const written = paths.map(({ labels, logProbability }, rank) => ({
      rows: read.map(({ fields }, token) => ({ fields, tag: tagger.labels[labels[token]] })),
      marginals:
        marginals &&
        Array.from(labels, (label, token) => marginals[(first + token) * tagger.labels.length + label]),
      figures: {
        ...(options.nbest && { rank: rank + 1 }),
        ...(!Number.isNaN(logProbability) && {
          probability: rounded(Math.exp(logProbability)),
          logProbability: rounded(logProbability),
        }),
      },
    }));
    if (options.to === "jsonl") {
      const records = written.map(({ rows, marginals, figures }) => ({
        ...sentenceRecord(rows),
        marginals: marginals?.map(rounded),
        ...figures,
      }));
      const nbest = options.nbest && records.map((record) => ({ ...record, tokens: undefined }));
      return `${JSON.stringify({ ...records[0], rank: undefined, nbest })}\n`;
    }
    const blocks = written.map(({ rows, marginals, figures }) => {
      const comments = Object.entries(figures).map(([name, value]) => `# ${name} = ${value}\n`);
      const scored = marginals
        ? rows.map(({ fields, tag }, token) => ({
            fields: [...fields, tag],
            tag: marginals[token].toFixed(6),
          }))
        : rows;
      return comments.join("") + writeSentence(scored, undefined, "columns", options);
    });
    return blocks.join("");
  });
  return sentences.join("");
}
