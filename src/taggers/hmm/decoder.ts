import { UsageError } from "../../errors.ts";
import type { Decoder, OpenModel } from "../model.ts";
import type { HmmModel } from "./model.ts";

export function openHmm(_model: HmmModel, _open: OpenModel): Decoder {
  throw new UsageError("hmm is not built yet");
}
