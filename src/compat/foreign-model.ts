import { UsageError } from "../errors.ts";
import type { ModelContents } from "../taggers/contents.ts";

export async function readForeignModel(_bytes: Uint8Array): Promise<ModelContents> {
  throw new UsageError("not built yet");
}
