import { UsageError } from "../../errors.ts";
import type { Trainer } from "../trainer.ts";
import type { HybridModel, HybridOptions } from "./model.ts";

export const hybridTrainer: Trainer<HybridModel, HybridOptions> = {
  summary: "not built yet",
  settings: {},
  train() {
    throw new UsageError("hybrid is not built yet");
  },
  describe: () => [],
};
