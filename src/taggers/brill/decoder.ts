import { UsageError } from "../../errors.ts";
import type { Decoder, OpenModel } from "../model.ts";
import type { BrillModel } from "./model.ts";

export function openBrill(_model: BrillModel, _open: OpenModel): Decoder {
  throw new UsageError("brill is not built yet");
}
