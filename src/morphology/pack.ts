import type { Conventions } from "../text/conventions.ts";

/** What is known of a language apart from any corpus. Plain data, stored in the model. */
export interface LanguagePack {
  code: string;
  name: string;
  tagset: { tag: string; description: string; coarse: string }[];
  /** Classes of rare and unknown words by prefix, such as `_JING_` for "jing", tried in order. */
  pseudoWords: { name: string; prefix: string; except: string[] }[];
  /** Regular expressions that guess a tag, tried in order and anchored at the start of the word. */
  patterns: { pattern: string; tag: string }[];
  tokenizer?: Partial<Conventions>;
}
