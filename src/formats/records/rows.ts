/** Finds the rows and fields of CSV or TSV in bytes, so that they can be copied as they were written. */

import { InputError } from "../../errors.ts";
import { QUOTE, RETURN, SPACE, TAB } from "../ascii.ts";
import { ByteWriter } from "../byte-writer.ts";
import { encodeText, endsLine, glance, isBlank, lineAt, nextLineStart } from "../lines.ts";

/** The bytes stop before it can be told. */
const UNFINISHED = -1;
const NOT_QUOTED = -2;
/** Enough to show a table's shape. */
const SAMPLE_ROWS = 50;

function pastSpaces(bytes: Uint8Array, start: number): number {
  let at = start;
  while (bytes[at] === SPACE) at++;
  return at;
}

/**
 * The end of the field at `start`, if it is in quotation marks. One that only starts with a quotation stands for
 * itself. Between tabs most files quote nothing, so there a mark need not even close.
 */
function quotedEnd(bytes: Uint8Array, start: number, delimiter: number, isEnded: boolean): number {
  const opening = pastSpaces(bytes, start);
  if (bytes[opening] !== QUOTE) return NOT_QUOTED;
  let [hasLineEnd, hasTab] = [false, false];
  let at = opening + 1;
  for (; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE && bytes[++at] !== QUOTE) break;
    if (byte > RETURN) continue;
    hasLineEnd ||= endsLine(byte);
    hasTab ||= byte === TAB;
    if (delimiter === TAB && hasLineEnd && hasTab) return NOT_QUOTED;
  }
  const isClosed = at < bytes.length || (at > opening + 1 && isClosedAtEnd(bytes, opening));
  const end = pastSpaces(bytes, at);
  if (end >= bytes.length && !isEnded) return UNFINISHED;
  if (isClosed && (end >= bytes.length || bytes[end] === delimiter || endsLine(bytes[end]))) return end;
  if (delimiter === TAB || (isClosed && !hasLineEnd)) return NOT_QUOTED;
  throw new InputError(
    'a quotation mark opens a field here and does not close it; within a field, write it as ""',
    {
      line: lineAt(bytes, start),
    },
  );
}

/** Whether the bytes end with an odd number of quotation marks, not counting the opening one. */
function isClosedAtEnd(bytes: Uint8Array, opening: number): boolean {
  let at = bytes.length;
  while (at > opening + 1 && bytes[at - 1] === QUOTE) at--;
  return (bytes.length - at) % 2 === 1;
}

export interface RowPlaces {
  /** [field] → its end. The next starts a byte later. */
  ends: number[];
  /** [field] → whether it is in quotation marks. */
  quoted: boolean[];
  /** Where the next row starts. */
  next: number;
}

/** The row that starts at `start`, or nothing if the bytes may stop within it. */
export function scanRow(
  bytes: Uint8Array,
  start: number,
  delimiter: number,
  isEnded: boolean,
): RowPlaces | undefined {
  const row: RowPlaces = { ends: [], quoted: [], next: 0 };
  for (let at = start; ; at++) {
    const end = quotedEnd(bytes, at, delimiter, isEnded);
    if (end === UNFINISHED) return undefined;
    if (end >= 0) at = end;
    else while (at < bytes.length && bytes[at] !== delimiter && !endsLine(bytes[at])) at++;
    row.ends.push(at);
    row.quoted.push(end >= 0);
    if (bytes[at] === delimiter) continue;
    row.next = nextLineStart(bytes, at);
    const mayGoOn = at === bytes.length || (bytes[row.next - 1] === RETURN && row.next + 2 > bytes.length);
    return mayGoOn && !isEnded ? undefined : row;
  }
}

/** Writes a field's value. */
export function unquote(
  bytes: Uint8Array,
  start: number,
  end: number,
  isQuoted: boolean,
  output: ByteWriter,
): void {
  if (!isQuoted) {
    output.copy(bytes, start, end);
    return;
  }
  const last = bytes.lastIndexOf(QUOTE, end - 1);
  for (let from = bytes.indexOf(QUOTE, start) + 1; from < last; ) {
    const mark = bytes.indexOf(QUOTE, from);
    output.copy(bytes, from, mark === last ? mark : mark + 1);
    from = mark + 2;
  }
}

/** What a spreadsheet would run as a formula, after any apostrophes. Bare signs and numbers are harmless. */
export const FORMULA = /^'*(?![-+=@]+$|[-+][\d.,]+$)[-+=@\t\r]/;

/** A value as a field that stays text in a spreadsheet. */
export function writeField(value: string, delimiter: string): string {
  const text = FORMULA.test(value) ? `'${value}` : value;
  return text.includes(delimiter) || /["\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** Values as fields, each after a delimiter. */
export function spellFields(values: readonly string[], delimiter = ","): string {
  return values.map((value) => delimiter + writeField(value, delimiter)).join("");
}

export function cellsOf(
  bytes: Uint8Array,
  start: number,
  { ends, quoted }: RowPlaces,
  scratch: ByteWriter,
): string[] {
  return ends.map((end, field) => {
    unquote(bytes, field > 0 ? ends[field - 1] + 1 : start, end, quoted[field], scratch.clear());
    return glance(scratch.bytes);
  });
}

/** The values of each row that is whole and not blank. */
export function* readRows(bytes: Uint8Array, delimiter: string, isEnded: boolean): Generator<string[]> {
  const scratch = new ByteWriter();
  for (let at = 0; at < bytes.length; ) {
    const row = scanRow(bytes, at, delimiter.charCodeAt(0), isEnded);
    if (!row) return;
    const values = cellsOf(bytes, at, row, scratch);
    if (!values.every(isBlank)) yield values;
    at = row.next;
  }
}

/** The first rows of a file's opening lines, up to any fault. */
export function sampleRows(lines: string[], delimiter: string): string[][] {
  const rows: string[][] = [];
  try {
    for (const row of readRows(encodeText(`${lines.join("\n")}\n`), delimiter, false))
      if (rows.push(row) === SAMPLE_ROWS) break;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
  return rows;
}
