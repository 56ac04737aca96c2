import type { Corpus } from "../corpus/corpus.ts";
import { type CorpusOptions, CorpusParser } from "../formats/parse.ts";
import { displayName, listFiles, readBytes } from "./input-files.ts";

/** Reads files and folders as one corpus. Each file may be in any format, and may be gzipped. */
export async function readCorpus(
  paths: string | readonly string[],
  options?: CorpusOptions,
): Promise<Corpus> {
  const parser = new CorpusParser(options);
  for (const path of listFiles(paths)) parser.add(await readBytes(path), displayName(path));
  return parser.finish();
}
