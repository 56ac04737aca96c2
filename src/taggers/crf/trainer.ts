import { UsageError } from "../../errors.ts";
import type { Trainer } from "../trainer.ts";
import type { CrfModel, CrfOptions } from "./model.ts";

export const crfTrainer: Trainer<CrfModel, CrfOptions> = {
  summary: "not built yet",
  settings: {},
  train() {
    throw new UsageError("crf is not built yet");
  },
  describe: () => [],
};
