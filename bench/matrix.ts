/**
 * Every tagger's training, tagging, loading and saving, in the library, on the command line and in Chromium, on a
 * sentence, a small corpus and a large one; then everything else that takes time.
 *
 *   npx tsx bench/matrix.ts [small] [large] [rest] [rivals]
 *
 * No default was chosen on either corpus. `rivals` adds NLTK, CRFsuite and LIBSVM, which take some minutes.
 */
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as inNode from "tagloom";
import { launchChromium, openLibraryPage, runInPage } from "../test/support/browser.ts";
import { corpusPath, markdownTable, median, runRival, runTagloom, scratchFolder } from "./support/measure.ts";

const PARTS = process.argv.length > 2 ? process.argv.slice(2) : ["small", "large", "rest"];
const TAGGERS = process.env.TAGGERS?.split(",") ?? [
  "baseline",
  "ngram",
  "hmm",
  "brill",
  "rules",
  "crf",
  "hybrid",
  "svm",
  "vote",
];

interface Task {
  folder: string;
  train: string;
  test: string;
}

/** Writes a corpus's words and tags as train.tsv, dev.tsv and test.tsv, in shares of 8, 1 and 1. */
function taskOf(...paths: string[]): Task {
  const corpus = inNode.parseCorpus(
    paths.map((path) => `${readFileSync(corpusPath(path), "utf8").trim()}\n\n`).join(""),
  );
  const words = { ...corpus, types: { columns: corpus.types.columns.slice(0, 1) } };
  const sentences = inNode.formatCorpus(words, "columns").split(/(?<=\n\n)/);
  const [train, dev, test] = [
    [0, 0.8],
    [0.8, 0.9],
    [0.9, 1],
  ].map(([from, to]) => sentences.slice(from * sentences.length, to * sentences.length).join(""));
  const folder = join(scratchFolder(), "task");
  mkdirSync(folder);
  for (const [name, text] of Object.entries({ train, dev, test }))
    writeFileSync(join(folder, `${name}.tsv`), text);
  return { folder, train, test };
}

/** Runs on either host, so it uses nothing from around it. Times are in milliseconds, and rates in tokens a second. */
async function timeLibrary(tagloom: typeof inNode, { train, test, tagger }: Task & { tagger: string }) {
  const [corpus, unseen] = [train, test].map((text) => tagloom.parseCorpus(text, { format: "columns" }));
  const marks = [performance.now()];
  const trained = await tagloom.train(corpus, { tagger });
  marks.push(performance.now());
  const bytes = trained.save();
  marks.push(performance.now());
  const loaded = await tagloom.load(bytes);
  loaded.tag(unseen.types.columns[0].slice(0, 20));
  marks.push(performance.now());
  const speed = tagloom.measureSpeed(loaded, unseen, 0.45);
  const [training, saving, loading] = marks.slice(1).map((mark, index) => mark - marks[index]);
  return { training, saving, loading, ...speed, accuracy: tagloom.evaluate(loaded, unseen).accuracy };
}

const whole = (value: number): string => Math.round(value).toLocaleString("en");
const thousands = (rate: number): string => whole(rate / 1000);

function rivalsOf({ folder, test }: Task, isSmall: boolean): Record<string, string> {
  const tokens = test.match(/^.+$/gm)?.length ?? 0;
  const cell = (name: string, seconds: number, rate: number): string =>
    `${name} ${whole(1000 * seconds)} ms, ${rate < 1e4 ? (rate / 1000).toFixed(1) : thousands(rate)}`;
  const nltk = (name: string): string => {
    const { training, laterPass } = runRival<Record<string, number>>("nltk_taggers.py", name, folder);
    return cell("NLTK", training, tokens / laterPass);
  };
  const { seconds, rate } = runRival<Record<string, number>>(
    "crfsuite_words.py",
    folder,
    join(folder, "rival"),
  );
  const svm = isSmall ? runRival<Record<string, number>>("libsvm.py", folder, "1000000") : undefined;
  const crfsuite = cell("CRFsuite", seconds, rate);
  return {
    hmm: nltk("tnt"),
    brill: nltk("brill"),
    crf: crfsuite,
    hybrid: crfsuite,
    svm: svm ? cell("LIBSVM", svm.training, tokens / svm.tagging) : "",
  };
}

