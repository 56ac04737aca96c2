import { UsageError } from "../../errors.ts";
import type { Decoder, OpenModel } from "../model.ts";
import type { SvmModel } from "./model.ts";

export function openSvm(_model: SvmModel, _open: OpenModel): Decoder {
  throw new UsageError("svm is not built yet");
}
