import { parseTemplate } from "../../features/templates.ts";
import { functionsWith } from "../../features/word-knowledge.ts";
import type { WordStore } from "../../words/store.ts";
import type { Decoder } from "../model.ts";
import { openExact } from "./exact-decoder.ts";
import { separateFeatures } from "./features.ts";
import type { SupportVectors, SvmModel } from "./model.ts";
import { openPruned } from "./pruned-decoder.ts";

export function openSvm(model: SvmModel, words: WordStore): Decoder {
  const functions = functionsWith(model.knowledge);
  const templates = model.templates.map((text, index) => parseTemplate(text, index + 1, functions));
  const features = separateFeatures(templates, model.columnCount, functions);
  return model.pruned
    ? openPruned(model, model.pruned, features, words)
    : openExact(model, model.vectors as SupportVectors, features, words);
}
