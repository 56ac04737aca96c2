/** A token a line, its columns apart by tabs or spaces, and a blank line after each sentence. */
import { normalizeTag } from "../corpus/targets.ts";
import { InputError } from "../errors.ts";
import type { Format, RecordRow, Sample, ScannedSyntax, SyntaxOptions } from "./format.ts";
import { boundaryAfter } from "./lines.ts";
import {
  addedNames,
  assignRoles,
  columnNames,
  findTable,
  NAMED_COMMENT,
  noWordError,
  raggedRowError,
  splitAtGaps,
  splitCells,
  trimGaps,
} from "./table.ts";

/** Columns as CRF++ reads them. Its text has a character for each byte, so tags stay exactly as they are. */
function openPlain({ lines }: Sample, options: SyntaxOptions): ScannedSyntax {
  const width = splitAtGaps(lines.find(trimGaps) ?? "").length || (options.model?.columnCount ?? 1);
  const table = { ...findTable([], [" "], options), width };
  const { inputs, tag } = assignRoles(table, options);
  return {
    mode: { unit: "line" },
    columnCount: inputs.length,
    joiner: "\t",
    lastBoundary: boundaryAfter((line) => trimGaps(line) === ""),
    readRecord(text) {
      const line = trimGaps(text);
      if (line === "") return "break";
      const cells = splitCells(line, " ");
      if (cells.length !== width) throw raggedRowError(cells.length, width);
      const fields = inputs.map((column) => cells[column]);
      return { fields, tag: cells[tag], cutStart: line.length, cutEnd: text.length };
    },
  };
}

function open({ lines }: Sample, options: SyntaxOptions): ScannedSyntax {
  const { model } = options;
  const table = findTable(lines, ["\t", " "], options);
  const { delimiter, header, width, isFirst, isBreak } = table;
  const { inputs, tag, target, description } = assignRoles(table, options);
  const areInputsFirst = inputs.every((column, index) => column === index);
  const seenTags = new Set(table.rows.map((row) => row[tag]));
  const headerLine = header < 0 ? undefined : trimGaps(lines[header]);
  /** A row may lack its tag only where that leaves no doubt about which column is missing. */
  const fewest =
    tag === width - 1 && (options.hints || inputs.length === 1) ? inputs[inputs.length - 1] + 1 : width;
  /** Words to be tagged may go on to have columns, which are only copied. */
  const widest = model && width === 1 ? Number.POSITIVE_INFINITY : width;

  /** Reads a row of a file of tabs that has spaces in their place, or has tabs to spare. */
  function mend(line: string, fields: string[]): string[] {
    const loose = splitAtGaps(line);
    if (loose.length === width && (fields.length > width || seenTags.has(loose[tag]))) return loose;
    if (fields.length === 1 && loose.length > 1 && width > 1 && !model) {
      throw new InputError(
        "this row has spaces where the others have tabs; put a tab before its tag, or after it if it has none, or # before a title",
      );
    }
    return fields;
  }

  function readRecord(text: string): RecordRow | "skip" | "break" {
    const line = trimGaps(text);
    if (isBreak(line) || line === headerLine) return "break";
    if (line[0] === "#" && NAMED_COMMENT.test(line)) return "skip";
    let fields = splitCells(line, delimiter);
    let cut = line.length;
    if (fields.length !== width) {
      if (line.startsWith("# ") && !line.includes("\t") && !seenTags.has(line.slice(2))) return "skip";
      const padded = delimiter === "\t" ? splitCells(text, delimiter) : fields;
      if (fields.length < width && padded.length >= width)
        [fields, cut] = [padded.slice(0, width), text.length];
      else if (delimiter === "\t") fields = mend(line, fields);
      if (fields.length > widest || (fields.length < width && fields.length !== fewest))
        throw raggedRowError(fields.length, width);
    }
    if (fields[inputs[0]] === "") throw noWordError();
    return {
      fields: areInputsFirst ? fields : inputs.map((column) => fields[column]),
      tag: normalizeTag(fields[tag]),
      cutStart: cut,
      cutEnd: text.length,
      opensSentence: isFirst(fields[0]),
    };
  }

  return {
    mode: { unit: "line" },
    columnCount: inputs.length,
    target,
    description,
    preambleLines: header + 1,
    joiner: "\t",
    taggedHeader: (line) => [trimGaps(line), ...addedNames(options)].join("\t"),
    lastBoundary: boundaryAfter((line) => isBreak(trimGaps(line))),
    readRecord,
  };
}

export const columns: Format = {
  open: (sample, options) => (options.plainColumns ? openPlain : open)(sample, options),
  holds: { tags: true, columns: true, spaces: true, targets: true },
  writeHeader: (columnCount, targets) =>
    targets && targets.length > 1 ? `${columnNames(columnCount, targets).join("\t")}\n` : "",
  writer: (output) =>
    output.eachToken([output.words((fields) => fields.join("\t")), output.tags((tag = "") => `\t${tag}\n`)], {
      close: "\n",
    }),
};
