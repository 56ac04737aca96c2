import { damagedModel, InputError, ModelError, TagloomError } from "../errors.ts";
import type { WordStore } from "../words/store.ts";
import { openBaseline } from "./baseline/decoder.ts";
import { openBrill } from "./brill/decoder.ts";
import { openCrf } from "./crf/decoder.ts";
import { openHmm } from "./hmm/decoder.ts";
import { openHybrid } from "./hybrid/decoder.ts";
import type { Decoder, Model, OpenModel } from "./model.ts";
import { openNgram } from "./ngram/decoder.ts";
import { openRules } from "./rules/decoder.ts";
import { openSvm } from "./svm/decoder.ts";
import { openVote } from "./vote/decoder.ts";

/** Apart from the trainers' registry, so that an application that only tags leaves the trainers out. */
const DECODERS = new Map<string, (model: never, words: WordStore, open: OpenModel) => Decoder>([
  ["baseline", openBaseline],
  ["ngram", openNgram],
  ["hmm", openHmm],
  ["crf", openCrf],
  ["hybrid", openHybrid],
  ["svm", openSvm],
  ["brill", openBrill],
  ["rules", openRules],
  ["vote", openVote],
]);

export function openModel(model: Model, words: WordStore): Decoder {
  const open = DECODERS.get(model.kind);
  if (!open)
    throw new ModelError(`the model is a "${model.kind}" tagger, which this release lacks; upgrade tagloom`);
  try {
    return open(model as never, words, openModel);
  } catch (cause) {
    // A decoder is built from nothing but its model, so bad input or a crash here is the model's.
    throw cause instanceof TagloomError && !(cause instanceof InputError) ? cause : damagedModel(cause);
  }
}
