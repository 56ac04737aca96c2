import { UsageError } from "../../errors.ts";
import type { Trainer } from "../trainer.ts";
import type { SvmModel, SvmOptions } from "./model.ts";

export const svmTrainer: Trainer<SvmModel, SvmOptions> = {
  summary: "not built yet",
  settings: {},
  train() {
    throw new UsageError("svm is not built yet");
  },
  describe: () => [],
};
