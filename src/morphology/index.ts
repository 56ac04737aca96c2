export type { TextToken } from "../text/tokenizer.ts";
export { type Analysis, Analyzer, type Morpheme } from "./analyzer.ts";
export { formatLanguage, type LanguageSource, loadLanguage, parseLanguage } from "./language.ts";
export type { LanguagePack, Morphology } from "./pack.ts";
export { tokenize } from "./tokenize.ts";
