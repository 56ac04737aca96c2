import { UsageError } from "../../errors.ts";
import type { Decoder, OpenModel } from "../model.ts";
import type { CrfModel } from "./model.ts";

export function openCrf(_model: CrfModel, _open: OpenModel): Decoder {
  throw new UsageError("crf is not built yet");
}
