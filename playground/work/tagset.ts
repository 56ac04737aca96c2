/** Lists of tags, and the text in which a user writes one. */
import type { Tag } from "./work.ts";

/** A cell as a spreadsheet quotes it. */
const QUOTED = /^"((?:[^"]|"")+)"$/;

const quoted = (text: string): string => (QUOTED.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
const unquoted = (text: string): string => QUOTED.exec(text.trim())?.[1].replaceAll('""', '"') ?? text.trim();

/** A tag as the library spells it. */
export const cleanTag = (text: string): string => text.trim().replace(/\s+/g, " ").normalize();

export const undescribed = (tags: readonly string[]): Tag[] => tags.map((tag) => ({ tag, description: "" }));

/** Each tag once, with the first description that it has. */
export function joinTagsets(...tagsets: (readonly Tag[])[]): Tag[] {
  const descriptions = new Map<string, string>();
  for (const { tag, description } of tagsets.flat())
    descriptions.set(tag, descriptions.get(tag) || description);
  return Array.from(descriptions, ([tag, description]) => ({ tag, description }));
}

/** A tag on each line, then its description: after a tab or a space or, if every line has one there, a comma or semicolon. */
export function parseTagset(text: string): Tag[] {
  const lines = text.split(/[\r\n]+/).filter((line) => line.trim() !== "");
  // A spreadsheet saves an empty row as its separators.
  const filled = lines.filter((line) => !/^[,;]+$/.test(line));
  const isSheet =
    filled.length > 0 && filled.every((line) => /^(".+?"|[^\s,;]+)[,;]/.test(line) && !line.includes("\t"));
  function patternFor(line: string): RegExp {
    if (isSheet) return /^(".+?"|[^,;]+)[,;](.*[^,;])?/s;
    return line.includes("\t") ? /^([^\t]+)(.*)/s : /^(\S+)(.*)/s;
  }
  const tags = lines.map((line) => {
    const [, tag = "", description = ""] = patternFor(line).exec(line.trim()) ?? [];
    return { tag: cleanTag(unquoted(tag)), description: unquoted(description).replace(/\s+/g, " ") };
  });
  return joinTagsets(tags.filter(({ tag }) => tag !== ""));
}

/** Only a tab after it keeps a tag such as "N;SG" from being read as a tag and its description. */
export function formatTagset(tagset: readonly Tag[]): string {
  const lineOf = ({ tag, description }: Tag): string =>
    description || /[ ,;]/.test(tag) ? `${quoted(tag)}\t${quoted(description)}` : quoted(tag);
  return tagset.map(lineOf).join("\n");
}
