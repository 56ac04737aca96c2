import { UsageError } from "../../errors.ts";
import type { Trainer } from "../trainer.ts";
import type { BaselineModel, BaselineOptions } from "./model.ts";

export const baselineTrainer: Trainer<BaselineModel, BaselineOptions> = {
  summary: "not built yet",
  settings: {},
  train() {
    throw new UsageError("baseline is not built yet");
  },
  describe: () => [],
};
