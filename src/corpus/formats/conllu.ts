/** CoNLL-U. Only rows with a whole number for their ID are tokens, and only the target column is ever changed. */
import { InputError, UsageError } from "../../errors.ts";
import type { Format, FormatOptions, Row, SpanRow, SpanSyntax } from "../format.ts";
import { boundaryAfter, isBlank } from "../lines.ts";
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

function readRow(text: string, target: number): SpanRow | "skip" | "break" {
  if (isBlank(text)) return "break";
  if (text[0] === "#") return "skip";
  const fields = text.split("\t");
  while (fields.length > NAMES.length && isBlank(fields[fields.length - 1])) fields.pop();
  if (fields.length !== NAMES.length) {
    throw new InputError(
      `a CoNLL-U row has 10 columns with tabs between them, but this has ${fields.length}; mend the row, or give --format columns`,
    );
  }
  const id = ID.exec(fields[0].trim());
  if (!id) throw new InputError(`"${fields[0]}" is not a CoNLL-U ID; use a number such as 7, 3-4 or 5.1`);
  if (id[1]) return "skip";
  let cutStart = target;
  for (let column = 0; column < target; column++) cutStart += fields[column].length;
  const tag = fields[target].trim();
  return {
    fields: [fields[FORM]],
    tag: tag === "_" || tag === "" ? undefined : tag,
    cutStart,
    cutEnd: cutStart + fields[target].length,
  };
}

export const conllu: Format = {
  open(_sample, options): SpanSyntax {
    const target = targetOf(options);
    return {
      mode: { unit: "line" },
      columnCount: 1,
      joiner: "",
      lastBoundary: boundaryAfter(isBlank),
      readSpan: (text) => readRow(text, target),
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
