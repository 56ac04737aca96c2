/** Names each sentence's file in tagged output, in the way that the output's format has for that. */
import { UsageError } from "../../errors.ts";
import { ByteWriter } from "../byte-writer.ts";
import type { FormatName } from "../format.ts";
import { encodeText, glance } from "../lines.ts";
import { type RowPlaces, scanRow, writeField } from "../records/rows.ts";
import { EMPTY_ROW } from "../table.ts";
import { escapeValue } from "../xml/characters.ts";
import type { Layout } from "./layout.ts";

/** Takes whole sentences. */
type Namer = (text: string, file: string) => string;

const onOneLine = (file: string): string => file.replace(/[\t\r\n]/g, " ");
/** A line that stands between sentences, or must stay above them all. */
const BETWEEN_SENTENCES = /^\s*($|<\/?s(entence)?[ >]|-DOCSTART-|# *global\.columns)/i;

function inComment(text: string, file: string): string {
  let isOpen = false;
  return text.replace(/([^\r\n]*)(\r{0,2}\n|\r|$)/g, (whole, line, lineEnd) => {
    const wasOpen = isOpen;
    isOpen = !BETWEEN_SENTENCES.test(line);
    return isOpen && !wasOpen ? `# file = ${onOneLine(file)}${lineEnd || "\n"}${whole}` : whole;
  });
}

const asAttribute: Namer = (text, file) =>
  text.replace(
    /^\s*<(s|sentence)\b(?![^>]* file=)/gim,
    (opening) => `${opening} file="${escapeValue(file)}"`,
  );

const NAMERS: Partial<Record<FormatName, Namer>> = {
  inline: (text, file) => text.replace(/(?<![^\r\n])(?=[^\r\n]*\S)/g, () => `${onOneLine(file)}\t`),
  columns: inComment,
  conllu: inComment,
  vertical: asAttribute,
  ssf: asAttribute,
  jsonl: (text, file) =>
    text.replace(/[^\r\n]+/g, (line) => {
      const key = /[{,]\s*"file"\s*:/.test(line) ? "source_file" : "file";
      return line.replace(/^\s*\{(?!\s*\})/, (opening) => `${opening}"${key}":${JSON.stringify(file)},`);
    }),
};

export const delimiterOf = ({ to, syntax }: Layout): string => (to ? "," : (syntax.delimiter ?? ","));

/** Adds a first field to each row of a table. */
function addFirstField(bytes: Uint8Array, value: string, delimiter: string): Uint8Array {
  const field = encodeText(writeField(value, delimiter) + delimiter);
  const output = new ByteWriter();
  for (let at = 0; at < bytes.length; ) {
    const { next } = scanRow(bytes, at, delimiter.charCodeAt(0), true) as RowPlaces;
    if (!EMPTY_ROW.test(glance(bytes.subarray(at, next)))) output.copy(field);
    output.copy(bytes, at, next);
    at = next;
  }
  return output.bytes;
}

export function nameFile(bytes: Uint8Array, layout: Layout, file = "-"): Uint8Array {
  const { format, to } = layout;
  const written = to ?? (format === "text" || format === "tokens" ? "inline" : format);
  if (written === "csv") return addFirstField(bytes, file, delimiterOf(layout));
  const namer = to === "xml" ? asAttribute : NAMERS[written];
  if (!namer)
    throw new UsageError(`${written} has no place for a file's name; give --to vertical, or -o FOLDER/`);
  return encodeText(namer(glance(bytes), file));
}
