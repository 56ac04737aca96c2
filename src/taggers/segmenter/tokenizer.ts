/** The tokenizer of a model that has learned from its corpus how to cut raw text. */

import { binary, type Exports } from "../../generated/segmenting.ts";
import type { Region } from "../../runtime/arena.ts";
import type { Conventions } from "../../text/conventions.ts";
import {
  type MultiwordPart,
  plainToken,
  type TextToken,
  Tokenizer,
  type TokenMaker,
} from "../../text/tokenizer.ts";
import { Batch } from "../../words/batch.ts";
import type { WordStore } from "../../words/store.ts";
import type { ModelContents } from "../contents.ts";
import { bindKernels } from "../tagging/bind-kernels.ts";
import { Expander } from "./expander.ts";
import { FragmentLabeller } from "./labeller.ts";
import type { Segmenter } from "./model.ts";

export class LearnedTokenizer extends Tokenizer {
  readonly #kernels: Exports;
  readonly #labeller: FragmentLabeller | undefined;
  readonly #joinsRuns: boolean;
  readonly #expander: Expander | undefined;
  readonly #forms: Region<Int32Array>;

  constructor(
    words: WordStore,
    { boundaries, multiwords }: Omit<Segmenter, "kind">,
    conventions: Partial<Conventions>,
    { wholeWords, vocabulary }: Pick<ModelContents, "wholeWords" | "vocabulary"> = {},
  ) {
    super(words, conventions, wholeWords);
    this.#kernels = bindKernels(binary, words);
    const trainingWords = vocabulary?.words.concat(multiwords?.tokens ?? []);
    this.#labeller =
      boundaries && new FragmentLabeller(words, this.#kernels, boundaries.chain, this.places, trainingWords);
    this.#joinsRuns = boundaries?.joinsRuns ?? false;
    this.#expander = multiwords && new Expander(words, multiwords, this.places);
    this.#forms = words.arena.region(Int32Array);
    if (boundaries) this.addRuns = this.#kernels.addFragments;
  }

  /** Tokens that are objects are given `word` and `multiword`. */
  override split<Token>(whole: string, prepare: (batch: Batch) => TokenMaker<Token>): Token[][] {
    if (!this.#joinsRuns && !this.#expander) return super.split(whole, prepare);
    let multiword: TextToken["multiword"];
    return super.split(whole, (batch) => {
      const make = prepare(batch);
      return (text, start, end, index) => {
        const part = this.multiwordOf(index);
        const word = part?.words[part.index] ?? (this.#joinsRuns ? text.replace(/\s+/g, " ") : text);
        if (!part && word === text) return make(text, start, end, index);
        if (part?.index === 0)
          multiword = plainToken(
            whole.slice(start, start + part.text.length),
            start,
            start + part.text.length,
          );
        const token = make(text, start, end, index, word);
        return typeof token === "object"
          ? Object.assign(token as Token & object, part ? { word, multiword } : { word })
          : token;
      };
    });
  }

  override multiwordOf(token: number): MultiwordPart | undefined {
    return this.#expander?.partOf(token);
  }

  override spellForms(): [places: number, size: number] {
    if (!this.#joinsRuns && !this.#expander) return super.spellForms();
    const { words, tokenCount } = this.words.shared(Batch);
    const { pointer } = this.#forms.reserve(2 * tokenCount);
    const joinsRuns = Number(this.#joinsRuns);
    return [
      pointer,
      this.#kernels.spellForms(this.words.pointer, words.pointer, tokenCount, joinsRuns, pointer),
    ];
  }

  protected override fill(length: number, isByLine: boolean): Batch {
    const batch = super.fill(length, isByLine);
    if (this.#labeller) this.#joinFragments(batch, this.#labeller);
    this.#expander?.expand(batch);
    return batch;
  }

  #joinFragments(batch: Batch, labeller: FragmentLabeller): void {
    const { tokenCount: count, sentenceCount: paragraphCount } = batch;
    labeller.label(batch);
    const unfinished = this.finishedCount === paragraphCount ? 0 : labeller.countUnfinished();
    const sentenceCount = this.#kernels.joinFragments(
      this.words.pointer,
      labeller.rows.pointer,
      labeller.labels.pointer,
      count,
      Number(this.#joinsRuns),
      this.places.pointer,
      batch.words.pointer,
      batch.starts.reserve(count + 1).pointer,
    );
    this.finishedCount = sentenceCount - unfinished;
    batch.close(sentenceCount);
  }
}
