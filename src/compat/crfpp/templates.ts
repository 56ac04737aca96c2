/** The part of the template language that CRF++ has: `%x`, and no other function. */
import { InputError } from "../../errors.ts";
import { BUILT_IN_FUNCTIONS, type FieldFunctions } from "../../features/functions.ts";
import { parseTemplate, type Template } from "../../features/templates.ts";

const ONLY_X: FieldFunctions = new Map([...BUILT_IN_FUNCTIONS].filter(([name]) => name === "x"));

export function parseCrfppTemplate(text: string, line: number): Template {
  const other = /%(?!x\[)[a-z][\w.]*(?=\[)/i.exec(text);
  if (other) {
    throw new InputError(
      `${text} uses ${other[0]}, and CRF++ has only %x; put that feature in a column of the data, or use tagloom train`,
      { file: "template", line },
    );
  }
  return parseTemplate(text, line, ONLY_X);
}

/** The template without the liberties that CRF++ refuses, such as spaces and plus signs in a macro. */
export function spellStrictly({ literals, macros }: Template): string {
  return macros.reduce(
    (text, { offset, column }, index) => `${text}%x[${offset},${column}]${literals[index + 1]}`,
    literals[0],
  );
}
