/**
 * Every tagger in Node, in Chromium and on the command line, beside another tool's tagger of its kind.
 * Usage: npx tsx bench/matrix/taggers.ts [CORPUS [TAGGER...]]
 *
 * CORPUS is `small`, `large` or a folder of the corpora. With it the tables are only printed.
 */
import { evaluate, load } from "tagloom";
import { launchChromium } from "../../test/support/browser.ts";
import { asColumns, readSentences, type TaggedSentence } from "../support/corpora.ts";
import { type Host, inChromium, inNode, type Library } from "../support/hosts.ts";
import { medians, runRival, scratch, tagloom, timeCommand } from "../support/measure.ts";
import { type Cell, fillPlace, percent, printTable, rough, times } from "../support/tables.ts";

interface Rival {
  /** As bench/rivals/taggers.py knows it. */
  name: string;
  title: string;
  /** It would take many minutes on more training tokens. */
  mostTokens?: number;
}

const TNT = { name: "tnt", title: "NLTK TnT" };
const CRFSUITE = { name: "crfsuite", title: "CRFsuite" };
const SPACY = { name: "spacy", title: "spaCy" };
const RIVALS: Record<string, Rival | undefined> = {
  baseline: { name: "unigram", title: "NLTK unigram" },
  ngram: { name: "bigram", title: "NLTK bigram" },
  hmm: TNT,
  tree: TNT,
  brill: { name: "brill", title: "NLTK Brill" },
  rules: undefined,
  memory: { name: "tree", title: "scikit-learn tree", mostTokens: 50_000 },
  maxent: { name: "logistic", title: "scikit-learn logistic", mostTokens: 50_000 },
  svm: { name: "libsvm", title: "LIBSVM", mostTokens: 50_000 },
  crf: CRFSUITE,
  hybrid: CRFSUITE,
  vote: CRFSUITE,
  lstm: SPACY,
};
const MEASURES = {
  training: "Training",
  loading: "Loading",
  first: "First pass",
  later: "Later passes",
  single: "By sentence",
};
const LONG_SECONDS = 2;

type Measure = keyof typeof MEASURES;
/** Passes are in tokens a second. Training and loading are in seconds, and each includes importing the tool. */
type Figures = Partial<Record<Measure | "importing" | "accuracy", number>>;
type Result = Record<"node" | "chromium" | "command" | "rival", Figures> & { tagger: string };

async function timeTraining(library: Library, host: Host, options: object): Promise<Figures> {
  const sentences = JSON.parse(await host.text("train.json"));
  const start = performance.now();
  await library.train(sentences, options);
  return { training: host.importing + (performance.now() - start) / 1000 };
}

async function timeTagging(library: Library, host: Host): Promise<Figures> {
  const model = await host.bytes("model");
  const sentences: TaggedSentence[] = JSON.parse(await host.text("test.json"));
  const texts = sentences.map((rows) => rows.map(([word]) => word));
  const tokens = texts.flat().length;
  /** The median of as many passes as fill the time, and of one at least. */
  function rateOf(work: () => unknown, milliseconds: number): number {
    const rates: number[] = [];
    const end = performance.now() + milliseconds;
    do {
      const start = performance.now();
      work();
      rates.push((1000 * tokens) / (performance.now() - start));
    } while (performance.now() < end);
    return rates.sort((first, second) => first - second)[rates.length >> 1];
  }
  const start = performance.now();
  const tagger = await library.load(model);
  tagger.tag(texts[0]);
  return {
    importing: host.importing,
    loading: host.importing + (performance.now() - start) / 1000,
    first: rateOf(() => tagger.tagAll(texts), 0),
    later: rateOf(() => tagger.tagAll(texts), 150),
    single: rateOf(() => texts.map((words) => tagger.tag(words)), 150),
  };
}

async function measureRival(rival: Rival): Promise<Figures> {
  const run = (command: string, file: string, python?: string): Promise<Figures> =>
    medians(
      () => runRival("taggers.py", [command, rival.name, scratch(file), scratch("rival")], python),
      2 * LONG_SECONDS,
    );
  // spaCy's model comes trained, on other text.
  if (rival === SPACY)
    return { ...(await run("tag", "test.json", process.env.TAGLOOM_SPACY_PYTHON)), accuracy: undefined };
  return { ...(await run("train", "train.json")), ...(await run("tag", "test.json")) };
}

async function sentencesOf(corpus: string): Promise<TaggedSentence[][]> {
  if (corpus === "small") {
    const sentences = await readSentences("hindi-pud/hi_pud-ud-test.conllu");
    return [sentences.slice(0, 800), sentences.slice(800)];
  }
  const pathOf = (split: string): string =>
    corpus === "large" ? `conll2000-pos/${split}.txt` : `${corpus}/${split}.tsv`;
  return [await readSentences(pathOf("train")), await readSentences(pathOf("test"))];
}

