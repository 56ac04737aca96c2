import { loadLanguage } from "../morphology/language.ts";
import type { LanguagePack } from "../morphology/pack.ts";

/** The pack that `--lang` names: a shipped one's code, or a file. */
export function readLanguageArgument(codeOrPath: string): Promise<LanguagePack> {
  return loadLanguage(codeOrPath);
}
