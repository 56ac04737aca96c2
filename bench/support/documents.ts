/** The same paragraphs within each kind of document. */
import { asTokens } from "./corpora.ts";

const escaped = (text: string): string =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const linesOf = (text: string): string[] => escaped(asTokens(text)).trimEnd().split("\n");

type Layout = [start: string, write: (text: string, number: number) => string, end: string];

export const DOCUMENTS = {
  Prose: ["", (text) => `${text}\n\n`, ""],
  "XML of paragraphs": [
    "<text>\n",
    (text, n) => `<p n="${n}">${escaped(text).replace(/ (\w+) /, ' <hi rend="i">$1</hi> ')}</p>\n`,
    "</text>\n",
  ],
  "XML of words": [
    "<text>\n",
    (text) =>
      linesOf(text)
        .map((line) => `<s><w type="X">${line.replaceAll(" ", '</w> <w type="X">')}</w></s>\n`)
        .join(""),
    "</text>\n",
  ],
  Vertical: [
    '<text id="a">\n',
    (text) =>
      linesOf(text)
        .map((line) => `<s>\n${line.replaceAll(" ", "\n")}\n</s>\n`)
        .join(""),
    "</text>\n",
  ],
  "Text in CSV": ["id,text,stars\n", (text, n) => `${n},"${text.replaceAll('"', '""')}",${n % 5}\n`, ""],
  "Text in JSON Lines": ["", (text, n) => `${JSON.stringify({ id: n, text, stars: n % 5 })}\n`, ""],
} satisfies Record<string, Layout>;

/** Paragraphs of about 400 characters, with none that XML forbids. */
export function paragraphsOf(prose: string): string[] {
  return prose.replace(/[\s\p{Cc}\ufffe\uffff]+/gu, " ").match(/.{300,}?[.!?] /g) ?? [];
}

/** With `bytes`, it goes through the paragraphs as often as it takes to be that long. */
export function documentOf([start, write, end]: Layout, paragraphs: string[], bytes?: number): Buffer {
  const parts: Buffer[] = [];
  for (let at = 0, size = 0; bytes ? size < bytes : at < paragraphs.length; size += parts[at++].length)
    parts.push(
      at < paragraphs.length ? Buffer.from(write(paragraphs[at], at)) : parts[at - paragraphs.length],
    );
  return Buffer.concat([Buffer.from(start), ...parts, Buffer.from(end)]);
}