async function measure(corpus: string, taggers: string[]): Promise<Result[]> {
  const [training, test] = await sentencesOf(corpus);
  const [trainFile, testFile, sentenceFile] = Object.entries({
    train: training,
    test,
    sentence: test.slice(0, 1),
  }).map(([name, sentences]) => {
    scratch(`${name}.json`, JSON.stringify(sentences));
    return scratch(`${name}.tsv`, asColumns(sentences));
  });
  const model = scratch("model");
  const tagFile = (file: string): number =>
    timeCommand(tagloom("tag", file, "-m", model, "--format", "columns", "--threads", "1"));
  const rivals = new Map<Rival | undefined, Figures>();
  const results: Result[] = [];
  for (const tagger of taggers) {
    console.error(`${corpus}: ${tagger}`);
    const trainByCommand = (): Figures => ({
      training: timeCommand(tagloom("train", trainFile, "--tagger", tagger, "-o", model)),
    });
    const command = {
      ...(await medians(trainByCommand, LONG_SECONDS)),
      ...(await medians(() => ({
        loading: tagFile(sentenceFile),
        first: test.flat().length / tagFile(testFile),
      }))),
    };
    const chromium = {
      ...(await medians(() => inChromium(browser, timeTraining, { tagger }), LONG_SECONDS)),
      ...(await medians(() => inChromium(browser, timeTagging))),
    };
    const node = {
      ...(await medians(() => inNode(timeTraining, { tagger, threads: 1 }), LONG_SECONDS)),
      ...(await medians(() => inNode(timeTagging))),
      accuracy: evaluate(await load(model), test).accuracy,
    };
    const rival = RIVALS[tagger];
    if (rival && !rivals.has(rival) && training.flat().length <= (rival.mostTokens ?? Infinity))
      rivals.set(rival, await measureRival(rival));
    results.push({ tagger, node, chromium, command, rival: rivals.get(rival) ?? {} });
  }
  return results;
}

/** How many times as fast as its rival a tagger is in Node, where both were measured. */
function ratioOf({ node, rival }: Result, measure: Measure): number | undefined {
  const [ours, theirs] = [node[measure], rival[measure]];
  if (!ours || !theirs) return undefined;
  return measure === "training" || measure === "loading" ? theirs / ours : ours / theirs;
}

function cellsOf(figures: Figures): string[] {
  const { importing, training, loading, first, later, single } = figures;
  const rates = [first, later, single].map((rate) => rate && rate / 1000);
  return [importing && 1000 * importing, training, loading && 1000 * loading, ...rates].map(rough);
}

const [corpus, ...named] = process.argv.slice(2);
const measures = Object.keys(MEASURES) as Measure[];
const show = (place: string, columns: string[], rows: Cell[][]): void =>
  corpus ? printTable(columns, rows) : fillPlace(place, columns, rows);
const browser = await launchChromium();
const losses: Cell[][] = [];
for (const name of corpus ? [corpus] : ["small", "large"]) {
  const results = await measure(name, named.length > 0 ? named : Object.keys(RIVALS));
  const units = ["s", "ms", "k/s", "k/s", "k/s"];
  show(
    `matrix-${name}`,
    [
      "Tagger",
      "Run by",
      "Accuracy, %",
      "Import, ms",
      ...measures.map((each, at) => `${MEASURES[each]}, ${units[at]}`),
    ],
    results.flatMap(({ tagger, node, chromium, command, rival }) => [
      [`\`${tagger}\``, "Node", percent(node.accuracy), ...cellsOf(node)],
      ["", "Chromium", "", ...cellsOf(chromium)],
      ["", "Command", "", ...cellsOf(command)],
      ...(rival.first ? [["", RIVALS[tagger]?.title, percent(rival.accuracy), ...cellsOf(rival)]] : []),
    ]),
  );
  const rows: Cell[][] = [];
  for (const result of results.filter(({ rival }) => rival.first)) {
    const pair = [`\`${result.tagger}\``, RIVALS[result.tagger]?.title];
    const ratios = measures.map((each) => ratioOf(result, each));
    rows.push([...pair, ...ratios.map((ratio) => ratio && times(ratio))]);
    for (const [at, ratio] of ratios.entries())
      if (ratio && ratio < 1) losses.push([...pair, name, MEASURES[measures[at]], times(ratio)]);
  }
  show(`ratios-${name}`, ["Tagger", "Rival", ...Object.values(MEASURES)], rows);
}
await browser.close();
losses.sort((first, second) => Number.parseFloat(String(first[4])) - Number.parseFloat(String(second[4])));
printTable(["Slower than its rival", "Rival", "Corpus", "Measure", "Times as fast"], losses);
