import { UsageError } from "../../errors.ts";
import type { Trainer } from "../trainer.ts";
import type { BrillModel, BrillOptions } from "./model.ts";

export const brillTrainer: Trainer<BrillModel, BrillOptions> = {
  summary: "not built yet",
  settings: {},
  train() {
    throw new UsageError("brill is not built yet");
  },
  describe: () => [],
};
