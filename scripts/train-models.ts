/**
 * Trains the embedded models from the treebanks in $TAGLOOM_DATA/corpora and writes them to models/. `en` also needs
 * $TAGLOOM_GLOVE to name GloVe's 100-dimensional vectors as text.
 *
 *   npx tsx scripts/train-models.ts [en] [hi] [--check]
 *
 * With --check nothing is written, and no test file is scored. Build before, and again after.
 */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { selectSentences, sentenceCount } from "../src/corpus/corpus.ts";
import { dealFolds } from "../src/evaluation/splits.ts";
import { CorpusParser } from "../src/formats/parse.ts";
import { type Corpus, evaluate, parseCorpus, type TrainOptions, train } from "../src/index.ts";
import { openFiles } from "../src/node/open-files.ts";
import { writeFurther, writeModel } from "../src/taggers/stored.ts";
import { Tagger } from "../src/taggers/tagger.ts";

interface Recipe {
  training: string;
  /** A table of words with their four columns. Each row is trained on, and a listed word takes only its listed UPOS. */
  wordList?: string;
  /** Changes the treebank's text before it is read. */
  mend?(text: string): string;
  /** Without these, accuracy is measured by cross-validation. */
  heldOut?: { dev: string; test: string };
  options(): TrainOptions;
  /** Options for a second run, on UPOS alone, whose tagger takes the place of the first run's. */
  forUpos?: TrainOptions;
  credit: string;
}

const RECIPES: Record<string, Recipe> = {
  en: {
    training: "english-conllu/en_ewt-ud-train.conllu",
    heldOut: { dev: "english-conllu/en_ewt-ud-dev.conllu", test: "english-conllu/en_ewt-ud-test.conllu" },
    options: () => ({
      lang: "en",
      vectors: openFiles(process.env.TAGLOOM_GLOVE ?? "glove.txt"),
      margin: 5,
      maxPasses: 8,
      runs: 3,
      minWeight: 0.1,
    }),
    // It must open and tag as fast as can be, so it has no base tagger and few weights.
    forUpos: { tagger: "hybrid:fast", margin: 6, maxPasses: 14, runs: 16, minCount: 2, minWeight: 0.2 },
    credit:
      "Trained on UD English-EWT, annotated by Silveira, Dozat, Manning, Schuster and others, with word classes from GloVe by Pennington, Socher and Manning. CC BY-SA 4.0.",
  },
  hi: {
    training: "hindi-pud/hi_pud-ud-test.conllu",
    wordList: "models/hi-closed-classes.tsv",
    // Where the copula is a main verb, the treebank's lemma has an infinitive ending that makes it no word.
    mend: (text) => text.replace(/\t(है|था)ना\tVERB\t/g, "\t$1\tVERB\t"),
    options: () => ({ lang: "hi" }),
    credit:
      "Trained on UD Hindi-PUD, annotated by Uszkoreit, Macketanz, Burchardt and others, and on a model-labelled list of closed-class words. CC BY-SA 3.0.",
  },
};

const FOLDS = 10;

const textOf = (path: string): string =>
  readFileSync(join(process.env.TAGLOOM_DATA ?? "", "corpora", path), "utf8");

function rowsOf({ wordList }: Recipe): string[] {
  return wordList ? readFileSync(wordList, "utf8").trim().split("\n") : [];
}

/** The treebank, and after it each row of the word list as a sentence. */
function readTraining(recipe: Recipe): Corpus {
  const parser = new CorpusParser({ column: "all" });
  const text = textOf(recipe.training);
  parser.add(recipe.mend?.(text) ?? text);
  parser.add(rowsOf(recipe).join("\n\n"));
  return parser.finish();
}

async function build(corpus: Corpus, recipe: Recipe): Promise<Tagger> {
  const entries = rowsOf(recipe)
    .slice(1)
    .map((row) => row.split("\t"));
  const lexicon = entries.map(([word, tag]): [string, string[]] => [word, [tag]]);
  const options = {
    ...recipe.options(),
    tokenizer: "rules",
    lexicon: recipe.wordList ? lexicon : undefined,
  } as const;
  const whole = await train(corpus, options);
  if (!recipe.forUpos) return whole;
  const upos = await train({ ...corpus, further: undefined }, { ...options, ...recipe.forUpos });
  return new Tagger({ ...upos.contents, further: whole.contents.further });
}

/** Only the treebank's sentences are held out. */
async function crossValidate(corpus: Corpus, recipe: Recipe): Promise<Record<string, number>> {
  const treebank = parseCorpus(textOf(recipe.training));
  const listed = [...Array(sentenceCount(corpus)).keys()].slice(sentenceCount(treebank));
  const folds = dealFolds(treebank, 1);
  const means: Record<string, number> = {};
  for (let fold = 0; fold < FOLDS; fold++) {
    const { training, test } = folds.split(fold, FOLDS);
    const tagger = await build(selectSentences(corpus, [...training, ...listed]), recipe);
    const { columns, tokens } = evaluate(tagger, selectSentences(corpus, test));
    for (const [name, accuracy] of Object.entries(columns))
      means[name] = (means[name] ?? 0) + (accuracy * tokens) / treebank.tokens.length;
  }
  return means;
}

function report(what: string, columns: Record<string, number>): void {
  const scores = Object.entries(columns).map(([name, accuracy]) => `${name} ${(100 * accuracy).toFixed(2)}%`);
  console.log(`  ${what}: ${scores.join(", ")}`);
}

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { check: { type: "boolean" } },
});
for (const name of positionals.length > 0 ? positionals : Object.keys(RECIPES)) {
  const recipe = RECIPES[name];
  const corpus = readTraining(recipe);
  const tagger = await build(corpus, recipe);
  const { further, ...contents } = tagger.contents;
  const files = {
    [name]: writeModel({ ...contents, credit: recipe.credit }),
    ...(further && { [`${name}_further`]: writeFurther(further) }),
  };
  for (const [file, bytes] of Object.entries(files)) {
    if (!values.check) writeFileSync(`models/${file}.tagloom`, bytes);
    console.log(`${file}: ${bytes.length.toLocaleString("en")} bytes`);
  }
  const { dev, test } = recipe.heldOut ?? {};
  for (const path of values.check ? [dev] : [dev, test])
    if (path) report(path, evaluate(tagger, parseCorpus(textOf(path), { column: "all" })).columns);
  if (!dev) report(`${FOLDS}-fold cross-validation`, await crossValidate(corpus, recipe));
}
