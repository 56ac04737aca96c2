/** A model's weights of earlier labels in memory. See assembly/taggers/maxent/. */
import { binary, type Exports, structs } from "../../generated/maxent.ts";
import type { Arena, Region } from "../../runtime/arena.ts";
import { instantiate } from "../../runtime/loader.ts";
import type { Predict } from "../history/beam.ts";
import { historyKeyCount, type MaxentModel } from "./model.ts";

/** The product of two factors of e to this power still fits in a float. */
const LARGEST_EXPONENT = 40;

export class Classifier {
  readonly #arena: Arena;
  readonly #kernels: Exports;
  readonly #model: MaxentModel;
  readonly #rowBytes: number;
  readonly #result: Region<Float32Array>;
  readonly #predictor: number;
  #forwardPass: number | undefined;

  /** A token's scores from its words take `rowBytes`. */
  constructor(arena: Arena, model: MaxentModel, rowBytes: number) {
    const { keys, rowSizes, labels, values } = model.history;
    const labelCount = model.labels.length;
    const rows = arena.region(Int32Array, historyKeyCount(labelCount));
    const starts = [0, 0];
    for (let index = 0; index < keys.length; index++) {
      rows.view[keys[index]] = index + 1;
      starts.push(starts[index + 1] + rowSizes[index]);
    }
    this.#arena = arena;
    this.#kernels = instantiate(binary, arena).kernels;
    this.#model = model;
    this.#rowBytes = rowBytes;
    // The kernel's row is longer, by less than a region may be overrun.
    this.#result = arena.region(Float32Array, labelCount);
    this.#predictor = arena.struct(structs.Predictor, {
      labelCount,
      rowBytes,
      rows,
      starts: arena.list(starts),
      labels: arena.copy(labels),
      weights: arena.copy(values),
      result: this.#result,
      scratch: arena.allocate(rowBytes),
    }).pointer;
  }

  /** The classifier of the sentence whose scores are at this address. */
  at(scores: number): Predict {
    return (token, beforeLast, last) => {
      this.#kernels.predict(this.#predictor, scores + token * this.#rowBytes, last, beforeLast);
      return this.#result.view;
    };
  }

  /** Replaces a sentence's scores by its marginals. */
  findMarginals(scores: number, length: number): void {
    this.#forwardPass ??= this.#openForwardPass();
    this.#kernels.findMarginals(this.#forwardPass, scores, length);
  }

  #openForwardPass(): number {
    const arena = this.#arena;
    const { labels, history } = this.#model;
    const states = (): { pointer: number } =>
      arena.struct(structs.States, {
        labels: arena.allocate(4 * labels.length),
        masses: arena.allocate(labels.length * this.#rowBytes),
      });
    const factors = history.values.map((weight) =>
      Math.exp(Math.max(-LARGEST_EXPONENT, Math.min(weight, LARGEST_EXPONENT))),
    );
    return arena.struct(structs.ForwardPass, {
      predictor: this.#predictor,
      factors: arena.copy(factors),
      one: states(),
      other: states(),
    }).pointer;
  }
}
