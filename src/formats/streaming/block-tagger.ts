import { sentenceCount, withUsedNames } from "../../corpus/corpus.ts";
import { isOfLemmas } from "../../taggers/contents.ts";
import { type Engine, takesAttributes } from "../../taggers/tagging/engine.ts";
import { JoinedLabeller } from "../../taggers/targets/joined-labeller.ts";
import type { Batch } from "../../words/batch.ts";
import type { Block, FormatName, Outline } from "../format.ts";
import { BlockReader } from "../reading/block-reader.ts";
import type { SentenceOutput, Unnumbered } from "../sentence-output.ts";
import { openOutput } from "../write.ts";
import type { Step } from "./cutter.ts";
import { hintsOf, knownValuesOf } from "./hints.ts";
import { type Layout, type Plan, planFor } from "./layout.ts";
import type { TaggingOptions } from "./options.ts";
import { withPlaceholderHeads } from "./placeholder-heads.ts";
import { ScoreKeys, scoreColumns, wantsScores } from "./scores.ts";

export interface TaggedBlock extends Unnumbered {
  lineCount: number;
  tokenCount: number;
  /** Given if the sentences are written anew. */
  sentenceCount?: number;
}

/** One thread's share of a stream: whole sentences in, their tagged form out. */
export class BlockTagger {
  readonly plan: Plan;
  readonly #engine: Engine;
  readonly #reader: BlockReader;
  /** For each format and its targets. Each keeps the words that it has spelled, from one input to the next. */
  readonly #outputs = new Map<string, SentenceOutput>();
  #labeller: JoinedLabeller | undefined;
  /** An array for each block would leave the collector tens of megabytes behind. */
  #labels = new Int32Array(0);

  constructor(engine: Engine, options: TaggingOptions) {
    this.plan = planFor(engine, options);
    this.#engine = engine;
    this.#reader = new BlockReader(engine.words, engine.contents.model.columnCount, { isBounded: true });
  }

  /** The result's bytes last until the next call. */
  tag({ bytes, layout, outline, lineCount = 0 }: Step): TaggedBlock {
    if (!layout) return { bytes, lineCount, tokenCount: 0 };
    const tagged = this.#tagBlock(bytes, layout, outline);
    const needsHeads = this.plan.options.placeholderHeads && !layout.to;
    return needsHeads ? { ...tagged, bytes: withPlaceholderHeads(tagged.bytes) } : tagged;
  }

  #tagBlock(bytes: Uint8Array, layout: Layout, outline?: Outline): TaggedBlock {
    const { format, syntax, to, targets } = layout;
    const engine = this.#engine;
    const isOfAttributes = format === "crfsuite" || takesAttributes(engine.contents);
    const { hints, hasScores } = this.plan.options;
    if (to || targets || hints || hasScores || isOfAttributes) {
      const hinted = layout.hinted?.map((each) => each && this.#reader.read(bytes, each, outline));
      const block = this.#reader.read(bytes, syntax, outline);
      return {
        lineCount: block.lineCount,
        tokenCount: block.tokens.length,
        sentenceCount: to && sentenceCount(block),
        ...this.#tagTable(block, layout, hinted),
      };
    }
    const { batch, lineCount, rewrite } = this.#reader.readWords(bytes, syntax, outline);
    if (this.#labels.length < batch.tokenCount) this.#labels = new Int32Array(2 * batch.tokenCount);
    const labels = this.#labels.subarray(0, batch.tokenCount);
    labels.set(engine.decoder.decode(engine.restrict(batch)).view.subarray(0, labels.length));
    return { lineCount, tokenCount: labels.length, bytes: rewrite(labels, engine.contents.model.labels) };
  }

  /** The slower way, for whatever needs the words or the input's tags as strings. */
  #tagTable(block: Block, { to, targets }: Layout, hinted?: (Block | undefined)[]): Unnumbered {
    const options = { ...this.plan.options, targets };
    const engine = this.#engine;
    const { model } = engine.contents;
    const hasLabels = !isOfLemmas(engine.contents);
    const given = hinted ? hinted[0] : block;
    const hints = options.hints && given && hasLabels ? hintsOf(given, model.labels) : undefined;
    // The first target's hints may be choices, and reach the tagger in the batch.
    const known =
      hinted && knownValuesOf(hasLabels ? hinted.with(0, undefined) : hinted, block.tokens.length);
    if (targets?.join() !== this.#labeller?.names.join())
      this.#labeller = targets && new JoinedLabeller(engine, targets);
    const columns = this.#labeller;
    const labelled = columns?.label(block, hints, known);
    // Only a writer of new sentences passes over the names that earlier blocks added.
    const joined = labelled && (!to || options.hasScores) ? withUsedNames(labelled) : labelled;
    const batch = (): Batch => {
      const prepared = engine.prepare(block, hints);
      return columns ? columns.restrict(prepared, known) : prepared;
    };
    if (wantsScores(options) && to === "columns")
      return { bytes: scoreColumns(engine, batch(), block, options, joined) };
    const keys = wantsScores(options) ? new ScoreKeys(engine, batch(), options) : undefined;
    const tagging = joined ?? {
      labels: keys?.labels ?? engine.decode(block, hints),
      labelNames: model.labels,
    };
    if (!to) return { bytes: block.rewrite(tagging.labels, tagging.labelNames, keys?.parse()) };
    const { sourceOf, sentenceStarts } = block;
    const sources =
      sourceOf && Array.from(sentenceStarts.subarray(0, -1), (token) => ({ source: sourceOf(token) }));
    const written = this.#outputFor(to, targets).write({ ...block, ...tagging }, sources);
    return keys ? { bytes: keys.addTo(written.bytes) } : written;
  }

  #outputFor(format: FormatName, targets: string[] | undefined): SentenceOutput {
    const key = JSON.stringify([format, targets]);
    const output = this.#outputs.get(key) ?? openOutput(format, { ...this.plan.options, targets });
    this.#outputs.set(key, output);
    return output;
  }
}
