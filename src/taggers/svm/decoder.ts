import { Extractor } from "../../features/extractor.ts";
import { tabulateNames } from "../../features/names.ts";
import { parseTemplate } from "../../features/templates.ts";
import { functionsWith } from "../../features/word-knowledge.ts";
import { WINDOW } from "../../lattice/lattice-runner.ts";
import type { WordStore } from "../../words/store.ts";
import type { Decoder } from "../model.ts";
import { separateFeatures } from "./features.ts";
import { loadMachine } from "./machine.ts";
import { constantAttribute, type SvmModel } from "./model.ts";

export function openSvm(model: SvmModel, words: WordStore): Decoder {
  const { arena, kernels } = words;
  const { history, names } = model.vectors;
  const { pointer, width, numbers } = loadMachine(words, model.vectors, model.labels.length);
  const constant = constantAttribute(history, model.labels.length);
  const functions = functionsWith(model.knowledge);
  const templates = model.templates.map((text, index) => parseTemplate(text, index + 1, functions));
  const table = tabulateNames(words, names, numbers.subarray(constant + 1));
  const extractor = new Extractor(words, separateFeatures(templates, model.columnCount, functions), table);
  const { features } = extractor.labelFeatures();
  // [token of a window][slot] → attribute. The extractor writes the slots after the constant's.
  const vectors = arena.allocate(4 * WINDOW * width);
  for (let token = 0; token < WINDOW; token++)
    arena.integers[vectors / 4 + token * width + history] = numbers[constant];
  const [labels, allowedStarts, allowedLabels] = Array.from({ length: 3 }, () => arena.region(Int32Array));
  return {
    decode(batch) {
      const { tokenCount, allowed } = batch;
      const opensSentence = labels.reserve(tokenCount + 1).view.fill(0, 0, tokenCount);
      for (const start of batch.sentenceStarts) opensSentence[start] = 1;
      const starts = allowed ? allowedStarts.load(allowed.starts) : 0;
      const lists = allowed ? allowedLabels.load(allowed.labels) : 0;
      extractor.load(batch, [batch.words]);
      extractor.select(batch, 0, batch.sentenceCount);
      for (let first = 0; first < tokenCount; first += WINDOW) {
        const count = Math.min(WINDOW, tokenCount - first);
        kernels.findReferences(features, first, count, vectors + 4 * (history + 1), 4, 4 * width);
        kernels.classifyTokens(
          pointer,
          vectors,
          labels.pointer + 4 * first,
          starts && starts + 4 * first,
          lists,
          count,
        );
      }
      return labels;
    },
  };
}
