import { UsageError } from "../../errors.ts";
import type { Trainer } from "../trainer.ts";
import type { RulesModel, RulesOptions } from "./model.ts";

export const rulesTrainer: Trainer<RulesModel, RulesOptions> = {
  summary: "not built yet",
  settings: {},
  train() {
    throw new UsageError("rules is not built yet");
  },
  describe: () => [],
};
