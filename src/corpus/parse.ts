import { CorpusBuilder } from "./builder.ts";
import type { Corpus } from "./corpus.ts";

/** Reads a tagged corpus: a token a line with its tag last, and a blank line after each sentence. */
export function parseCorpus(text: string): Corpus {
  const split = (line: string): string[] => line.split(line.includes("\t") ? "\t" : " ");
  const lines = text.split("\n");
  const builder = new CorpusBuilder(split(lines[0]).length - 1);
  for (const line of lines) {
    const fields = split(line);
    if (line === "") builder.endSentence();
    else builder.addRow(fields, fields.at(-1));
  }
  return builder.finish();
}
