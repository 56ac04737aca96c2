import { InputError } from "../errors.ts";

/** A trainer is given a template's text and calls its file "template". This puts the real name in its errors. */
export function nameTemplate(error: unknown, path: unknown): unknown {
  const isInTemplate = error instanceof InputError && error.file === "template" && typeof path === "string";
  return isInTemplate ? new InputError(error.reason, { file: path, line: error.line }) : error;
}
