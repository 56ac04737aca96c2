import { UsageError } from "../../errors.ts";
import type { Decoder, OpenModel } from "../model.ts";
import type { VoteModel } from "./model.ts";

export function openVote(_model: VoteModel, _open: OpenModel): Decoder {
  throw new UsageError("vote is not built yet");
}
