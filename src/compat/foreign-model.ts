/** Other tools' models. This is loaded only when one is met. */
import { ModelError } from "../errors.ts";
import type { ModelContents } from "../taggers/contents.ts";
import { readCrfppModel } from "./crfpp/read.ts";
import { readCrfsuiteModel } from "./crfsuite/read.ts";

/** Whose model the bytes start like. CRF++'s binary has no magic string, only a version and an unused field. */
export function foreignFormatOf(bytes: Uint8Array): "crfpp" | "crfsuite" | undefined {
  const opening = String.fromCharCode(...bytes.subarray(0, 12));
  if (opening.startsWith("lCRF")) return "crfsuite";
  return /^(?:[\x64-\xc7]\0{7}|(?:\xef\xbb\xbf)?version: )/.test(opening) ? "crfpp" : undefined;
}

export function readForeignModel(bytes: Uint8Array): ModelContents {
  const format = foreignFormatOf(bytes);
  if (format) return format === "crfpp" ? readCrfppModel(bytes) : readCrfsuiteModel(bytes);
  throw new ModelError(
    `${bytes.length === 0 ? "the file is empty" : "this is not a model"}; give a model made by tagloom, CRF++ or CRFsuite`,
  );
}
