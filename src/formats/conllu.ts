/** CoNLL-U. Only rows with a whole number for their ID are tokens, and only the target column is ever changed. */
import { InputError, UsageError } from "../errors.ts";
import type { Format, FormatOptions, RecordRow, Row, ScannedSyntax } from "./format.ts";
import { boundaryAfter, isBlank } from "./lines.ts";
import { findColumn, splitAtGaps } from "./table.ts";

const NAMES = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"];
const FORM = 1;
const ID = /^\d+([-.]\d+)?$/;

function targetOf({ column = "UPOS" }: FormatOptions): number {
  const target = findColumn(column, NAMES, NAMES.length);
  if (target <= FORM) throw new UsageError(`${NAMES[target]} cannot hold tags; give --column UPOS or XPOS`);
  return target;
}

export function isConlluRow(line: string): boolean {
  const fields = line.includes("\t") ? line.trimEnd().split("\t") : splitAtGaps(line);
  return fields.length === NAMES.length && ID.test(fields[0]) && /^(\d+|_)$/.test(fields[6]);
}

/** Matches a row, giving all before the target column, the ID's range or decimal, FORM, and the target. */
function rowPattern(target: number): RegExp {
  const columns = (count: number): string => "\\t[^\\t]*".repeat(count);
  const before = ` *\\d+([-.]\\d+)? *\\t([^\\t]*)${columns(target - FORM - 1)}\\t`;
  return new RegExp(`^(${before})([^\\t]*)${columns(NAMES.length - target - 1)}(?:\\t\\s*)?$`);
}

function rowError(text: string): InputError {
  const fields = text.split("\t");
  while (fields.length > NAMES.length && isBlank(fields[fields.length - 1])) fields.pop();
  return new InputError(
    fields.length === NAMES.length
      ? `"${fields[0]}" is not a CoNLL-U ID; use a number such as 7, 3-4 or 5.1`
      : `a CoNLL-U row has 10 columns with tabs between them, but this has ${fields.length}; mend the row, or give --format columns`,
  );
}

function readRow(text: string, pattern: RegExp): RecordRow | "skip" | "break" {
  if (text[0] === "#") return "skip";
  const row = pattern.exec(text);
  if (!row) {
    if (isBlank(text)) return "break";
    throw rowError(text);
  }
  if (row[2]) return "skip";
  const tag = row[4].trim();
  return {
    fields: [row[3]],
    tag: tag === "_" || tag === "" ? undefined : tag,
    cutStart: row[1].length,
    cutEnd: row[1].length + row[4].length,
  };
}

export const conllu: Format = {
  open(_sample, options): ScannedSyntax {
    const pattern = rowPattern(targetOf(options));
    return {
      mode: { unit: "line" },
      columnCount: 1,
      joiner: "",
      lastBoundary: boundaryAfter(isBlank),
      readRecord: (text) => readRow(text, pattern),
    };
  },
  holds: { tags: true, columns: false, spaces: true },
  isNumbered: true,
  writeSentence(rows, number): string {
    const writeRow = ({ fields, tag }: Row, index: number): string =>
      `${index + 1}\t${fields[0]}\t_\t${tag ?? "_"}\t_\t_\t_\t_\t_\t_\n`;
    const text = rows.map(({ fields }) => fields[0]).join(" ");
    return `# sent_id = ${number}\n# text = ${text}\n${rows.map(writeRow).join("")}\n`;
  },
};
