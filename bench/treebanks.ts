/**
 * Accuracy on treebanks, from their words and from their running text, and speed beside UDPipe 1.
 * Usage: npx tsx bench/treebanks.ts [accuracy] [segmentation] [rule-tokens] [udpipe]
 */
import { readFileSync } from "node:fs";
import { type Corpus, evaluate, evaluateText, loadLanguage, tokenize, train } from "tagloom";
import { readCorpus } from "tagloom/node";
import { readTreebankText, spanF1 } from "../test/support/treebank-text.ts";
import { treebankPath } from "./support/corpora.ts";
import { medians, runParts, scratch, tagloom, timeCommand } from "./support/measure.ts";
import { type Cell, fillPlace, percent, printTable, rough, times } from "./support/tables.ts";

const COLUMNS = ["UPOS", "FEATS", "LEMMA"];
/** UDPipe 1's accuracy in those columns on each test file, as recorded from its default settings. */
const UDPIPE: Record<string, number[]> = {
  ta_ttb: [80.95, 82.25, 88.29],
  mr_ufal: [83.01, 70.87, 86.41],
  cs_cltt: [95.48, 82.13, 94.23],
  wo_wtb: [92.31, 90.88, 93.86],
  tr_imst: [90.09, 82.79, 89.24],
};
/** Its published mean F1 of tokens, sentences and words over the treebanks in SEGMENTED. */
const UDPIPE_SEGMENTATION = [99.46, 94.44, 97.84];
const SEGMENTED = {
  "English EWT": "en_ewt",
  "Tamil TTB": "ta_ttb",
  "Czech CLTT": "cs_cltt",
  "Turkish IMST": "tr_imst",
  "Wolof WTB": "wo_wtb",
};

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value) / values.length;

function readTreebank(treebank: string, column?: string): Promise<Corpus[]> {
  return Promise.all(["train", "test"].map((split) => readCorpus(treebankPath(treebank, split), { column })));
}

async function accuracy(): Promise<void> {
  const rows: Cell[][] = [];
  const gains: number[] = [];
  for (const [treebank, scores] of Object.entries(UDPIPE)) {
    const [training, test] = await readTreebank(treebank, "all");
    const { columns } = evaluate(await train(training, { tokenizer: "rules" }), test);
    for (const [at, name] of COLUMNS.entries()) {
      const [ours, theirs] = [columns[name], scores[at] / 100];
      gains.push((ours - theirs) / (1 - theirs));
      rows.push([treebank, name, percent(theirs), percent(ours), percent(gains.at(-1), 1)]);
    }
  }
  rows.push(["Mean", "", "", "", percent(mean(gains), 1)]);
  fillPlace("accuracy", ["Treebank", "Column", "UDPipe 1, %", "tagloom, %", "Fewer errors, %"], rows);
}

async function segmentation(): Promise<void> {
  const scores: number[][] = [];
  for (const treebank of Object.values(SEGMENTED)) {
    const [training, test] = await readTreebank(treebank);
    const chosen = evaluateText(await train(training), test);
    const rules = evaluateText(await train(training, { tokenizer: "rules" }), test);
    scores.push([chosen.tokenF1, chosen.sentenceF1, chosen.wordF1, rules.sentenceF1, rules.wordF1]);
  }
  fillPlace(
    "segmentation",
    ["Treebank", "Tokens", "Sentences", "Words", "Sentences by rules", "Words by rules"],
    [
      ...Object.keys(SEGMENTED).map((name, at) => [name, ...scores[at].map((f1) => percent(f1))]),
      ["Mean", ...scores[0].map((_, column) => percent(mean(scores.map((row) => row[column]))))],
      ["UDPipe's mean", ...UDPIPE_SEGMENTATION, "", ""],
    ],
  );
}

async function ruleTokens(): Promise<void> {
  const rows: Cell[][] = [];
  for (const [name, treebank, code] of [
    ["English Web Treebank, test", "en_ewt", "en"],
    ["Hindi PUD", "hi_pud", "hi"],
  ]) {
    const pack = await loadLanguage(code);
    const sentences = readTreebankText(treebankPath(treebank, "test"));
    const tokenScores = [pack, undefined].map((language) =>
      spanF1(
        sentences.flatMap(({ words }) => words),
        sentences.flatMap(({ text }) => tokenize(text, language).flat()).map(({ text }) => text),
      ),
    );
    const prose = sentences.map(({ text, startsParagraph }) => (startsParagraph ? "\n\n" : " ") + text);
    const sentenceScore = spanF1(
      sentences.map(({ text }) => text),
      tokenize(prose.join(""), pack).map((tokens) => tokens.map(({ text }) => text).join("")),
    );
    rows.push([name, `\`${code}\``, ...[...tokenScores, sentenceScore].map((score) => score.toFixed(2))]);
  }
  fillPlace("rule-tokens", ["Treebank", "Pack", "Token F1", "Token F1 with no pack", "Sentence F1"], rows);
}

/** On another treebank, which TREEBANK names, the table is only printed. */
async function udpipe(): Promise<void> {
  const { TAGLOOM_UDPIPE: program = "udpipe", TREEBANK: treebank = "cs_cltt" } = process.env;
  const [training, ourModel, theirModel] = [
    treebankPath(treebank, "train"),
    scratch("ours"),
    scratch("theirs"),
  ];
  const all = ["train", "dev", "test"]
    .map((split) => readFileSync(treebankPath(treebank, split), "utf8"))
    .join("");
  const text = scratch("text.conllu", all);
  const thousands = (all.match(/^\d+\t/gm)?.length ?? 0) / 1000;
  const twoModels =
    "models=2;use_lemma_1=0;provide_lemma_1=0;use_lemma_2=1;provide_lemma_2=1;provide_xpostag_2=0;provide_feats_2=0";
  const seconds = [
    tagloom("train", training, "--column", "all", "--tokenizer", "rules", "-o", ourModel),
    [program, "--train", "--tokenizer=none", "--parser=none", `--tagger=${twoModels}`, theirModel, training],
  ].map(timeCommand);
  const { ours, theirs } = await medians(() => ({
    ours: thousands / timeCommand(tagloom("tag", text, "-m", ourModel, "--threads", "1")),
    theirs: thousands / timeCommand([program, "--tag", theirModel, text]),
  }));
  const columns = ["Measure", "tagloom", "UDPipe 1", "Times as fast"];
  const rows = [
    ["Training, s", ...seconds.map(rough), times(seconds[1] / seconds[0])],
    ["Tagging, thousand words/s", rough(ours), rough(theirs), times(ours / theirs)],
  ];
  if (process.env.TREEBANK) printTable(columns, rows);
  else fillPlace("udpipe", columns, rows);
}

await runParts({ accuracy, segmentation, "rule-tokens": ruleTokens, udpipe });
