import { UsageError } from "../errors.ts";

export function tagInWorker(): never {
  throw new UsageError("not built yet");
}
