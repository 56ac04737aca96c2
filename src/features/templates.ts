/** CRF++'s template language, with functions: `U03:%lower.suffix[-1,0,3]/%x[0,1]`. */
import { InputError } from "../errors.ts";
import type { FieldFunctions } from "./functions.ts";

/** How far from the current token a macro may look. */
export const REACH = 8;

export interface Macro {
  /** Applied from left to right. */
  functions: string[];
  offset: number;
  column: number;
  /** The number for the function that takes one, or 0. */
  size: number;
}

export interface Template {
  /** Whether it is a B template, with a weight for each pair of labels. */
  isTransition: boolean;
  /** The text around the macros: one more than there are macros. */
  literals: string[];
  macros: Macro[];
  text: string;
  line: number;
}

const MACRO = /%([\w.]*)(?:\[([^\]]*)\])?/g;
const ARGUMENTS = /^\s*([-+]?\d+)\s*,\s*(\d+)\s*(?:,\s*(\d+)\s*)?$/;

/** "template" stands for the file's name, for a caller that knows it to replace. */
function templateError(reason: string, line?: number): InputError {
  return new InputError(reason, { file: "template", line });
}

function parseMacro([text, names, inside]: RegExpMatchArray, line: number, known: FieldFunctions): Macro {
  const numbers = ARGUMENTS.exec(inside ?? "");
  if (!numbers) throw templateError(`${text} is not a macro; write %x[row,column], as in %x[-1,0]`, line);
  const functions = names.toLowerCase().split(".");
  const unknown = functions.find((name) => !known.has(name));
  if (unknown !== undefined) {
    throw templateError(
      `${text} has no function "${unknown}"; choose from ${[...known.keys()].join(", ")}`,
      line,
    );
  }
  const [offset, column, size] = numbers.slice(1).map((number) => Number(number ?? 0));
  if (Math.abs(offset) > REACH)
    throw templateError(`${text} looks too far; rows run from -${REACH} to ${REACH}`, line);
  const takesSize = functions.some((name) => known.get(name)?.takesSize);
  const hasSize = size > 0;
  if (takesSize !== hasSize) {
    throw templateError(
      `${text} ${takesSize ? "needs a length, 1 or more, as its third number" : "takes only two numbers"}`,
      line,
    );
  }
  return { functions, offset, column, size };
}

/** Parses one template, exactly as it is written. */
export function parseTemplate(text: string, line: number, functions: FieldFunctions): Template {
  if (!/^[UB]/i.test(text)) {
    throw templateError(
      `"${text}" is not a template; start it with U or B, or with # to make it a comment`,
      line,
    );
  }
  const literals: string[] = [];
  const macros: Macro[] = [];
  let end = 0;
  for (const match of text.matchAll(MACRO)) {
    literals.push(text.slice(end, match.index));
    macros.push(parseMacro(match, line, functions));
    end = match.index + match[0].length;
  }
  literals.push(text.slice(end));
  return { isTransition: /^B/i.test(text), literals, macros, text, line };
}

/** Parses a template file, for input with `columnCount` columns before the label. */
export function parseTemplates(source: string, columnCount: number, functions: FieldFunctions): Template[] {
  const templates = source
    .split(/\r\n?|\n/)
    .map((text, index) => ({ text: text.trim(), line: index + 1 }))
    .filter(({ text }) => text !== "" && !text.startsWith("#"))
    .map(({ text, line }) => parseTemplate(text, line, functions));
  if (templates.length === 0)
    throw templateError("there are no templates; write one a line, such as U00:%x[0,0]");
  for (const { macros, text, line } of templates) {
    const column = macros.find((macro) => macro.column >= columnCount)?.column;
    if (column === undefined) continue;
    const columns = columnCount === 1 ? "only column 0" : `columns 0 to ${columnCount - 1}`;
    throw templateError(
      `${text} reads column ${column}, but the corpus has ${columns} before its tags`,
      line,
    );
  }
  return templates;
}

/** How many columns the templates need. */
export function columnsRead(templates: readonly Template[]): number {
  return 1 + Math.max(0, ...templates.flatMap(({ macros }) => macros.map(({ column }) => column)));
}

/** The group that a template's column belongs to, and its number there, given how many columns each group has. */
export function locateColumn(
  column: number,
  groupColumns: readonly number[],
): { group: number; column: number } {
  let group = 0;
  while (column >= groupColumns[group]) column -= groupColumns[group++];
  return { group, column };
}
