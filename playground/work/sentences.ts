/** The edits that a user makes to a sentence. Each gives new sentences, and leaves the old ones for undo. */
import type { Sentence, Token } from "./work.ts";

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

export const wordsOf = ({ tokens }: Sentence): string[] => tokens.map(({ word }) => word);

export const isTagged = (tokens: readonly Token[]): boolean => tokens.every(({ tag }) => tag !== undefined);

export function textOf(tokens: readonly Token[]): string {
  return tokens
    .map(({ word, isJoined }, at) => (isJoined || at + 1 === tokens.length ? word : `${word} `))
    .join("");
}

/** That of most words. A browser would go by the first, which in Urdu may well be a Latin name. */
export function directionOf(tokens: readonly Token[]): "ltr" | "rtl" {
  const words = tokens.filter(({ word }) => /\p{L}/u.test(word));
  const count = words.filter(({ word }) => RIGHT_TO_LEFT.test(word)).length;
  return count > 0 && 2 * count >= words.length ? "rtl" : "ltr";
}

/** A sentence stays confirmed while every tag is a person's. Other columns of CoNLL-U are dropped. */
function withTokens({ id, status }: Sentence, tokens: Token[]): Sentence {
  return { id, tokens, status: status === "confirmed" && !isTagged(tokens) ? "open" : status };
}

/** A token that is only changed keeps its row of CoNLL-U. Without a tag, it goes back to the model. */
export function amendToken(sentence: Sentence, at: number, patch: Partial<Token>): Sentence {
  const tokens = sentence.tokens.with(at, { ...sentence.tokens[at], ...patch });
  return { ...withTokens(sentence, tokens), conllu: sentence.conllu };
}

/** Puts each line of `text` in a token's place, which respells, splits or removes it. */
export function rewriteToken(sentence: Sentence, at: number, text: string): Sentence {
  const old = sentence.tokens[at];
  const lines = text.split("\n").filter((line) => line.trim() !== "");
  const parts = lines.map((line, part) => ({
    word: line.trim().replace(/\s+/g, " "),
    isJoined: part + 1 === lines.length ? old.isJoined : !/\s$/.test(line) && !/^\s/.test(lines[part + 1]),
  }));
  if (text === old.word) return sentence;
  if (parts.length === 1) return amendToken(sentence, at, parts[0]);
  const tokens = sentence.tokens.toSpliced(at, 1, ...parts);
  if (parts.length === 0 && at > 0 && !old.isJoined) tokens[at - 1] = { ...tokens[at - 1], isJoined: false };
  return withTokens(sentence, tokens);
}

/** Joins a token and the next, as they were written. */
export function joinTokens(sentence: Sentence, at: number): Sentence {
  const pair = sentence.tokens.slice(at, at + 2);
  const joined = { word: textOf(pair), isJoined: pair[1].isJoined };
  return withTokens(sentence, sentence.tokens.toSpliced(at, 2, joined));
}

/** The second sentence starts at the token `at`, and takes the given id. */
export function splitSentence(sentence: Sentence, at: number, id: number): Sentence[] {
  const { tokens } = sentence;
  return [withTokens(sentence, tokens.slice(0, at)), withTokens({ ...sentence, id }, tokens.slice(at))];
}

export function joinSentences(first: Sentence, second: Sentence): Sentence {
  const status = first.status === second.status ? first.status : "open";
  return { id: first.id, tokens: [...first.tokens, ...second.tokens], status };
}
