import { UsageError } from "../../errors.ts";
import type { Decoder, OpenModel } from "../model.ts";
import type { BaselineModel } from "./model.ts";

export function openBaseline(_model: BaselineModel, _open: OpenModel): Decoder {
  throw new UsageError("baseline is not built yet");
}
