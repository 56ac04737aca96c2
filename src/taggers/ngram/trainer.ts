import { UsageError } from "../../errors.ts";
import type { Trainer } from "../trainer.ts";
import type { NgramModel, NgramOptions } from "./model.ts";

export const ngramTrainer: Trainer<NgramModel, NgramOptions> = {
  summary: "not built yet",
  settings: {},
  train() {
    throw new UsageError("ngram is not built yet");
  },
  describe: () => [],
};
