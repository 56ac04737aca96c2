/** CRF++'s models as crf_learn and crf_test open them. */
import { readCrfppModel } from "../compat/crfpp/read.ts";
import { foreignFormatOf } from "../compat/foreign-model.ts";
import type { Codec } from "../compat/model-bytes.ts";
import { readBytes } from "../node/input-files.ts";
import { failModel } from "./options.ts";

/** CRF++ never interprets text. With a character for each byte, any encoding passes through unchanged. */
export const RAW_BYTES: Codec = {
  decode: (bytes) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("latin1"),
  encode: (text) => Buffer.from(text, "latin1"),
};

/** The model with its text as raw bytes, or nothing if the file is not CRF++'s. */
export async function openCrfppModel(path: string): Promise<ReturnType<typeof readCrfppModel> | undefined> {
  const bytes = await readBytes(path);
  try {
    return foreignFormatOf(bytes) === "crfpp" ? readCrfppModel(bytes, RAW_BYTES) : undefined;
  } catch (error) {
    failModel(error, path);
  }
}
