import { isSameName } from "../corpus/targets.ts";
import { InputError, TagloomError, UsageError } from "../errors.ts";
import { angles } from "./angles.ts";
import { chunked } from "./chunked.ts";
import { columns } from "./columns.ts";
import { conllu } from "./conllu.ts";
import { crfsuite } from "./crfsuite.ts";
import { csv } from "./csv.ts";
import {
  FORMAT_NAMES,
  type Format,
  type FormatName,
  type Sample,
  type Syntax,
  type SyntaxOptions,
} from "./format.ts";
import { inline, tokens } from "./inline/index.ts";
import { jsonl, refuseJsonDocument } from "./jsonl/index.ts";
import { findFrame, fitsFrame, withinFrame } from "./recognition/frame.ts";
import { recognizeFormat } from "./recognition/recognize.ts";
import { findTextKey, openTextRecords } from "./records/json.ts";
import { findTextTable } from "./records/layout.ts";
import { openTextTable } from "./records/table.ts";
import { ssf } from "./ssf.ts";
import { text } from "./text.ts";
import { trees } from "./trees/index.ts";
import { vertical } from "./vertical.ts";
import { xml } from "./xml/index.ts";

const FORMATS: Record<FormatName, Format> = {
  text,
  tokens,
  inline,
  columns,
  conllu,
  ssf,
  csv,
  jsonl,
  crfsuite,
  trees,
  chunked,
  angles,
  vertical,
  xml,
};

export function formatNamed(name: FormatName): Format {
  const format = FORMAT_NAMES.includes(name) && FORMATS[name];
  if (!format) throw new UsageError(`"${name}" is not a format; choose from ${FORMAT_NAMES.join(", ")}`);
  return format;
}

type Opened = { format: FormatName; syntax: Syntax };

/** The syntax for CSV or JSON Lines whose records hold running text. */
function openRecords(format: FormatName, lines: string[], options: SyntaxOptions): Syntax | undefined {
  const table = format === "csv" && findTextTable(lines, options);
  if (table) return openTextTable(table, lines, options);
  const key = format === "jsonl" && findTextKey(lines, options);
  if (key) return openTextRecords(key, options);
  if (options.textColumn === undefined || format === "jsonl") return undefined;
  throw new UsageError(`--text-column is for csv and jsonl, not ${format}; leave out one or the other`);
}

function openFormat(sample: Sample, options: SyntaxOptions): Opened {
  const open = (format: FormatName, lines = sample.lines): Opened => ({
    format,
    syntax: openRecords(format, lines, options) ?? formatNamed(format).open({ ...sample, lines }, options),
  });
  if (options.plainColumns) return open(options.format ?? "columns");
  const formatOf = (lines: string[]): FormatName => options.format ?? recognizeFormat(lines, options);
  const frame = findFrame(sample.lines);
  if ((options.format ?? "jsonl") === "jsonl") refuseJsonDocument(frame?.lines ?? sample.lines);
  const inner = frame && formatOf(frame.lines);
  if (!inner || !fitsFrame(frame, inner, options)) return open(formatOf(sample.lines));
  return { format: inner, syntax: withinFrame(open(inner, frame.lines).syntax, frame) };
}

/** How a file is read, for a notice. */
export function describeSyntax({ format, syntax }: Opened): string {
  const { description, preambleLines: count } = syntax;
  const skipped = count ? `, passing over ${count === 1 ? "line 1" : `lines 1 to ${count}`}` : "";
  return `read as ${format}${description ? `, with ${description}` : ""}${skipped}`;
}

/** Settles a file's format and layout. The same sample and options always give the same syntax. */
export function openSyntax(sample: Sample, options: SyntaxOptions): Opened {
  const { format, syntax } = openFormat(sample, options);
  const needed = options.model?.columnCount ?? 0;
  if (syntax.columnCount < needed) {
    throw new InputError(
      `the model reads ${needed} columns for each token, but ${format} has only words; give it the columns that it was trained on, or make a model for raw text with train --words-only`,
    );
  }
  return { format, syntax };
}

/** The syntax that reads a file's column of this name, or nothing if it has none. */
export function openColumn(sample: Sample, name: string, options: SyntaxOptions): Syntax | undefined {
  try {
    const { syntax } = openSyntax(sample, { ...options, column: name, target: name });
    return isSameName(name, syntax.target) ? syntax : undefined;
  } catch (error) {
    // Any other fault of the file is reported when its first target is read.
    if (error instanceof TagloomError) return undefined;
    throw error;
  }
}
