/** Checked access to another tool's model file, which has no checksum and may hold anything. */
import { LimitError, ModelError } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { areWeights } from "../model/bounds.ts";

/** How a file's bytes stand for text. */
export interface Codec {
  decode(bytes: Uint8Array): string;
  encode(text: string): Uint8Array;
}

export const UTF_8: Codec = {
  decode(bytes) {
    try {
      return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
    } catch (cause) {
      throw new ModelError(
        "the model is damaged, or was trained on text that is not UTF-8; crf_test runs a CRF++ model in any encoding",
        { cause },
      );
    }
  },
  encode: (text) => new TextEncoder().encode(text),
};

export class ModelBytes {
  readonly bytes: Uint8Array;
  readonly #tool: string;
  readonly #data: DataView;

  constructor(bytes: Uint8Array, tool: string) {
    this.bytes = bytes;
    this.#tool = tool;
    this.#data = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  damaged(fault: string): ModelError {
    return new ModelError(
      `the ${this.#tool} model is damaged or incomplete (${fault}); copy it again, or train it again`,
    );
  }

  #within(offset: number, length: number): number {
    if (offset + length > this.bytes.length) throw this.damaged("it ends too soon");
    return offset;
  }

  integer(offset: number): number {
    return this.#data.getUint32(this.#within(offset, 4), true);
  }

  double(offset: number): number {
    return this.#data.getFloat64(this.#within(offset, 8), true);
  }

  part(offset: number, length: number): Uint8Array {
    return this.bytes.subarray(this.#within(offset, length), offset + length);
  }

  /** A part as a buffer of its own, which can be viewed as wider numbers wherever it lay. */
  copy(offset: number, length: number): ArrayBuffer {
    return new Uint8Array(this.part(offset, length)).buffer;
  }

  checkLabels(labels: readonly string[]): void {
    if (labels.length === 0) throw this.damaged("it has no labels");
    if (labels.length > LIMITS.labels)
      throw new LimitError(`the model has ${labels.length} labels, and the limit is ${LIMITS.labels}`);
    if (new Set(labels).size < labels.length) throw this.damaged("a label is listed twice");
  }

  checkWeights(weights: Float32Array): void {
    if (!areWeights(weights)) throw this.damaged("a weight is impossibly large, or is not a number");
  }
}
