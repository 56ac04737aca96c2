/** Prints the accuracy tables of docs/raw-text.md and docs/languages.md. Usage: npx tsx bench/languages.ts */
import { evaluate, loadLanguage, tokenize, train } from "tagloom";
import { readCorpus } from "tagloom/node";
import { readTreebankText, spanF1 } from "../test/support/treebank-text.ts";
import { corpusPath, markdownTable } from "./support/measure.ts";

const tokenRows: string[][] = [];
for (const [name, file, code] of [
  ["English Web Treebank, test", "english-conllu/en_ewt-ud-test.conllu", "en"],
  ["Hindi PUD", "hindi-pud/hi_pud-ud-test.conllu", "hi"],
]) {
  const pack = await loadLanguage(code);
  const sentences = readTreebankText(corpusPath(file));
  const tokenScores = [pack, undefined].map((language) =>
    spanF1(
      sentences.flatMap(({ words }) => words),
      sentences.flatMap(({ text }) => tokenize(text, language).flat()).map(({ text }) => text),
    ),
  );
  const prose = sentences
    .map(({ text, startsParagraph }) => (startsParagraph ? "\n\n" : " ") + text)
    .join("");
  const sentenceScore = spanF1(
    sentences.map(({ text }) => text),
    tokenize(prose, pack).map((tokens) => tokens.map(({ text }) => text).join("")),
  );
  tokenRows.push([name, `\`${code}\``, ...[...tokenScores, sentenceScore].map((score) => score.toFixed(2))]);
}
console.log(
  markdownTable(["Treebank", "Pack", "Token F1", "Token F1 with no pack", "Sentence F1"], tokenRows),
);

const ruleRows: string[][] = [];
for (const name of ["telugu", "bengali", "gujarati", "magahi"]) {
  const corpus = await readCorpus(corpusPath(name, "train.tsv"));
  const held = await readCorpus(corpusPath(name, "test.tsv"));
  const scores = [];
  for (const tagger of ["baseline", "rules"]) scores.push(evaluate(await train(corpus, { tagger }), held));
  const cells = [
    ...scores.map(({ accuracy }) => accuracy),
    ...scores.map(({ unknownAccuracy }) => unknownAccuracy),
  ];
  ruleRows.push([name, ...cells.map((share) => (100 * Number(share)).toFixed(2))]);
}
const columns = ["Corpus", "`baseline`", "`rules`", "`baseline`, unknown words", "`rules`, unknown words"];
console.log(`\n${markdownTable(columns, ruleRows)}`);
