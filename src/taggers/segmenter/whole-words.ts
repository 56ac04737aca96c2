/** Finds the words of a corpus that the rules would cut, so that a model can keep them whole. */
import { type Corpus, sentenceCount } from "../../corpus/corpus.ts";
import { writtenTokens } from "../../corpus/spacing.ts";
import type { Conventions } from "../../text/conventions.ts";
import { plainToken, Tokenizer } from "../../text/tokenizer.ts";
import { WordStore } from "../../words/store.ts";

/** The search for a whole word is quadratic in this. */
const LONGEST = 48;
const PLAIN = /^[\p{L}\p{M}]+$|^\d+$|\s/u;
const STOPS = /^\p{Sentence_Terminal}+$/u;

/** Each word that the rules cut → its parts. */
function cutByRules(words: string[], conventions: Partial<Conventions>): Map<string, string[]> {
  const tokens = new Tokenizer(new WordStore(), conventions)
    .split(words.join("\n\n"), () => plainToken)
    .flat();
  const cut = new Map<string, string[]>();
  let [next, end] = [0, 0];
  for (const word of words) {
    const parts: string[] = [];
    for (end += word.length + 2; next < tokens.length && tokens[next].start < end; next++)
      parts.push(tokens[next].text);
    if (parts.length > 1) cut.set(word, parts);
  }
  return cut;
}

/**
 * A word is left out if the corpus more often has its parts as tokens, or if it only ever ends a sentence with a
 * stop, which is then the sentence's.
 */
export function wholeWordsOf(corpus: Corpus, conventions: Partial<Conventions>): string[] {
  const spellings = new Set([...corpus.types.columns[0], ...(corpus.spacing?.multiwords ?? [])]);
  const cut = cutByRules(
    [...spellings].filter((word) => word.length > 1 && word.length <= LONGEST && !PLAIN.test(word)),
    conventions,
  );
  if (cut.size === 0) return [];
  const beginnings = new Set(
    [...cut.values()].flatMap((parts) => parts.map((_, at) => parts.slice(0, at + 1).join(" "))),
  );
  /** Tokens with spaces between them → how often they occur so. */
  const counts = new Map<string, number>();
  const withinSentences = new Set<string>();
  const count = (text: string): void => void counts.set(text, (counts.get(text) ?? 0) + 1);
  for (let sentence = 0; sentence < sentenceCount(corpus); sentence++) {
    const tokens = writtenTokens(corpus, sentence);
    for (const [first, { text }] of tokens.entries()) {
      if (cut.has(text)) count(text);
      if (cut.has(text) && first + 1 < tokens.length) withinSentences.add(text);
      for (let next = first + 1, parts = text; next < tokens.length && beginnings.has(parts); next++) {
        parts += ` ${tokens[next].text}`;
        if (beginnings.has(parts)) count(parts);
      }
    }
  }
  return [...cut.keys()].filter((word) => {
    const parts = cut.get(word) as string[];
    const holdsEnd = parts.length === 2 && STOPS.test(parts[1]) && !withinSentences.has(word);
    return !holdsEnd && (counts.get(word) ?? 0) >= (counts.get(parts.join(" ")) ?? 1);
  });
}
