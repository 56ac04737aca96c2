import { placed } from "../lines.ts";
import { SentenceNumberer } from "../sentence-output.ts";
import type { TaggedBlock } from "./block-tagger.ts";
import type { Step } from "./cutter.ts";
import { nameFile } from "./file-names.ts";
import type { TaggingOptions } from "./options.ts";

/** Takes one output's blocks in order, and gives each what depends on its place: numbers and a file's name. */
export class Joiner {
  readonly #namesFiles: boolean | undefined;
  #numberer: SentenceNumberer | undefined;
  #file: string | undefined;
  #linesBefore = 0;
  #sentencesBefore = 0;

  constructor({ withFilename }: TaggingOptions) {
    this.#namesFiles = withFilename;
  }

  /** The result lasts until the next call. */
  add({ input, layout }: Step, block: TaggedBlock): Uint8Array {
    if (input) [this.#file, this.#linesBefore] = [input.file, 0];
    let { bytes } = block;
    if (block.numberPlaces?.length) {
      this.#numberer ??= new SentenceNumberer();
      bytes = this.#numberer.fill(block, this.#sentencesBefore);
    }
    this.#linesBefore += block.lineCount;
    this.#sentencesBefore += block.sentenceCount ?? 0;
    return this.#namesFiles && layout ? nameFile(bytes, layout, this.#file) : bytes;
  }

  /** An error from the next step, with its file and its line there. */
  place(error: unknown): unknown {
    return placed(error, this.#file, this.#linesBefore);
  }
}