async function timeTaggers(task: Task, isSmall: boolean): Promise<string> {
  const [model, train, test] = ["model", "train.tsv", "test.tsv"].map((name) => join(task.folder, name));
  const sentence = task.test.slice(0, task.test.indexOf("\n\n"));
  const rivals = PARTS.includes("rivals") ? rivalsOf(task, isSmall) : {};
  const browser = await launchChromium();
  const page = await openLibraryPage(browser, { isolated: true });
  const rows: string[][] = [];
  for (const tagger of TAGGERS) {
    const node = await timeLibrary(inNode, { ...task, tagger });
    const chromium = await runInPage(page, timeLibrary, { ...task, tagger });
    const command = (args: string[], runs: number, input = ""): string =>
      whole(
        1000 * median(Array.from({ length: runs }, () => runTagloom(args, { input, discard: true }).seconds)),
      );
    const both = (key: keyof typeof node, show = whole): string =>
      `${show(node[key])} / ${show(chromium[key])}`;
    rows.push([
      tagger,
      (100 * node.accuracy).toFixed(2),
      `${both("training")} / ${command(["train", train, "--tagger", tagger, "-o", model], 1)}`,
      both("saving"),
      `${both("loading")} / ${command(["tag", "-m", model, "--format", "columns"], 3, sentence)}`,
      `${both("first", thousands)}`,
      command(["tag", test, "-m", model], 3),
      both("tagAll", thousands),
      both("tag", thousands),
      rivals[tagger] ?? "",
    ]);
  }
  await browser.close();
  const columns = [
    "Accuracy",
    "Train, ms",
    "Save, ms",
    "Load and tag a sentence, ms",
    "First pass",
    "`tag` command, ms",
    "`tagAll`",
    "`tag`",
    "Rival: train, tag",
  ];
  return markdownTable(["Tagger", ...columns], rows);
}

async function timeTheRest({ folder, train, test }: Task): Promise<string> {
  const [corpus, unseen] = [train, test].map((text) => inNode.parseCorpus(text));
  const sentences = test
    .trim()
    .split("\n\n")
    .map((block) => block.split("\n").map((line) => line.split("\t")[0]));
  const [hybrid, hmm] = [await inNode.train(corpus), await inNode.train(corpus, { tagger: "hmm" })];
  const rows: string[][] = [];
  async function time(name: string, tokens: number, work: () => unknown, runs = 3): Promise<void> {
    const durations: number[] = [];
    for (let run = 0; run < runs; run++) {
      const start = performance.now();
      await work();
      durations.push(performance.now() - start);
    }
    rows.push([name, whole(median(durations)), thousands((1000 * tokens) / median(durations))]);
  }
  const [many, few] = [corpus.tokens.length, unseen.tokens.length];
  for (const format of ["columns", "conllu", "inline", "tokens", "ssf", "csv", "jsonl", "text"] as const) {
    const bytes = Buffer.from(inNode.formatCorpus(corpus, format));
    await time(`Read \`${format}\``, many, () => inNode.parseCorpus(bytes, { format }));
  }
  const prose = inNode.formatCorpus(corpus, "text");
  await time("`tokenize`", many, () => inNode.tokenize(prose));
  await time("Write `conllu`", many, () => inNode.formatCorpus(corpus, "conllu"));
  for (const tagger of [hybrid, hmm]) {
    await time(`\`marginals\`, ${tagger.kind}`, few, () => sentences.map((words) => tagger.marginals(words)));
    await time(`\`nBest\` of 10, ${tagger.kind}`, few, () =>
      sentences.map((words) => tagger.nBest(words, 10)),
    );
  }
  await time("`evaluate`", many, () => inNode.evaluate(hybrid, corpus));
  await time("`statistics`", many, () => inNode.statistics(corpus));
  const [model, file] = [join(folder, "model"), join(folder, "train.tsv")];
  writeFileSync(model, hybrid.save());
  const commands = [
    ["eval", "-m", model],
    ["stats"],
    ["convert", "--to", "conllu"],
    ["tag", "-m", model, "--marginals"],
    ["tag", "-m", model, "--nbest", "3"],
  ];
  for (const [name, ...flags] of commands) {
    const title = [name, ...flags].join(" ").replace(` -m ${model}`, "");
    await time(`\`tagloom ${title}\``, many, () => runTagloom([name, file, ...flags], { discard: true }));
  }
  await time(
    "`tagloom compare`, 5 folds of baseline and hmm",
    many,
    () => runTagloom(["compare", file, "--taggers", "baseline,hmm", "--folds", "5"]),
    1,
  );
  return markdownTable(["Job", "ms", "Thousand tokens/s"], rows);
}

const large = (): Task => taskOf("conll2000-pos/train.txt", "conll2000-pos/test.txt");
if (PARTS.includes("small"))
  console.log(`${await timeTaggers(taskOf("hindi-pud/hi_pud-ud-test.conllu"), true)}\n`);
if (PARTS.includes("large")) console.log(`${await timeTaggers(large(), false)}\n`);
if (PARTS.includes("rest")) console.log(await timeTheRest(large()));
