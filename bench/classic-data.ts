import { join } from "node:path";
import type { Corpus } from "tagloom";
import { readCorpus } from "tagloom/node";

export function corpusFolder(name: string): string {
  if (!process.env.TAGLOOM_DATA) throw new Error("set TAGLOOM_DATA to the folder that holds corpora/");
  return join(process.env.TAGLOOM_DATA, "corpora", name);
}

export function readSplit(name: string, split: string): Promise<Corpus> {
  return readCorpus(join(corpusFolder(name), `${split}.tsv`));
}

export function printTable(columns: string[], rows: string[][]): void {
  for (const row of [columns, columns.map(() => "---"), ...rows]) console.log(`| ${row.join(" | ")} |`);
  console.log();
}
