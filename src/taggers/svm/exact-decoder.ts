import { Extractor } from "../../features/extractor.ts";
import type { FeatureSet } from "../../features/feature-set.ts";
import { tabulateNames } from "../../features/names.ts";
import { binary } from "../../generated/svm.ts";
import { WINDOW } from "../../lattice/runner.ts";
import { instantiate } from "../../runtime/loader.ts";
import type { WordStore } from "../../words/store.ts";
import { tagGreedily } from "../history/greedy.ts";
import type { Decoder } from "../model.ts";
import { loadMachine } from "./machine.ts";
import { constantAttribute, type SupportVectors, type SvmModel } from "./model.ts";

export function openExact(
  model: SvmModel,
  supports: SupportVectors,
  featureSet: FeatureSet,
  words: WordStore,
): Decoder {
  const { arena } = words;
  const labelCount = model.labels.length;
  const machine = instantiate(binary, arena);
  const { history, names } = supports;
  const { pointer, width, numbers } = loadMachine(machine, supports, labelCount);
  const constant = constantAttribute(history, labelCount);
  const table = tabulateNames(words, names, numbers.subarray(constant + 1));
  const extractor = new Extractor(words, featureSet, table);
  const { features } = extractor.labelFeatures();
  // [token of a window][slot] → attribute. The extractor writes the slots after the constant's.
  const vectors = arena.allocate(4 * WINDOW * width);
  for (let token = 0; token < WINDOW; token++)
    arena.integers[vectors / 4 + token * width + history] = numbers[constant];
  const everyLabel = arena.list([...model.labels.keys()]);
  const choices = arena.region(Int32Array, labelCount);
  const result = arena.region(Int32Array);
  return {
    decode(batch) {
      extractor.load(batch, [batch.words]);
      extractor.select(batch, 0, batch.sentenceCount);
      const labels = tagGreedily(batch, labelCount, history, (token, earlier, allowed) => {
        if (token % WINDOW === 0) {
          const count = Math.min(WINDOW, batch.tokenCount - token);
          words.kernels.findReferences(features, token, count, vectors + 4 * (history + 1), 4, 4 * width);
        }
        const vector = vectors + 4 * width * (token % WINDOW);
        for (let slot = 0; slot < history; slot++)
          arena.integers[vector / 4 + slot] = numbers[slot * (labelCount + 1) + earlier[slot]];
        const list = allowed ? choices.load(allowed) : everyLabel;
        return machine.kernels.classifyToken(pointer, vector, list, allowed?.length ?? labelCount);
      });
      return result.holding(labels);
    },
  };
}
