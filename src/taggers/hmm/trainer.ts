import { UsageError } from "../../errors.ts";
import type { Trainer } from "../trainer.ts";
import type { HmmModel, HmmOptions } from "./model.ts";

export const hmmTrainer: Trainer<HmmModel, HmmOptions> = {
  summary: "not built yet",
  settings: {},
  train() {
    throw new UsageError("hmm is not built yet");
  },
  describe: () => [],
};
