import { UsageError } from "../errors.ts";

export function runTrial(): never {
  throw new UsageError("not built yet");
}
