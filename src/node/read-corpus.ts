import type { Corpus } from "../corpus/corpus.ts";
import { type CorpusOptions, CorpusParser } from "../formats/parse.ts";
import { displayName, listFiles, readBytes } from "./input-files.ts";

export interface FileCorpusOptions extends CorpusOptions {
  /** Hears of each file's unzipped bytes, which a pipe gives only once. */
  onFile?(bytes: Uint8Array, name: string): void;
}

/** Reads files and folders as one corpus. Each file may be in any format, and may be gzipped. */
export async function readCorpus(
  paths: string | readonly string[],
  options?: FileCorpusOptions,
): Promise<Corpus> {
  const parser = new CorpusParser(options);
  for (const path of listFiles(paths)) {
    const bytes = await readBytes(path);
    options?.onFile?.(bytes, displayName(path));
    parser.add(bytes, displayName(path));
  }
  return parser.finish();
}
