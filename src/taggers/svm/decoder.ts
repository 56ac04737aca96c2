import { parseTemplate } from "../../features/templates.ts";
import { functionsWith } from "../../features/word-knowledge.ts";
import type { WordStore } from "../../words/store.ts";
import type { Decoder } from "../model.ts";
import { separateFeatures } from "./features.ts";
import { SvmMachine } from "./machine.ts";
import type { SvmModel } from "./model.ts";

export function openSvm(
  { templates, knowledge, vectors, labels, columnCount }: SvmModel,
  words: WordStore,
): Decoder {
  const functions = functionsWith(knowledge);
  const parsed = templates.map((text, index) => parseTemplate(text, index + 1, functions));
  return new SvmMachine(words, separateFeatures(parsed, columnCount, functions), vectors, labels.length);
}
