import { readFile } from "node:fs/promises";

/** A small text file that the user named, such as a template or a lexicon. */
export function readText(path: string): Promise<string> {
  return readFile(path, "utf8");
}
