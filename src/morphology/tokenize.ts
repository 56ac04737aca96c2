import { type Conventions, guessConventions } from "../text/conventions.ts";
import { plainToken, type TextToken, Tokenizer } from "../text/tokenizer.ts";
import { WordStore } from "../words/store.ts";
import type { LanguagePack } from "./pack.ts";

const NO_PACK = guessConventions();
/** Packs share a store, as browsers allow few memories. Each takes a field in it for good, so after this many it is replaced. */
const MOST_PACKS = 8;

let shared: { words: WordStore; tokenizers: Map<object, Tokenizer> } | undefined;

/** A tokenizer for a caller that has no word store. */
export function sharedTokenizer(conventions: Partial<Conventions>): Tokenizer {
  const known = shared?.tokenizers.get(conventions);
  if (known) return known;
  if (!shared || shared.tokenizers.size === MOST_PACKS)
    shared = { words: new WordStore(), tokenizers: new Map() };
  const tokenizer = new Tokenizer(shared.words, conventions);
  shared.tokenizers.set(conventions, tokenizer);
  return tokenizer;
}

/** Splits raw text into sentences of tokens with offsets into it, by a language pack's conventions if given. */
export function tokenize(text: string, language?: Pick<LanguagePack, "tokenizer">): TextToken[][] {
  return sharedTokenizer(language?.tokenizer ?? NO_PACK).split(text, () => plainToken);
}
