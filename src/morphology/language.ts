import { UsageError } from "../errors.ts";
import type { LanguagePack } from "./pack.ts";

export type LanguageSource = string | LanguagePack;

export async function loadLanguage(_source: LanguageSource): Promise<LanguagePack> {
  throw new UsageError("not built yet");
}
