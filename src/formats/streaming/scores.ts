/** Output with probabilities: as columns under a comment line, or as more keys in JSON Lines. */
import { typeCount } from "../../corpus/corpus.ts";
import { UsageError } from "../../errors.ts";
import { checkTaggingCount } from "../../lattice/best-paths.ts";
import type { Engine } from "../../taggers/engine.ts";
import { sixPlaces } from "../../text/six-places.ts";
import type { Batch } from "../../words/batch.ts";
import type { Block } from "../format.ts";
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

/** One tagging of the sentence that starts at the token `first`. */
type Path = { labels: Int32Array; first: number; logProbability?: number };

const rounded = (value: number): number => Number(value.toPrecision(6));

function figuresOf({ logProbability }: Path): object | undefined {
  if (logProbability === undefined) return undefined;
  return { probability: rounded(Math.exp(logProbability)), logProbability: rounded(logProbability) };
}

/** A batch's taggings, with the figures that were asked for. */
export class Scores {
  /** [token] → label, on the likeliest paths. */
  readonly best: Int32Array;
  /** [sentence][rank]. */
  readonly #paths: Path[][];
  readonly #isRanked: boolean;
  readonly #tags: readonly string[];
  /** [token × label]. */
  readonly #marginals: ArrayLike<number> | undefined;

  constructor(
    { decoder, contents }: Engine,
    batch: Batch,
    { marginals, nbest, probability }: TaggingOptions,
  ) {
    const starts = batch.sentenceStarts;
    this.#tags = contents.model.labels;
    this.#marginals = marginals ? decoder.marginals?.(batch) : undefined;
    const ranked = nbest ? decoder.bestPaths?.(batch, nbest) : undefined;
    this.#isRanked = ranked !== undefined;
    this.best = ranked ? new Int32Array(batch.tokenCount) : batch.copyOf(decoder.decode(batch));
    const logarithms = probability && !ranked ? decoder.logProbabilities?.(batch, this.best) : undefined;
    this.#paths = Array.from(starts.subarray(0, -1), (first, sentence) => {
      const labels = this.best.subarray(first, starts[sentence + 1]);
      if (!ranked) return [{ labels, first, logProbability: logarithms?.[sentence] }];
      labels.set(ranked[sentence][0].labels);
      return ranked[sentence].map((path) => ({ ...path, first }));
    });
  }

  #marginalOf({ labels, first }: Path, token: number): number {
    return this.#marginals?.[(first + token) * this.#tags.length + labels[token]] ?? 0;
  }

  /** [sentence] → the keys that follow its tags in JSON. */
  keys(): object[] {
    const keysOf = (path: Path, rank?: number): object => ({
      ...(rank && { tags: Array.from(path.labels, (label) => this.#tags[label]) }),
      marginals:
        this.#marginals && Array.from(path.labels, (_, token) => rounded(this.#marginalOf(path, token))),
      rank,
      ...figuresOf(path),
    });
    return this.#paths.map((paths) => ({
      ...keysOf(paths[0]),
      nbest: this.#isRanked ? paths.map((path, index) => keysOf(path, index + 1)) : undefined,
    }));
  }

  columns({ types, tokens }: Block): string {
    const needsCheck = this.#tags.map((tag) => /\s/.test(tag));
    /** [type] → its fields, each followed by a tab. */
    const openings = new Array<string | undefined>(typeCount(types));
    const write = (path: Path, index: number): string => {
      let text = this.#isRanked ? `# rank = ${index + 1}\n` : "";
      for (const [name, value] of Object.entries(figuresOf(path) ?? {})) text += `# ${name} = ${value}\n`;
      for (let token = 0; token < path.labels.length; token++) {
        const type = tokens[path.first + token];
        const tag = this.#tags[path.labels[token]];
        if (!openings[type] || needsCheck[path.labels[token]]) {
          const fields = types.columns.map((column) => column[type]);
          checkRow({ fields, tag }, "columns");
          openings[type] = `${fields.join("\t")}\t`;
        }
        text +=
          openings[type] + tag + (this.#marginals ? `\t${sixPlaces(this.#marginalOf(path, token))}\n` : "\n");
      }
      return `${text}\n`;
    };
    return this.#paths.flatMap((paths) => paths.map(write)).join("");
  }
}
