import { readFile } from "node:fs/promises";
import type { Corpus } from "../corpus/corpus.ts";
import { parseCorpus } from "../corpus/parse.ts";

export async function readCorpus(paths: string | readonly string[]): Promise<Corpus> {
  const texts = await Promise.all([paths].flat().map((path) => readFile(path, "utf8")));
  return parseCorpus(texts.join("\n"));
}
