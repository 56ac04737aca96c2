import { decodeText, placed, withoutMark } from "../formats/lines.ts";
import { displayName, readBytes } from "./input-files.ts";

/** A small text file that the user named, such as a template or a lexicon, without its byte-order mark. */
export async function readText(path: string, encoding?: string): Promise<string> {
  try {
    return withoutMark(decodeText(await readBytes(path), encoding));
  } catch (error) {
    throw placed(error, displayName(path));
  }
}
