import { sentenceCount, withUsedNames } from "../../corpus/corpus.ts";
import { spanKeysFor } from "../../corpus/spans.ts";
import { CONLLU_COLUMNS } from "../../corpus/targets.ts";
import { UsageError } from "../../errors.ts";
import { targetsFor } from "../../taggers/columns.ts";
import { isOfLemmas, targetsOf } from "../../taggers/contents.ts";
import { type Engine, takesAttributes } from "../../taggers/engine.ts";
import { JoinedLabeller } from "../../taggers/targets/joined-labeller.ts";
import { tokenizerOf } from "../../taggers/text-tagger.ts";
import type { Batch } from "../../words/batch.ts";
import { BlockReader } from "../block-reader.ts";
import { conlluColumns } from "../conllu.ts";
import type { Block, FormatName, Outline, Syntax, SyntaxOptions } from "../format.ts";
import { formatNamed, openColumn, openSyntax } from "../index.ts";
import { encodeText } from "../lines.ts";
import { withPlaceholderHeads } from "../placeholder-heads.ts";
import { writeSentences } from "../write.ts";
import { formatForTargets, writableTargets } from "./chosen-targets.ts";
import { hintsOf, knownValuesOf } from "./hints.ts";
import type { TaggingOptions } from "./options.ts";
import { scoreColumns, scoreKeys, wantsScores } from "./scores.ts";

/** How one input is read and written. Any thread can make it again from the same opening `lines`. */
export interface Layout {
  lines: string[];
  format: FormatName;
  syntax: Syntax;
  /** The format to write anew, or nothing if tags are written into the input as it stands. */
  to?: FormatName;
  /** The targets to write, unless that is the model's first alone. */
  targets?: string[];
  /** With those and hints: [the model's target] → how to read it, if the input has it. */
  hinted?: (Syntax | undefined)[];
}

export interface TaggedBlock {
  bytes: Uint8Array;
  lineCount: number;
  tokenCount: number;
}

/** One thread's share of a stream: whole sentences in, their tagged form out. */
export class BlockTagger {
  readonly options: TaggingOptions & SyntaxOptions;
  /** In the output at hand, which numbers the next ones from there. */
  sentencesWritten = 0;
  readonly #engine: Engine;
  readonly #reader: BlockReader;
  readonly #asked: TaggingOptions;
  readonly #targets: string[] | undefined;
  #labeller: JoinedLabeller | undefined;
  /** An array for each block would leave the collector tens of megabytes behind. */
  #labels = new Int32Array(0);

