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
import { WORD_TEMPLATES } from "../src/features/default-templates.ts";
import { type Corpus, evaluate, load, type TrainOptions, train } from "../src/index.ts";
import { readCorpus } from "../src/node/index.ts";
import { writeModel } from "../src/taggers/stored.ts";

interface Recipe {
  training: string;
  /** Without test files, accuracy is measured by cross-validation. */
  tests?: string[];
  options: TrainOptions;
  credit: string;
}

/** Templates that span positions are looked up at every token, so there are as few as the accuracy allows. */
const ENGLISH_TEMPLATES = `${WORD_TEMPLATES}
Ushape-1:%shape[-1,0]
Ushape+1:%shape[1,0]
Uending2+2:%lower.suffix[2,0,2]
Ushapes:%shape[-1,0] %shape[0,0] %shape[1,0]
Uword-1:%x[-1,0]
UshapeSuffix1+1:%shape[1,0] %lower.suffix[1,0,1]
Uprefix2+1:%lower.prefix[1,0,2]
Uending2-2:%lower.suffix[-2,0,2]
`;

const RECIPES: Record<string, Recipe> = {
  en: {
    training: "english-conllu/en_ewt-ud-train.conllu",
    tests: ["english-conllu/en_ewt-ud-dev.conllu", "english-conllu/en_ewt-ud-test.conllu"],
    // It must open and tag as fast as can be, so it is a plain CRF with few weights.
    options: {
      lang: "en",
      template: ENGLISH_TEMPLATES,
      algorithm: "margin",
      margin: 5,
      dropout: 0.28,
      maxPasses: 14,
      runs: 16,
      minWeight: 0.25,
    },
    credit:
      "Trained on UD English-EWT, annotated by Silveira, Dozat, Manning, Schuster and others. CC BY-SA 4.0.",
  },
  hi: {
    training: "hindi-pud/hi_pud-ud-test.conllu",
    options: { lang: "hi" },
    credit: "Trained on UD Hindi-PUD, annotated by Uszkoreit, Macketanz, Burchardt and others. CC BY-SA 3.0.",
  },
};

const FOLDS = 10;

const read = (path: string): Promise<Corpus> =>
  readCorpus(join(process.env.TAGLOOM_DATA ?? "", "corpora", path));

async function build(corpus: Corpus, recipe: Recipe): Promise<Uint8Array> {
  return writeModel({ ...(await train(corpus, recipe.options)).contents, credit: recipe.credit });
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
