/** The network in training. See assembly/taggers/lstm/learner.ts. */
import { binary, type Exports, structs } from "../../generated/lstm-training.ts";
import type { TagParts } from "../../lattice/tag-parts.ts";
import type { Random } from "../../random.ts";
import type { Region, Struct } from "../../runtime/arena.ts";
import type { Crew } from "../../runtime/crew.ts";
import { createArena, type Instance, instantiate } from "../../runtime/loader.ts";
import { barrierFor, DIRECTION_SIZE, GATES, SOURCES, UNITS } from "./model.ts";

/** The sentences of one step. */
export interface Minibatch {
  /** [sentence + 1] → first token, and [token] → label or UNLABELLED. */
  sentenceStarts: number[];
  labels: number[];
  /** [token + 1] → index into `features`. */
  featureStarts: number[];
  features: number[];
}

export interface Design {
  featureCount: number;
  parts: TagParts;
  /** The most tokens in a minibatch. */
  mostTokens: number;
  /** The shares of inputs and outputs that are hidden at random, and of features that minibatches lack. */
  dropout: number;
  featureDropout: number;
}

/** Each step reads its masks from some place in one random sequence, which has this many places. */
const MASK_PLACES = 2 ** 15;
/** AdaGrad's sums start here, so that a rare feature does not take a whole step for a slight gradient. */
export const FIRST_SQUARES = 1;
/** Adam's decays, as in the kernel. */
const [MEAN_DECAY, SQUARE_DECAY] = [0.9, 0.999];

export class Learner {
  readonly instance: Instance<Exports>;
  /** The directions, then [source][part][UNITS]. */
  readonly weights: Region<Float32Array>;
  readonly gradient: Region<Float32Array>;
  readonly embeddings: Region<Float32Array>;
  /** [source][UNITS][padded label] */
  readonly outputs: Region<Float32Array>;
  readonly #struct: Struct<keyof typeof structs.Learner.fields>;
  readonly #lists: Record<keyof Minibatch, Region<Int32Array>>;
  readonly #losses: Region<Float32Array>;
  readonly #masks: number;
  #meanDecayed = 1;
  #squareDecayed = 1;

  constructor(design: Design, random: Random, threads: number) {
    const { featureCount, parts, mostTokens, dropout, featureDropout } = design;
    this.instance = instantiate(binary, createArena(threads));
    const { arena } = this.instance;
    const floats = (count: number): Region<Float32Array> => arena.region(Float32Array, count);
    const list = (): Region<Int32Array> => arena.region(Int32Array);
    const vectors = (count = 1): Region<Float32Array> => floats(count * mostTokens * UNITS);
    const trace = (): { pointer: number } =>
      arena.struct(structs.Trace, {
        gates: floats(mostTokens * GATES),
        hiddenBefore: vectors(),
        cellBefore: vectors(),
        squashed: vectors(),
        inputGradient: vectors(),
        state: floats(2 * UNITS),
        transposed: floats(2 * GATES * UNITS),
      });
    const labelCount = parts.starts.length - 1;
    const barrier = barrierFor(labelCount);
    const stride = barrier.length;
    const partCount = parts.names.length;
    const size = 2 * DIRECTION_SIZE + SOURCES * partCount * UNITS;
    const masks = new Float32Array(MASK_PLACES + SOURCES * mostTokens * UNITS);

    this.weights = floats(size);
    this.gradient = floats(size);
    this.embeddings = floats(featureCount * UNITS);
    this.outputs = floats(SOURCES * UNITS * stride);
    this.#losses = floats(mostTokens);
    this.#masks = arena.copy(masks.map(() => (random.next() < dropout ? 0 : 1 / (1 - dropout)))).pointer;
    this.#lists = { sentenceStarts: list(), labels: list(), featureStarts: list(), features: list() };
    this.#struct = arena.struct(structs.Learner, {
      labelCount,
      stride,
      barrier: arena.copy(barrier),
      partStarts: arena.copy(parts.starts),
      parts: arena.copy(Int32Array.from(parts.parts)),
      partCount,
      weights: this.weights,
      gradient: this.gradient,
      means: floats(size),
      squares: floats(size),
      labelRows: floats(SOURCES * stride * UNITS),
      labelGradients: floats(SOURCES * stride * UNITS),
      outputs: this.outputs,
      embeddings: this.embeddings,
      embeddingSquares: arena.copy(new Float32Array(featureCount).fill(FIRST_SQUARES)),
      featureScale: 1 / (1 - featureDropout),
      sources: vectors(SOURCES),
      sourceGradients: vectors(SOURCES),
      scores: floats(mostTokens * stride),
      losses: this.#losses,
      scratch: floats(2 * stride),
      forward: trace(),
      backward: trace(),
    });
  }

  /** Finds a minibatch's gradient, and gives its loss. `chance`, from 0 to 1, chooses what is hidden. */
  findGradient(crew: Crew<Exports>, minibatch: Minibatch, chance: number): number {
    const tokenCount = minibatch.labels.length;
    const { pointer } = this.#struct.set({
      sentenceCount: minibatch.sentenceStarts.length - 1,
      tokenCount,
      sentenceStarts: this.#lists.sentenceStarts.load(minibatch.sentenceStarts),
      labels: this.#lists.labels.load(minibatch.labels),
      featureStarts: this.#lists.featureStarts.load(minibatch.featureStarts),
      features: this.#lists.features.load(minibatch.features),
      masks: this.#masks + 4 * Math.floor(chance * MASK_PLACES),
    });
    this.instance.kernels.embedTokens(pointer);
    crew.run("readTokens", pointer, 2);
    crew.run("scoreTokens", pointer, 2);
    crew.run("findGradient", pointer, 2 + SOURCES);
    return this.#losses.view.subarray(0, tokenCount).reduce((sum, loss) => sum + loss);
  }

  /** Takes a step against the last gradient. The kernels see a change to `weights` only after one. */
  update(crew: Crew<Exports>, rate: number, embeddingRate: number): void {
    this.#meanDecayed *= MEAN_DECAY;
    this.#squareDecayed *= SQUARE_DECAY;
    const corrected = (rate * Math.sqrt(1 - this.#squareDecayed)) / (1 - this.#meanDecayed);
    crew.run("update", this.#struct.set({ rate: corrected, embeddingRate }).pointer, 3 + SOURCES);
  }
}
