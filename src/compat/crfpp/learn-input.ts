/** `crf_learn`'s two inputs, given as a character for each byte. */
import type { Corpus } from "../../corpus/corpus.ts";
import { InputError } from "../../errors.ts";
import { splitLines } from "../../formats/lines.ts";
import { parseCorpus } from "../../formats/parse.ts";
import { parseCrfppTemplate } from "./templates.ts";

/** Blanks out the lines that CRF++ passes over, and names those among them that are not comments. */
export function readTemplateFile(text: string, onPassedOver: (line: number) => void): string {
  const lines = splitLines(text).map((written, index) => {
    const line = written.replace(/^[ \t]+/, "");
    if (/^[UB]/.test(line)) return parseCrfppTemplate(line, index + 1).text;
    if (!/^(#|$)/.test(line)) onPassedOver(index + 1);
    return "";
  });
  return lines.join("\n");
}

/** Numbers the labels in byte order, as CRF++ does. */
export function readTrainingFile(text: string, file: string): Corpus {
  if (text.includes("\0"))
    throw new InputError("this is binary data or UTF-16; save the text as UTF-8", { file });
  const corpus = parseCorpus(text, { file, format: "columns", plainColumns: true });
  const labelNames = corpus.labelNames.toSorted();
  const ranks = new Map(labelNames.map((name, rank) => [name, rank]));
  const rankOf = corpus.labelNames.map((name) => ranks.get(name) as number);
  return { ...corpus, labelNames, labels: corpus.labels.map((label) => rankOf[label] ?? label) };
}
