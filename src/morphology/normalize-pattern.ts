import { normalize } from "../text/normalize.ts";

const CLASS_OR_REST = /\[(?:\\.|[^\\\]])*\]|(?:\\.|[^\\[])+/gsu;
const ESCAPE = String.raw`\\[pPu]\{[^}]*\}|\\u\w{4}|\\.`;
/** A letter with its marks, and with a ZWJ that no quantifier sets apart. */
const LETTER = String.raw`\p{L}\p{M}*(?:(?<=\p{M})\u200d(?![?*+{]))?`;
const LITERAL = new RegExp(`${ESCAPE}|${LETTER}|.`, "gsu");
/** A range, with its ends, or else one member. */
const CLASS_MEMBER = new RegExp(`(${ESCAPE}|.)-(${ESCAPE}|.)|${ESCAPE}|${LETTER}(?!-.)|.`, "gsu");
const SHORT_RANGE = 32;

/** The text that a literal matches. Other escapes, and syntax, are ASCII and so are never respelled. */
function unescaped(literal: string): string {
  const [, code] = /^\\u\{?(\w+)/.exec(literal) ?? [];
  return code ? String.fromCodePoint(Number.parseInt(code, 16)) : literal;
}

/** A short range, such as a script's digits, stands for its members. A long one stands for a script, and has none. */
function membersOf(first: string, last: string): string[] {
  const [from, to] = [first, last].map((end) => unescaped(end).codePointAt(0) as number);
  const length = from > 0x7f && to - from < SHORT_RANGE ? to - from + 1 : 0;
  return Array.from({ length }, (_, at) => String.fromCodePoint(from + at));
}

/**
 * Respells a regular expression's literals as models see them. Normalising its whole text would break it, since one
 * character can become two (U+095C, a letter with a nukta) that must still act as one, or become syntax.
 */
export function normalizePattern(pattern: string, spell: (text: string) => string = normalize): string {
  /** The literal's new source, if it changes. An invisible character vanishes only from within a word. */
  function respell(literal: string): string | undefined {
    const text = unescaped(literal);
    const spelled = spell(`0${text}`).slice(1);
    return spelled === text ? undefined : spelled.replace(/[$()*+./?[\\\]^{|}]/g, "\\$&");
  }
  return pattern.replace(CLASS_OR_REST, (part) => {
    if (!part.startsWith("[")) {
      return part.replace(LITERAL, (literal) => {
        const spelled = respell(literal);
        return spelled === undefined ? literal : `(?:${spelled})`;
      });
    }
    const opening = part.startsWith("[^") ? "[^" : "[";
    const others: string[] = [];
    const rest = part.slice(opening.length, -1).replace(CLASS_MEMBER, (member, first, last) => {
      const members = first === undefined ? [member] : membersOf(first, last);
      const changed = members.filter((own) => respell(own));
      others.push(...changed.map((own) => respell(own) as string));
      return changed.length === 0 ? member : members.filter((own) => !changed.includes(own)).join("");
    });
    if (others.length === 0) return part;
    const choices = others.join("|");
    return opening === "[^"
      ? `(?:(?!${choices})[^${rest}])`
      : `(?:${choices}|[${rest.replace(/^\^/, "\\^")}])`;
  });
}
