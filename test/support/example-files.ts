import { gzipSync } from "node:zlib";
import { formatCorpus, parseCorpus, train } from "tagloom";
import { toySentences, wordsOf } from "./toy-language.ts";
import { toyTreebank } from "./toy-treebank.ts";

const TEMPLATE = "U00:%x[0,0]\nU01:%x[-1,0]\nB\n";

/** Small stand-ins for the files that the documentation's examples read, by name. A new name needs a line here. */
export async function exampleFiles(): Promise<Record<string, string | Uint8Array>> {
  const [training, test] = [toySentences(120, 1, 0.02), toySentences(30, 2)];
  const columns = (sentences) =>
    sentences.map((rows) => rows.map((row) => `${row.join("\t")}\n`).join("")).join("\n");
  const conllu = formatCorpus(parseCorpus(columns(training)), "conllu").replace(
    /^(\d+\t[^\t]+\t_\t)(\w+)\t_/gm,
    "$1$2\t$2",
  );
  const text = wordsOf(test)
    .map((words) => `${words.join(" ")}\n`)
    .join("");
  const kinds = {
    "corpus.tsv train.tsv seed.tsv new.tsv corpus/part.tsv magahi/train.tsv": columns(training),
    "test.tsv dev.tsv other-tool.tsv magahi/test.tsv": columns(test),
    // Examples pair these with the shipped language packs, which must know some of their tags.
    "train.txt khasi.txt": columns(training).replaceAll("NOUN", "NNC").replaceAll("ADJ", "N_NN"),
    "test.txt": columns(test).replaceAll("NOUN", "NNC").replaceAll("ADJ", "N_NN"),
    "corpus.conllu train.conllu treebank.conllu": conllu,
    "ud-train.conllu": toyTreebank(60, 1),
    "ud-test.conllu": toyTreebank(10, 2),
    "crf_test-output.txt": columns(test.map((rows) => rows.map(([word, tag]) => [word, tag, tag]))),
    "words.tsv": columns([training.flat()]),
    "text.txt story.txt new.txt untagged.txt sentences.txt crawl/page.txt": text,
    "extra.txt.gz": gzipSync(text),
    "template my.template": TEMPLATE,
    "my.tagloom my.model old.model": (await train(training, { template: TEMPLATE })).save(),
  };
  return Object.fromEntries(
    Object.entries(kinds).flatMap(([names, contents]) => names.split(" ").map((name) => [name, contents])),
  );
}
