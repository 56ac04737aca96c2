import { sentenceCount } from "../../corpus/corpus.ts";
import { TypeCache } from "../../words/type-cache.ts";
import { allowedAt } from "../constraints.ts";
import type { Batch, Decoder, RankedPath } from "../model.ts";
import { bestPathsOf } from "./best-paths.ts";
import { Emissions } from "./emissions.ts";
import { HmmLattice } from "./lattice.ts";
import type { HmmModel } from "./model.ts";

export class HmmDecoder implements Decoder {
  readonly lattice: HmmLattice;
  readonly #labelCount: number;
  readonly #emissions: Emissions;
  readonly #listOfType = new TypeCache();
  /** Room for one sentence's lists. Copying all of it takes less time than making an array that fits. */
  readonly #shortLists = new Int32Array(128);
  readonly #firstSlot: number;
  /** Lists below this slot belong to types. Those above it last for one batch. */
  #keptSlots: number;

  constructor(model: HmmModel) {
    this.#labelCount = model.labels.length;
    this.lattice = new HmmLattice(model.transitions, this.#labelCount);
    this.#emissions = new Emissions(model, this.lattice);
    this.#firstSlot = this.#keptSlots = this.lattice.top;
  }

  /** Loads a batch into the lattice, and gives [token] → its list of candidates, in `lists`. */
  load({ types, tokens, sentenceStarts, allowed }: Batch, lists = new Int32Array(tokens.length)): Int32Array {
    const { lattice } = this;
    const words = types.columns[0];
    lattice.top = this.#keptSlots;
    const listOfType = this.#listOfType.valuesFor(types, () => {
      lattice.top = this.#firstSlot;
    });
    for (let token = 0; token < tokens.length; token++) {
      const type = tokens[token];
      listOfType[type] ||= this.#emissions.listOf(words[type]);
      lists[token] = listOfType[type];
    }
    this.#keptSlots = lattice.top;
    for (let token = 0; allowed && token < tokens.length; token++) {
      const choices = allowedAt(allowed, token);
      if (choices) lists[token] = this.#emissions.restrict(lists[token], words[tokens[token]], choices);
    }
    lattice.load(lists, sentenceStarts);
    return lists;
  }

  decode(batch: Batch): Int32Array {
    return this.decodeInPlace(batch).slice(0, batch.tokens.length);
  }

  decodeInPlace(batch: Batch): Int32Array {
    const { length } = batch.tokens;
    this.load(batch, length <= this.#shortLists.length ? this.#shortLists : undefined);
    return this.lattice.decode(length, sentenceCount(batch));
  }

  marginals(batch: Batch): Float32Array {
    this.load(batch);
    const starts = batch.sentenceStarts;
    const marginals = new Float32Array(batch.tokens.length * this.#labelCount);
    for (let sentence = 0; sentence < sentenceCount(batch); sentence++) {
      marginals.set(
        this.lattice.marginals(starts[sentence], starts[sentence + 1]),
        starts[sentence] * this.#labelCount,
      );
    }
    return marginals;
  }

  bestPaths(batch: Batch, count: number): RankedPath[][] {
    const lists = this.load(batch);
    const starts = batch.sentenceStarts;
    return Array.from(starts.subarray(1), (end, sentence) =>
      bestPathsOf(this.lattice, lists, starts[sentence], end, count),
    );
  }

  logProbabilities(batch: Batch, labels: Int32Array): Float64Array {
    const { lattice } = this;
    const starts = batch.sentenceStarts;
    const logLikelihoods = (): Float64Array =>
      Float64Array.from(starts.subarray(1), (end, sentence) => lattice.logLikelihood(starts[sentence], end));
    const lists = this.load(batch);
    const totals = logLikelihoods();
    const paths = lists.map((list, token) => {
      const chosen = lattice.candidatesOf(list).find(({ label }) => label === labels[token]);
      const only = lattice.addList();
      lattice.addCandidate(only, chosen?.state ?? 0, labels[token], chosen?.emission ?? 0);
      return only;
    });
    lattice.load(paths, starts);
    // A label that its word cannot take has an emission of 0, which the scaling turns into NaN.
    return logLikelihoods().map((joint, sentence) =>
      Number.isNaN(joint) ? -Infinity : joint - totals[sentence],
    );
  }
}

export function openHmm(model: HmmModel): Decoder {
  return new HmmDecoder(model);
}
