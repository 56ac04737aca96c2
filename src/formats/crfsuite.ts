/** CRFsuite's data files: a token a line, its tag first, then its attributes as `name` or `name:value`. */

import { AttributePacker } from "../corpus/attribute-packer.ts";
import { addAttribute, MARKER } from "../corpus/attributes.ts";
import { normalizeTag } from "../corpus/targets.ts";
import { InputError, UsageError } from "../errors.ts";
import type { Format, RecordRow, ScannedSyntax, SyntaxOptions } from "./format.ts";
import { boundaryAfter, isBlank } from "./lines.ts";
import { looksLikeTag, most, share } from "./recognition/evidence.ts";

const unescaped = (text: string): string => (text.includes("\\") ? text.replace(/\\([:\\])/g, "$1") : text);

/** As CRFsuite reads it: 1 if there is none, or else the longest number that it starts with, or 0. */
function numberIn(text: string): number {
  if (text === "") return 1;
  if (/^[-+]?nan$/i.test(text)) return Number.NaN;
  return /^[-+]?inf$/i.test(text) ? Infinity : Number.parseFloat(text) || 0;
}

/** A field's name, and what follows each colon that is not escaped. */
function partsOf(field: string): string[] {
  if (!field.includes("\\")) return field.split(":");
  return field.replace(/\\.|:/gs, (found) => (found === ":" ? "\t" : found)).split("\t");
}

function packFields(text: string): string {
  if (text === "") return MARKER;
  if (!/[:\\\0]|\t\t|^\t|\t$/.test(text)) return `${MARKER}${text}\t`;
  const attributes = new AttributePacker();
  for (const field of text.split("\t").filter(Boolean)) {
    const parts = partsOf(field);
    addAttribute(attributes, unescaped(parts[0]), numberIn(parts[1] ?? ""));
    // A further colon begins an attribute with an empty name.
    for (let at = 2; at < parts.length; at++) addAttribute(attributes, "", numberIn(parts[at]));
  }
  return attributes.finish();
}

function readRecord(line: string, { model }: SyntaxOptions): RecordRow | "skip" | "break" {
  if (isBlank(line)) return "break";
  const tab = line.indexOf("\t");
  const cutEnd = tab < 0 ? line.trimEnd().length : tab;
  const tag = line.slice(0, cutEnd).trim();
  if (tag.startsWith("@weight:")) {
    if (model || numberIn(tag.slice("@weight:".length)) === 1) return "skip";
    throw new InputError("sentences cannot be weighted; drop this line, or repeat its sentence instead");
  }
  if (tab < 0 && tag.includes(" "))
    throw new InputError("this line has no tab; in CRFsuite's format only tabs separate the fields");
  const fields = [packFields(tab < 0 ? "" : line.slice(tab + 1))];
  return { fields, tag: normalizeTag(unescaped(tag)), cutStart: 0, cutEnd };
}

/** Whether the lines open with a tag and go on with fields like `w[0]=the` or `length:3`. */
export function isCrfsuiteData(lines: string[], { model }: SyntaxOptions): boolean {
  const rows = lines.filter((line) => line.includes("\t")).map((line) => line.trimEnd().split("\t"));
  if (rows.length === 0) return false;
  if (model) return "input" in model && model.input === "attributes";
  const fields = rows.flatMap((row) => row.slice(1));
  // A word and a tag such as Case=Nom are columns, and so are even rows that end in a tag.
  const areColumns =
    rows.every((row) => row.length === rows[0].length) &&
    (rows[0].length === 2 || most(rows, (row) => looksLikeTag(row[row.length - 1])));
  const tags = rows.map(([first]) => first);
  const areTags = most(tags, looksLikeTag) || new Set(tags).size <= rows.length / 4;
  return areTags && !areColumns && share(fields, (field) => /.[=:]./.test(field)) > 0.5;
}

export const crfsuite: Format = {
  open: (_, options): ScannedSyntax => ({
    columnCount: 1,
    mode: { unit: "line" },
    joiner: "",
    lastBoundary: boundaryAfter(isBlank),
    readRecord: (line) => readRecord(line, options),
  }),
  holds: { tags: true, columns: false, spaces: true },
  writer() {
    throw new UsageError("crfsuite data files can be read and tagged, but a corpus cannot be written as one");
  },
};
