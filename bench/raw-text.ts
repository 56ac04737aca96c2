/**
 * `tagText` beside wink-nlp on one thread, from raw English to a tag for every token.
 * Usage: npx tsx bench/raw-text.ts [MODEL]
 *
 * Both tools cache words, so a first pass uses a newly loaded model that has tagged only other text: the treebank's
 * training sentences, which also warm the JavaScript engine. Loading is not timed.
 */
import { readFileSync } from "node:fs";
import { load } from "tagloom";
import model from "wink-eng-lite-web-model";
import winkNLP from "wink-nlp";
import { corpusPath, markdownTable, median, millions, times } from "./support/measure.ts";

const RUNS = 5;
const WARM_UP_SENTENCES = 500;

function read(file: string): string {
  return readFileSync(corpusPath(file), "utf8");
}

function treebank(split: string): string[] {
  return [...read(`english-conllu/en_ewt-ud-${split}.conllu`).matchAll(/^# text = (.*)$/gm)].map(
    ([, text]) => text,
  );
}

/** The Brown corpus's tokens, joined again as prose. */
function brown(split: string): string[] {
  return read(`brown/${split}.tsv`)
    .replace(/\t.*/g, "")
    .replace(/``\n|\n''/g, '"')
    .split("\n\n")
    .map((sentence) => sentence.replace(/\n(?=[.,;:?!)])|(?<=\()\n/g, "").replaceAll("\n", " "));
}

/** Tags a text, and gives its count of tokens. */
type Tool = (text: string) => number;

async function openTagloom(): Promise<Tool> {
  const tagger = await load(process.argv[2] ?? "en");
  return (text) => tagger.tagText(text).reduce((count, sentence) => count + sentence.length, 0);
}

function openWink(): Tool {
  const nlp = winkNLP(model, ["sbd", "pos"]);
  return (text) => nlp.readDoc(text).tokens().out(nlp.its.pos).length;
}

function tokensPerSecond(tool: Tool, texts: string[]): number {
  const start = performance.now();
  let tokens = 0;
  for (const text of texts) tokens += tool(text);
  return (1000 * tokens) / (performance.now() - start);
}

function inDocuments(sentences: string[], size: number): string[] {
  return Array.from({ length: Math.ceil(sentences.length / size) }, (_, index) =>
    sentences.slice(index * size, (index + 1) * size).join(" "),
  );
}

const training = treebank("train");
const web = [...treebank("dev"), ...treebank("test")];
const CASES: [name: string, texts: string[]][] = [
  ["Web treebank, dev and test, as one text", inDocuments(web, web.length)],
  ["The same, a call for each sentence", web],
  ["Brown, dev and test, in texts of 50 sentences", inDocuments([...brown("dev"), ...brown("test")], 50)],
];

for (const tool of [await openTagloom(), openWink()]) tokensPerSecond(tool, inDocuments(training, 50));

const rows: string[][] = [];
for (const [name, texts] of CASES) {
  /** [pass][tool][run] */
  const speeds: number[][][] = [0, 1].map(() => [[], []]);
  for (let run = 0; run < RUNS; run++) {
    for (const [index, open] of [openTagloom, openWink].entries()) {
      const tool = await open();
      tool(training.slice(0, WARM_UP_SENTENCES).join(" "));
      for (const pass of speeds) pass[index].push(tokensPerSecond(tool, texts));
    }
  }
  for (const [pass, byTool] of speeds.entries()) {
    const [ours, theirs] = byTool.map(median);
    rows.push([name, ["first", "second"][pass], millions(ours), millions(theirs), times(ours / theirs)]);
  }
}
console.log(markdownTable(["Text", "Pass", "tagloom, tokens/s", "wink-nlp, tokens/s", "Ratio"], rows));
