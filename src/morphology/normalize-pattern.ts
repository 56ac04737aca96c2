import { normalize } from "../text/normalize.ts";

const CLASS_OR_REST = /\[(?:\\.|[^\\\]])*\]|(?:\\.|[^\\[])+/gsu;
/** An escape or a range, which must stay as written, or else a letter with its marks. */
const CLASS_MEMBER = /\\.|.-[^\]]|\p{L}\p{M}*(?!-[^\]])/gsu;
const LITERAL = /\\.|\p{L}\p{M}*|[\p{M}\p{Cf}]/gsu;

/**
 * Respells a regular expression's letters as models see them. Normalising its whole text would break it, since one
 * character can become two (U+095C, a letter with a nukta), and those must still act as one.
 */
export function normalizePattern(pattern: string): string {
  return pattern.replace(CLASS_OR_REST, (part) => {
    if (!part.startsWith("[")) {
      return part.replace(LITERAL, (text) => {
        const spelled = /^\p{Cf}$/u.test(text) ? normalize(`a${text}`).slice(1) : normalize(text);
        return spelled === text ? text : `(?:${spelled})`;
      });
    }
    const letters: string[] = [];
    const rest = part.replace(CLASS_MEMBER, (text) => {
      if (!/^\p{L}\p{M}*$/u.test(text) || normalize(text) === text) return text;
      letters.push(normalize(text));
      return "";
    });
    if (letters.length === 0) return part;
    return part.startsWith("[^") ? `(?:(?!${letters.join("|")})${rest})` : `(?:${letters.join("|")}|${rest})`;
  });
}
