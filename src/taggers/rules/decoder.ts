import { UsageError } from "../../errors.ts";
import type { Decoder, OpenModel } from "../model.ts";
import type { RulesModel } from "./model.ts";

export function openRules(_model: RulesModel, _open: OpenModel): Decoder {
  throw new UsageError("rules is not built yet");
}
