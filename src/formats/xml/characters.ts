/** Characters as XML writes them. */
import { characterEntitiesHtml4 } from "character-entities-html4";

const ESCAPES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

export function escapeText(text: string): string {
  return /[&<>]/.test(text) ? text.replace(/[&<>]/g, (mark) => ESCAPES[mark]) : text;
}

/** A value for an attribute in double quotation marks. XML cannot hold control characters, even escaped. */
export function escapeValue(text: string): string {
  return text.replace(/[&<>"\p{Cc}]/gu, (mark) => ESCAPES[mark] ?? " ");
}

/** The character that `&name;` stands for in any document: a numbered one, or one that XHTML names. */
export function characterNamed(name: string): string | undefined {
  if (name[0] !== "#") {
    if (name === "apos") return "'";
    return Object.hasOwn(characterEntitiesHtml4, name) ? characterEntitiesHtml4[name] : undefined;
  }
  const point = Number(name[1] === "x" ? `0${name.slice(1)}` : name.slice(1));
  return Number.isInteger(point) && point > 0 && point <= 0x10ffff ? String.fromCodePoint(point) : undefined;
}

export function unescapeText(text: string): string {
  return text.includes("&")
    ? text.replace(/&(#?\w+);/g, (whole, name) => characterNamed(name) ?? whole)
    : text;
}

/** `name="value"` for each entry, each after a space. */
export function writeAttributes(entries: Iterable<readonly [string, string]>): string {
  let text = "";
  for (const [name, value] of entries) text += ` ${name}="${escapeValue(value)}"`;
  return text;
}