  constructor(engine: Engine, options: TaggingOptions) {
    const { model, target, further, training } = engine.contents;
    const { phrases, to = phrases === undefined ? undefined : "jsonl" } = options;
    if (phrases !== undefined && to !== "jsonl")
      throw new UsageError(`${to} has no place for phrases; give --to jsonl`);
    const hasSpans = to === "jsonl" && !takesAttributes(engine.contents);
    this.#asked = options;
    this.#targets = targetsFor(engine.contents, options.column);
    const hasTags = hasSpans && (this.#targets?.includes(targetsOf(engine.contents)[0]) ?? true);
    if (phrases !== undefined && !hasTags)
      throw new UsageError("phrases need words and the model's first target; check -m and --column");
    this.options = {
      ...options,
      column: this.#targets ? undefined : options.column,
      to,
      model,
      target,
      laterTargets: further?.names,
      hasScores: wantsScores(options),
      tokenizer: () => tokenizerOf(engine),
      integerTargets: training?.integerTargets?.toString().split(","),
      spanKeys: hasSpans ? spanKeysFor(model.labels, phrases) : undefined,
    };
    this.#engine = engine;
    this.#reader = new BlockReader(engine.words, model.columnCount, { isBounded: true });
  }

  open(lines: string[]): Layout {
    const { options } = this;
    const { contents } = this.#engine;
    const plain = openSyntax({ lines }, options);
    const { format } = plain;
    const chosen = this.#targets ?? targetsOf(contents).slice(0, 1);
    const { tags: holdsTags } = formatNamed(format).holds;
    const kept = holdsTags ? format : "inline";
    // Of the input's own layouts, only JSON Lines has a place for scores.
    const usual =
      wantsScores(options) && format !== "jsonl"
        ? "columns"
        : holdsTags || chosen.length === 1
          ? kept
          : formatForTargets(chosen);
    const output = options.to ?? usual;
    const isJoinedXml = options.to === "xml" && options.hasSeveralInputs;
    const to =
      output === kept && !isJoinedXml && (!wantsScores(options) || format === "jsonl") ? undefined : output;
    if (
      options.placeholderHeads &&
      (output !== "conllu" || (!to && String(conlluColumns(lines)) !== String(CONLLU_COLUMNS)))
    )
      throw new UsageError("placeholder heads are for CoNLL-U's ten usual columns; give --to conllu");
    const targets = writableTargets(contents, chosen, output, this.#asked);
    const read =
      to && "outliner" in plain.syntax ? openSyntax({ lines }, { ...options, readsSources: true }) : plain;
    if (!targets) return { lines, ...read, to };
    const { syntax } = to || !this.#targets ? read : openSyntax({ lines }, { ...options, targets });
    const further =
      options.hints && contents.further?.names.map((name) => openColumn({ lines }, name, options));
    // Where a table lacks the first target, the column that stands in for it may be another's.
    const first = contents.further?.names.includes(plain.syntax.target ?? "") ? undefined : plain.syntax;
    return { lines, format, syntax, to, targets, hinted: further ? [first, ...further] : undefined };
  }

  /** The result's bytes last until the next call. */
  tag(bytes: Uint8Array, layout: Layout, outline?: Outline): TaggedBlock {
    const tagged = this.#tagBlock(bytes, layout, outline);
    return this.options.placeholderHeads ? { ...tagged, bytes: withPlaceholderHeads(tagged.bytes) } : tagged;
  }

  #tagBlock(bytes: Uint8Array, layout: Layout, outline?: Outline): TaggedBlock {
    const { format, syntax, to, targets } = layout;
    const engine = this.#engine;
    const isOfAttributes = format === "crfsuite" || takesAttributes(engine.contents);
    const { hints, hasScores } = this.options;
    if (to || targets || hints || hasScores || isOfAttributes || "readRows" in syntax) {
      const hinted = layout.hinted?.map((each) => each && this.#reader.read(bytes, each, outline));
      const block = this.#reader.read(bytes, syntax, outline);
      return {
        lineCount: block.lineCount,
        tokenCount: block.tokens.length,
        bytes: this.#tagTable(block, layout, hinted),
      };
    }
    const { batch, lineCount, rewrite } = this.#reader.readWords(bytes, syntax, outline);
    if (this.#labels.length < batch.tokenCount) this.#labels = new Int32Array(2 * batch.tokenCount);
    const labels = this.#labels.subarray(0, batch.tokenCount);
    labels.set(engine.decoder.decode(engine.restrict(batch)).view.subarray(0, labels.length));
    return { lineCount, tokenCount: labels.length, bytes: rewrite(labels, engine.contents.model.labels) };
  }

  /** The slower way, for whatever needs the words or the input's tags as strings. */
  #tagTable(block: Block, { to, targets }: Layout, hinted?: (Block | undefined)[]): Uint8Array {
    const options = { ...this.options, targets };
    const engine = this.#engine;
    const { model } = engine.contents;
    const hasLabels = !isOfLemmas(engine.contents);
    const given = hinted ? hinted[0] : block;
    const hints = options.hints && given && hasLabels ? hintsOf(given, model.labels) : undefined;
    // The first target's hints may be choices, and reach the tagger in the batch.
    const known =
      hinted && knownValuesOf(hasLabels ? hinted.with(0, undefined) : hinted, block.tokens.length);
    if (String(targets) !== String(this.#labeller?.names))
      this.#labeller = targets && new JoinedLabeller(engine, targets);
    const columns = this.#labeller;
    const labelled = columns?.label(block, hints, known);
    // Only a writer of new sentences passes over the names that earlier blocks added.
    const joined = labelled && (!to || options.hasScores) ? withUsedNames(labelled) : labelled;
    const batch = (): Batch => {
      const prepared = engine.prepare(block, hints);
      return columns ? columns.restrict(prepared, known) : prepared;
    };
    let tagging = joined;
    let scores: object[] | undefined;
    if (wantsScores(options)) {
      if (to === "columns") return encodeText(scoreColumns(engine, batch(), block, options, joined));
      const [labels, keys] = scoreKeys(engine, batch(), options);
      tagging ??= { labels, labelNames: model.labels };
      scores = keys;
    }
    tagging ??= { labels: engine.decode(block, hints), labelNames: model.labels };
    if (!to) return block.rewrite(tagging.labels, tagging.labelNames, scores);
    const { sourceOf, sentenceStarts } = block;
    if (sourceOf)
      scores = Array.from(sentenceStarts.subarray(0, -1), (token, at) => ({
        source: sourceOf(token),
        ...scores?.[at],
      }));
    const before = formatNamed(to).isNumbered ? this.sentencesWritten : undefined;
    this.sentencesWritten += sentenceCount(block);
    return encodeText(writeSentences({ ...block, ...tagging }, to, { ...options, before, scores }));
  }
}
