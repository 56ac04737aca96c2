/**
 * Trains the embedded models from the treebanks in $TAGLOOM_DATA/corpora and writes them to models/.
 *
 *   npx tsx scripts/train-models.ts [en] [hi] [--check]
 *
 * With --check nothing is written; the accuracy is printed either way. Build before, and again after.
 */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { selectSentences } from "../src/corpus/corpus.ts";
import { dealFolds } from "../src/evaluation/splits.ts";
import { type Corpus, evaluate, load, type TrainOptions, train } from "../src/index.ts";
import { writeModelFile } from "../src/model/file.ts";
import { readCorpus } from "../src/node/index.ts";
import type { HybridModel } from "../src/taggers/hybrid/model.ts";

interface Recipe {
  training: string;
  /** Without test files, accuracy is measured by cross-validation. */
  tests?: string[];
  options: TrainOptions;
  credit: string;
}

const RECIPES: Record<string, Recipe> = {
  en: {
    training: "english-conllu/en_ewt-ud-train.conllu",
    tests: ["english-conllu/en_ewt-ud-dev.conllu", "english-conllu/en_ewt-ud-test.conllu"],
    options: { lang: "en", tagger: "crf", c1: 0.05, c2: 0.05, tolerance: 0.01 },
    credit:
      "Trained on UD English-EWT, annotated by Silveira, Dozat, Manning, Schuster and others. CC BY-SA 4.0.",
  },
  hi: {
    training: "hindi-pud/hi_pud-ud-test.conllu",
    options: { lang: "hi", c1: 0.02 },
    credit: "Trained on UD Hindi-PUD, annotated by Uszkoreit, Macketanz, Burchardt and others. CC BY-SA 3.0.",
  },
};

const FOLDS = 10;
/** Weights are rounded to multiples of this, which leaves their low bytes zero. */
const WEIGHT_STEP = 1 / 32;

const read = (path: string): Promise<Corpus> =>
  readCorpus(join(process.env.TAGLOOM_DATA ?? "", "corpora", path));

async function build(corpus: Corpus, { options, credit }: Recipe): Promise<Uint8Array> {
  const { contents } = await train(corpus, options);
  const { weights } = contents.model as HybridModel;
  weights.values = weights.values.map((weight) => Math.round(weight / WEIGHT_STEP) * WEIGHT_STEP);
  return writeModelFile({ ...contents, credit });
}

async function crossValidate(corpus: Corpus, recipe: Recipe): Promise<number> {
  const folds = dealFolds(corpus, 1);
  let correct = 0;
  for (let fold = 0; fold < FOLDS; fold++) {
    const { training, test } = folds.split(fold, FOLDS);
    const tagger = await load(await build(selectSentences(corpus, training), recipe));
    const { accuracy, tokens } = evaluate(tagger, selectSentences(corpus, test));
    correct += accuracy * tokens;
  }
  return correct / corpus.tokens.length;
}

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { check: { type: "boolean" } },
});
for (const name of positionals.length > 0 ? positionals : Object.keys(RECIPES)) {
  const recipe = RECIPES[name];
  const corpus = await read(recipe.training);
  const bytes = await build(corpus, recipe);
  if (!values.check) writeFileSync(`models/${name}.tagloom`, bytes);
  console.log(`${name}: ${bytes.length.toLocaleString("en")} bytes`);
  const report = (what: string, accuracy: number): void =>
    console.log(`  ${what}: ${(100 * accuracy).toFixed(2)}%`);
  for (const path of recipe.tests ?? []) report(path, evaluate(await load(bytes), await read(path)).accuracy);
  if (!recipe.tests) report(`${FOLDS}-fold cross-validation`, await crossValidate(corpus, recipe));
}
