import { guessConventions } from "../text/conventions.ts";
import { type TextToken, Tokenizer } from "../text/tokenizer.ts";
import type { LanguagePack } from "./pack.ts";

const NO_PACK = {};
const tokenizers = new WeakMap<object, Tokenizer>();

/** Splits raw text into sentences of tokens with offsets into it, by a language pack's conventions if given. */
export function tokenize(text: string, language?: Pick<LanguagePack, "tokenizer">): TextToken[][] {
  const key = language ?? NO_PACK;
  const tokenizer = tokenizers.get(key) ?? new Tokenizer(language?.tokenizer ?? guessConventions());
  tokenizers.set(key, tokenizer);
  return tokenizer.tokenize(text);
}
