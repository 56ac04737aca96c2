/**
 * CoNLL-U, and CoNLL-U Plus, whose first line names its columns. Only rows with a whole number for their ID are
 * tokens, and only the targets' columns are ever changed.
 */
import {
  CONLLU_COLUMNS,
  isSameName,
  JOINER,
  keyOfTarget,
  normalizeTag,
  targetNamed,
} from "../corpus/targets.ts";
import { InputError, UsageError } from "../errors.ts";
import { readSpacing } from "./conllu-spacing.ts";
import { conlluWriter } from "./conllu-writer.ts";
import type { Format, ParsedRow, ParsedSyntax, RecordRow, ScannedSyntax, SyntaxOptions } from "./format.ts";
import { boundaryAfter, glance, isBlank, splitLines, withoutMark } from "./lines.ts";
import { most } from "./recognition/evidence.ts";
import { findColumn, noWordError, splitAtGaps } from "./table.ts";

const ID = /^\d+([-.]\d+)?$/;
const DECLARATION = /^#\s*global\.columns\s*=/;

export function isConlluRow(line: string): boolean {
  const fields = line.includes("\t") ? line.trimEnd().split("\t") : splitAtGaps(line);
  return fields.length === CONLLU_COLUMNS.length && ID.test(fields[0]) && /^(\d+|_)$/.test(fields[6]);
}

export function isConllu(lines: string[]): boolean {
  const rows = lines.filter((line) => line[0] !== "#");
  if (lines.some((line) => DECLARATION.test(line))) return true;
  if (rows.length === 0) return /^# (sent_id|newdoc|text =)/.test(lines[0] ?? "");
  // Any table may have ten columns with numbers in two of them, but not with `_` for what it lacks.
  return most(rows, isConlluRow) && (rows.some((row) => /\s_/.test(row)) || rows.length < lines.length);
}

/** The names of the columns, given the lines that a file opens with. */
export function conlluColumns(lines: readonly string[]): readonly string[] {
  const declaration = lines.find((line) => DECLARATION.test(line));
  return declaration
    ? declaration.replace(DECLARATION, "").trim().split(/\s+/).map(targetNamed)
    : CONLLU_COLUMNS;
}

/** The index of the tags' column. A model that was trained on none of CoNLL-U's, nor of these, has UPOS. */
export function targetColumn(
  names: readonly string[],
  { column, target, model, laterTargets = [] }: SyntaxOptions,
): number {
  // A corpus is read for those of several targets that it has.
  const wanted = model ? [target] : [target, ...laterTargets];
  const own =
    wanted.find((each) => names.some((name) => isSameName(name, each))) ??
    CONLLU_COLUMNS.find((name) => name === target);
  const usual = names.includes("UPOS") || model ? "UPOS" : names.length;
  const index = findColumn(column ?? own ?? usual, names, names.length);
  if (["ID", "FORM"].includes(names[index]))
    throw new UsageError(`${names[index]} cannot hold tags; give --column UPOS or XPOS`);
  return index;
}

/** The indexes of the columns that tags are written to. */
function targetColumns(names: readonly string[], options: SyntaxOptions): number[] {
  const { target: first, targets } = options;
  if (!targets) return [targetColumn(names, options)];
  const columns = targets.map((target) =>
    keyOfTarget(target, first) === "tag"
      ? targetColumn(names, { ...options, target })
      : names.findIndex((name) => isSameName(name, target)),
  );
  const lacking = targets.filter((_, at) => columns[at] < 0 || columns.lastIndexOf(columns[at]) > at);
  if (lacking.length === 0) return columns;
  throw new UsageError(
    `this CoNLL-U has no column for ${lacking.join(", ")}; name the others with --column, or give --to columns or jsonl`,
  );
}

/** The targets, in groups whose columns follow each other. `columns` is [target] → its column. */
function adjoining(columns: number[]): number[][] {
  const groups: number[][] = [];
  for (const target of [...columns.keys()].sort((first, second) => columns[first] - columns[second])) {
    if (columns.includes(columns[target] - 1)) groups[groups.length - 1].push(target);
    else groups.push([target]);
  }
  return groups;
}

/** The text with each token's values in these columns. `starts` is [token] → where its row starts. */
function replaceCells(
  text: string,
  starts: number[],
  columns: number[],
  tags: Int32Array,
  names: readonly string[],
): string {
  const values = names.map((name) => name.split(JOINER));
  // Neighbouring cells are replaced together, which leaves far fewer strings to join.
  const cuts = adjoining(columns).map((targets) => ({
    first: columns[targets[0]],
    last: columns[targets[0]] + targets.length - 1,
    spellings: values.map((own) => targets.map((target) => own[target]).join("\t")),
  }));
  const cell = /[^\t\r\n]*/y;
  let [written, copied] = ["", 0];
  for (let token = 0; token < starts.length; token++) {
    let [column, at] = [0, starts[token]];
    for (const { first, last, spellings } of cuts) {
      for (; column < first; column++) at = text.indexOf("\t", at) + 1;
      written += text.slice(copied, at) + spellings[tags[token]];
      for (; column < last; column++) at = text.indexOf("\t", at) + 1;
      cell.lastIndex = at;
      cell.test(text);
      copied = cell.lastIndex;
    }
  }
  return written + text.slice(copied);
}

