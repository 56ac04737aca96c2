/** Vertical files, as CWB and Sketch Engine take them: a token a line, with tabs between its columns, among lines of markup. */
import { isSameName, normalizeTag, targetNamed } from "../corpus/targets.ts";
import { InputError } from "../errors.ts";
import type { Format, RecordRow, Sample, ScannedSyntax, SentenceKeys, SyntaxOptions } from "./format.ts";
import { boundaryAfter, isBlank } from "./lines.ts";
import { commonest, isPhrase, looksLikeTag, most, nearlyAll } from "./recognition/evidence.ts";
import {
  findColumn,
  MOST_PREAMBLE_LINES,
  noWordError,
  raggedRowError,
  splitCells,
  trimGaps,
} from "./table.ts";
import { escapeText, unescapeText, writeAttributes } from "./xml/characters.ts";
import { attributesFor, findAttribute, INLINE, TAG_ATTRIBUTES } from "./xml/names.ts";

/** A tag alone on its line, with the element's name; or a comment or a declaration. */
const MARKUP = /^\s*<(?:\/?([A-Za-z_][\w.:-]*)(?:\s(?:[^<>"]|"[^"]*")*|\/)?|[?!].*)>\s*$/;
/** Korp's way to name the columns. */
const COLUMN_NAMES = /^(<!-- *#vrt positional-attributes:)(.*?) *-->/;
const ALWAYS_BREAKS = /^(s|sentence|p|paragraph|text|doc)$/i;

const elementOf = (line: string): string | undefined => MARKUP.exec(line)?.[1];
const rowsIn = (lines: string[]): string[][] =>
  lines
    .filter((line) => !isBlank(line) && !MARKUP.test(line))
    .map((line) => splitCells(trimGaps(line), "\t"));

/** Whether lines open with markup, and all the others are tokens. With no markup but `<s>`, they are `columns`. */
export function isVertical(lines: string[]): boolean {
  if (!MARKUP.test(lines[0] ?? "")) return false;
  const rows = rowsIn(lines);
  const hasStructure = lines.some((line) => MARKUP.test(line) && !/^<\/?(s|sentence)>/i.test(line.trim()));
  // In XML that has a word on each line, those are indented, or have tags beside them or marks that cling.
  const isToken = ([word, ...others]: string[]): boolean =>
    !/<[/!?]?[A-Za-z[-]|^$/.test(word) &&
    (others.length > 0 ? !isPhrase(word) : !/\s|\p{L}[,;!?]$/u.test(word));
  const isIndented = (line: string): boolean => /^\s/.test(line) && !MARKUP.test(line);
  const isProse = rows.every(([word, other]) => other === undefined && /\p{L}\.$/u.test(word));
  return (
    hasStructure && !isProse && nearlyAll(rows, isToken) && nearlyAll(lines, (line) => !isIndented(line))
  );
}

/** The column of tags: the one that is named, or else the first that looks like tags. It is -1 for words alone. */
function tagColumn(
  rows: string[][],
  names: string[],
  width: number,
  { column, target }: SyntaxOptions,
): number {
  const named = (candidates: string[]): number => names.indexOf(findAttribute(names, candidates) ?? "");
  if (column !== undefined) {
    const own = named(attributesFor(String(column)));
    return own > 0 ? own : findColumn(column, names, width);
  }
  const index = named([...(target ? attributesFor(target) : []), ...TAG_ATTRIBUTES]);
  if (index > 0 || width === 1) return index;
  const words = rows.filter(([word]) => /\p{L}/u.test(word));
  const counts = Array.from({ length: width }, (_, at) => new Set(rows.map((row) => row[at])).size);
  const isTags = (_: number, at: number): boolean =>
    at > 0 && most(words, (row) => looksLikeTag(row[at] ?? ""));
  if (counts.some(isTags)) return counts.findIndex(isTags);
  // Lemmas are nearly as many as the words are.
  const isLemmas = (at: number): boolean =>
    most(words, (row) => isSameName(row[0].slice(0, 2), row[at]?.slice(0, 2)));
  return width > 2 && isLemmas(1) ? 2 : 1;
}

function open({ lines }: Sample, options: SyntaxOptions): ScannedSyntax {
  const { model, hints, targets, target } = options;
  const header = lines
    .slice(0, MOST_PREAMBLE_LINES)
    .findIndex((line) => !MARKUP.test(line) || COLUMN_NAMES.test(line));
  const names =
    COLUMN_NAMES.exec(lines[header] ?? "")?.[2]
      .trim()
      .split(/ +/) ?? [];
  const rows = rowsIn(lines);
  const width =
    names.length || (commonest(rows.map((row) => row.length).filter((length) => length > 1 || model)) ?? 1);
  const tag = model && !hints ? -1 : tagColumn(rows, names, hints ? Math.max(2, width) : width, options);
  const columnCount = Math.min(model?.columnCount ?? 1, width);
  const hasSentences = lines.some((line) => /^(s|sentence)$/i.test(elementOf(line) ?? ""));

  function isBreak(line: string): boolean {
    if (isBlank(line)) return !hasSentences;
    const name = elementOf(line);
    if (name === undefined) return false;
    return (
      ALWAYS_BREAKS.test(name) || !(hasSentences || INLINE.has(name.toLowerCase()) || /\/>\s*$/.test(line))
    );
  }

  function readRecord(text: string): RecordRow | "skip" | "break" {
    if (isBlank(text) || MARKUP.test(text)) return isBreak(text) ? "break" : "skip";
    const line = trimGaps(text);
    const cells = splitCells(line, "\t");
    if (cells[0] === "") throw noWordError();
    if (/^<\/?[A-Za-z_][\w.:-]*( [\w:]+=|>.)/.test(cells[0]))
      throw new InputError(
        "this is neither a token nor a tag alone on its line; mend it, or give --format xml",
      );
    // A new column must be the same one on every row.
    const padded = text.split("\t").length;
    if (!hints && rows.length > 0 && (cells.length > width || (model && padded < width)))
      throw raggedRowError(cells.length, width);
    const cut = cells.length < width ? text.split("\t", width).join("\t").length : line.length;
    const fields = Array.from({ length: columnCount }, (_, column) => unescapeText(cells[column] ?? ""));
    return { fields, tag: normalizeTag(unescapeText(cells[tag] ?? "")), cutStart: cut, cutEnd: cut };
  }

  const added = (targets ?? [target]).map((name) => attributesFor(name)[0]);
  const newNames = added.map((name) => (names.includes(name) ? `predicted_${name}` : name)).join(" ");
  return {
    mode: { unit: "line" },
    columnCount,
    target: names[tag] && targetNamed(String(options.column ?? names[tag]).replace(/^\d+$/, names[tag])),
    description: `words in column 1${tag < 0 || model ? "" : `, tags in column ${tag + 1}`}`,
    preambleLines: names.length > 0 ? header + 1 : 0,
    taggedHeader: (line) =>
      line.replace(COLUMN_NAMES, (_, opening, old) => `${opening}${old} ${newNames} -->`),
    joiner: "\t",
    spell: escapeText,
    lastBoundary: boundaryAfter(isBreak),
    readRecord,
  };
}

export const TEXT_END = "</text>\n";

/** The start tag of the `number`th input. CQPweb takes only letters, digits and underscores as an id. */
export function textStartTag(number: number, file?: string): string {
  return `<text${writeAttributes(Object.entries({ id: `t${number}`, ...(file !== undefined && { file }) }))}>\n`;
}

/** Where a sentence came from, as attributes. CWB takes their names in lower case. */
export function sentenceAttributes({ source }: SentenceKeys = {}): string {
  if (!source) return "";
  const entries = Object.entries(source).map(
    ([name, value]) =>
      [
        attributesFor(`_${name}`)[0]
          .replace(/^_(?=\p{L})/u, "")
          .toLowerCase(),
        value,
      ] as const,
  );
  return writeAttributes(new Map(entries));
}

export const vertical: Format = {
  open,
  holds: { tags: true, columns: false, spaces: true, targets: true },
  writeHeader: (_, targets = []) =>
    targets.length > 1
      ? `<!-- #vrt positional-attributes: word ${targets.map((name) => attributesFor(name)[0]).join(" ")} -->\n`
      : "",
  startText: textStartTag,
  writer(output) {
    const writeRows = output.eachToken(
      [
        output.words(([word]) => escapeText(word)),
        output.tags((tag) => (tag === undefined ? "\n" : `\t${escapeText(tag)}\n`)),
      ],
      { close: "</s>\n" },
    );
    return (first, end, keys) => {
      output.text(`<s${sentenceAttributes(keys)}>\n`);
      writeRows(first, end);
    };
  },
};
