import { UsageError } from "../../errors.ts";
import type { Decoder, OpenModel } from "../model.ts";
import type { NgramModel } from "./model.ts";

export function openNgram(_model: NgramModel, _open: OpenModel): Decoder {
  throw new UsageError("ngram is not built yet");
}