/** A scanner writes to one place in a line, so several targets need a parser. */
function withColumns({ mode: _, readRecord, ...syntax }: ScannedSyntax, columns: number[]): ParsedSyntax {
  return {
    ...syntax,
    readRows(text) {
      const rows: ParsedRow[] = [];
      const starts: number[] = [];
      const lineEnd = /\r{0,2}\n|\r|$/g;
      let line = 1;
      try {
        for (let start = 0, isOpen = false; start < text.length; start = lineEnd.lastIndex, line++) {
          const row = readRecord(withoutMark(text.slice(start, lineEnd.exec(text)?.index)));
          if (typeof row !== "string") {
            rows.push({
              fields: row.fields,
              tag: row.tag,
              opensSentence: !isOpen || row.opensSentence,
              line,
            });
            starts.push(start);
          }
          if (row !== "skip") isOpen = row !== "break";
        }
      } catch (error) {
        throw error instanceof InputError ? new InputError(error.reason, { line }) : error;
      }
      return { rows, write: (tags, names) => replaceCells(text, starts, columns, tags, names) };
    },
  };
}

function open(names: readonly string[], options: SyntaxOptions): ScannedSyntax {
  const [id, form] = [names.indexOf("ID"), names.indexOf("FORM")];
  if (form < 0) throw new InputError("global.columns has no FORM; name the words' column so", { line: 1 });
  const [target] = targetColumns(names, options);
  /** [column + 1] → where it starts in the row at hand. */
  const starts = new Int32Array(names.length + 1);

  function readRecord(text: string): RecordRow | "skip" | "break" {
    if (text[0] === "#" && (id === 0 || !text.includes("\t"))) {
      if (!DECLARATION.test(text) || String(conlluColumns([text])) === String(names)) return "skip";
      throw new InputError(
        "these are not the columns that the file began with; put the two parts in two files",
      );
    }
    let count = 0;
    while (count < names.length && starts[count] <= text.length)
      starts[count + 1] = text.indexOf("\t", starts[count++]) + 1 || text.length + 1;
    const cell = (column: number): string => text.slice(starts[column], starts[column + 1] - 1);
    const number = id < 0 ? "0" : cell(id).trim();
    const isWhole = count === names.length && isBlank(text.slice(starts[count]));
    const word = cell(form);
    if (!isWhole || !ID.test(number) || word === "") {
      if (isBlank(text)) return "break";
      throw rowError(text, names, number);
    }
    if (number.includes("-") || number.includes(".")) return "skip";
    const tag = normalizeTag(cell(target));
    // `_` is a value of FEATS, and the lemma of `_`. Among hints it leaves any column free.
    const isValue = names[target] === "FEATS" || (names[target] === "LEMMA" && word === "_");
    return {
      fields: [word],
      tag: tag === "_" && (options.hints || !isValue) ? undefined : tag,
      cutStart: starts[target],
      cutEnd: starts[target + 1] - 1,
      opensSentence: number === "1",
    };
  }

  return {
    mode: { unit: "line" },
    columnCount: 1,
    target: names[target],
    description: `words in FORM, tags in ${names[target]}`,
    joiner: "",
    lastBoundary: boundaryAfter(isBlank),
    readRecord,
    readSpacing: (bytes, block) => readSpacing(splitLines(glance(bytes)), names, block),
  };
}

function rowError(text: string, { length }: readonly string[], id: string): InputError {
  const fields = text.split("\t");
  while (fields.length > length && isBlank(fields[fields.length - 1])) fields.pop();
  if (fields.length !== length) {
    return new InputError(
      `a CoNLL-U row has ${length} columns with tabs between them, but this has ${fields.length}; mend the row, or give --format columns`,
    );
  }
  if (ID.test(id)) return noWordError();
  return new InputError(`"${id}" is not a CoNLL-U ID; use a number such as 7, 3-4 or 5.1`);
}

/** The lines of each sentence, parted as the reader parts them. The last line must be blank. */
export function conlluSentences(lines: string[], { readRecord }: ScannedSyntax): string[][] {
  const sentences: string[][] = [];
  let pending: string[] = [];
  let isOpen = false;
  for (const line of lines) {
    const row = readRecord(line);
    if (row === "break") {
      if (isOpen) sentences[sentences.length - 1].push(...pending.splice(0));
      isOpen = false;
    } else if (!DECLARATION.test(line)) pending.push(line);
    if (typeof row === "string") continue;
    if (!isOpen || row.opensSentence) sentences.push(pending);
    else sentences[sentences.length - 1].push(...pending);
    [pending, isOpen] = [[], true];
  }
  return sentences;
}

export const conllu: Format = {
  open({ lines }, options) {
    const names = conlluColumns(lines);
    const columns = targetColumns(names, options);
    return columns.length > 1 ? withColumns(open(names, options), columns) : open(names, options);
  },
  holds: { tags: true, columns: false, spaces: true, targets: true },
  writer: (output, { target, targets, placeholderHeads }) =>
    conlluWriter(output, targetColumns(CONLLU_COLUMNS, { target, targets }), placeholderHeads),
};
