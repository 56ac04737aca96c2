/**
 * Where sentences end. Each token has a strength as an ending and as an opening, and a sentence ends between two
 * tokens whose strengths add up to BREAK:
 *
 *   ending   4 a stop   3 a stop inside quotes or brackets   2 an ellipsis   1 an abbreviation, or a line break
 *   opening  4 a listed starter   3 a capital   2 a digit or caseless letter   1 lower case   0 a closing mark
 */
import { CLOSER, classAt, LOWER, STOP, skip, UPPER, WORD } from "./characters.ts";
import { isFace } from "./splitter.ts";

export const BREAK = 5;
export const LINE_BREAK_ENDING = 1;
/** The opening of what stays with the sentence before it. */
export const TRAILING = 0;

/** How strongly a sentence ends after `token`, given how strongly it did before. */
export function endingOf(token: string, before: number): number {
  const kind = classAt(token, 0);
  if (kind & WORD) return token[token.length - 1] === "." ? 1 : 0;
  if (token === ",") return 0;
  if (token === ".") return 4;
  if (kind === STOP && !(classAt(token, 1) & WORD)) return /^(?:\.\.|…)(?![?!])/.test(token) ? 2 : 4;
  if (kind === CLOSER || /^["']+$/.test(token)) return Math.min(before, 3);
  return isFace(token) ? Math.max(before, 2) : 0;
}

/** The ending of a chunk of several tokens. "No." and "Rd." may be abbreviations, so they need a capital next. */
export function endingOfChunk(chunk: string, lastEnding: number): number {
  return chunk.length === 3 && /^[A-Z][a-z]\.$/.test(chunk) ? Math.min(lastEnding, 2) : lastEnding;
}

/** How strongly the text from `at` in a chunk, whose first token is `token`, opens a sentence. */
export function openingOf(chunk: string, at: number, token: string, starters: ReadonlySet<string>): number {
  let kind = classAt(chunk, at);
  if (kind === UPPER && starters.has(token)) return 4;
  if (!(kind & WORD)) {
    if (kind & (STOP | CLOSER) || ",;،؛".includes(token) || isFace(token)) return TRAILING;
    // A straight quote closes if it touches the stop, and otherwise opens.
    if (at > 0 && /^["']/.test(token)) return TRAILING;
    kind = classAt(chunk, at + token.length);
  }
  return kind === LOWER ? 1 : kind === UPPER ? 3 : 2;
}

/** Whether a sentence ends at `at` inside a chunk, where a full stop needs a capitalised word after it. */
export function breaksInside(chunk: string, at: number, ending: number, opening: number): boolean {
  if (ending + opening < BREAK) return false;
  return chunk[at - 1] !== "." || (opening >= 3 && skip(chunk, at + 1, LOWER) > at + 1);
}
