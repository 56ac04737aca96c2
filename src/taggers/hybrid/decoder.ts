import { UsageError } from "../../errors.ts";
import type { Decoder, OpenModel } from "../model.ts";
import type { HybridModel } from "./model.ts";

export function openHybrid(_model: HybridModel, _open: OpenModel): Decoder {
  throw new UsageError("hybrid is not built yet");
}
