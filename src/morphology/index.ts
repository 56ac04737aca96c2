export type { TextToken } from "../text/tokenizer.ts";
export { type LanguageSource, loadLanguage } from "./language.ts";
export type { LanguagePack } from "./pack.ts";
export { tokenize } from "./tokenize.ts";
