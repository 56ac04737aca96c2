/**
 * The default tagger with and without tag parts, on one thread and a corpus's dev file.
 * Usage: npx tsx bench/tag-parts.ts [CORPUS...]
 *
 * Tagging is timed on words that the loaded model has not met, after some training sentences. Times are processor time.
 */
import { evaluate, load, train } from "tagloom";
import { markdownTable, millions, percent, processorTime } from "./support/measure.ts";
import { readSentences, wordsOf } from "./support/splits.ts";

const WARMING_SENTENCES = 500;

const rows: string[][] = [];
for (const name of process.argv.length > 2 ? process.argv.slice(2) : ["czech", "magahi"]) {
  const [training, dev] = ["train", "dev"].map((split) => readSentences(name, split));
  const words = wordsOf(dev);
  for (const tagParts of ["off", "on"] as const) {
    const [trained, seconds] = await processorTime(() => train(training, { tagParts, threads: 1 }));
    const tagger = await load(trained.save());
    tagger.tagAll(wordsOf(training.slice(0, WARMING_SENTENCES)));
    const [, tagging] = await processorTime(() => tagger.tagAll(words));
    const { accuracy, tokens } = evaluate(tagger, dev);
    rows.push([name, tagParts, percent(accuracy), `${seconds.toFixed(1)} s`, millions(tokens / tagging)]);
  }
}
console.log(markdownTable(["Corpus", "`tagParts`", "Accuracy", "Training", "Tokens/s"], rows));
