import { UsageError } from "../../errors.ts";
import type { Trainer } from "../trainer.ts";
import type { VoteModel, VoteOptions } from "./model.ts";

export const voteTrainer: Trainer<VoteModel, VoteOptions> = {
  summary: "not built yet",
  settings: {},
  train() {
    throw new UsageError("vote is not built yet");
  },
  describe: () => [],
};
