import { Extractor } from "../../features/extractor.ts";
import { parseTemplate } from "../../features/templates.ts";
import { TypeFeed } from "../../features/type-feed.ts";
import { functionsWith } from "../../features/word-knowledge.ts";
import type { Decoder } from "../model.ts";
import { separateFeatures } from "./features.ts";
import { SvmMachine } from "./machine.ts";
import type { SvmModel } from "./model.ts";

export function openSvm({ templates, knowledge, vectors, labels, columnCount }: SvmModel): Decoder {
  const functions = functionsWith(knowledge);
  const parsed = templates.map((text, index) => parseTemplate(text, index + 1, functions));
  const features = separateFeatures(parsed, columnCount, functions);
  const extractor = new Extractor(features, { expandsGroups: true });
  const machine = new SvmMachine(extractor, vectors, labels.length);
  const feed = new TypeFeed(features, extractor, machine.table);
  return {
    decode(batch) {
      feed.load({ sentenceStarts: batch.sentenceStarts, streams: [batch] });
      return machine.classify(batch.sentenceStarts, batch.allowed);
    },
  };
}
