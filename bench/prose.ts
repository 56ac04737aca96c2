/**
 * Tagging a long English text that does not repeat.
 * Usage: npx tsx bench/prose.ts [threads] [probabilities] [wink] [release]
 */
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { loadLanguage, tokenize } from "tagloom";
import { asColumns, asTokens, corpusPath, countTokens, readProse, readSentences } from "./support/corpora.ts";
import { type Host, inNode, type Library } from "./support/hosts.ts";
import { CLI, medians, runParts, runProgram, scratch, tagloom, timeCommand } from "./support/measure.ts";
import { type Cell, fillPlace, printTable, rough, times } from "./support/tables.ts";

const DOCUMENT_LENGTH = 5000;
const ENGLISH = corpusPath("english/train.tsv");

const prose = readProse();
const tokenized = asTokens(prose);
const files = { text: scratch("prose.txt", prose), tokens: scratch("tokens.txt", tokenized) };
const startOf = (text: string, length: number): string => text.slice(0, text.indexOf("\n", length) + 1);

/** `en`, and the default tagger trained on English. */
function models(): [title: string, model: string][] {
  if (!existsSync(scratch("hybrid"))) runProgram(tagloom("train", ENGLISH, "-o", scratch("hybrid")));
  return [
    ["`en`", "en"],
    ["`hybrid`", scratch("hybrid")],
  ];
}

async function threads(): Promise<void> {
  const [[, en], [, hybrid]] = models();
  const jobs = [
    ["`en`", "Prose", files.text, "-m", en],
    ["`en`", "Tokenised", files.tokens, "--format", "tokens", "-m", en],
    ["`en`, with lemmas and features", "Prose", files.text, "--column", "all"],
    ["`hybrid`", "Prose", files.text, "-m", hybrid],
  ];
  const millions = countTokens(tokenized) / 1e6;
  const rows: Cell[][] = [];
  for (const [title, input, ...args] of jobs) {
    const rate = (count: string): number =>
      millions / timeCommand(tagloom("tag", ...args, "--threads", count));
    const { one, two } = await medians(() => ({ one: rate("1"), two: rate("2") }), 10);
    rows.push([title, input, one.toFixed(2), two.toFixed(2), `${(two / one).toFixed(2)}x`]);
  }
  fillPlace("threads", ["Model", "Input", "One thread, M tokens/s", "Two threads, M tokens/s", "Gain"], rows);
}

async function timeMethod(
  library: Library,
  host: Host,
  { model, method }: { model: string; method: "tag" | "marginals" | "nBest" },
): Promise<number> {
  const tagger = await library.load(model);
  const lines = (await host.text("library.txt")).trimEnd().split("\n");
  const sentences = lines.map((line) => line.split(" "));
  tagger.tag(["Opening"]);
  const start = performance.now();
  for (const words of sentences) method === "nBest" ? tagger.nBest(words, 3) : tagger[method](words);
  return (performance.now() - start) / 1000;
}

async function probabilities(): Promise<void> {
  const [short, long] = [2_500_000, 8_000_000].map((length) => startOf(tokenized, length));
  scratch("library.txt", short);
  const input = [scratch("command.txt", long), "--format", "tokens", "--to", "columns", "--threads", "1"];
  const rows: Cell[][] = [];
  for (const [title, model] of models()) {
    const call = (method: "tag" | "marginals" | "nBest"): number =>
      countTokens(short) / inNode(timeMethod, { model, method });
    const run = (...flags: string[]): number =>
      countTokens(long) / timeCommand(tagloom("tag", ...input, "-m", model, ...flags));
    const rates = {
      Library: await medians(() => ({
        plain: call("tag"),
        marginals: call("marginals"),
        best: call("nBest"),
      })),
      Command: await medians(() => ({
        plain: run(),
        marginals: run("--marginals"),
        best: run("--nbest", "3"),
      })),
    };
    for (const [way, { plain, marginals, best }] of Object.entries(rates))
      rows.push([title, way, (plain / 1e6).toFixed(2), times(plain / marginals), times(plain / best)]);
  }
  const columns = ["Tags alone, M tokens/s", "Time with marginals", "Time with the 3 best taggings"];
  fillPlace("probabilities", ["Model", "Run by", ...columns], rows);
}

/** Each imports a tool and defines `tag`, which gives the number of tokens that it tagged in a text. */
const TOOLS = {
  ours: `const tagger = await (await import("tagloom")).load("en");
    const tag = (text) => tagger.tagText(text).reduce((count, tokens) => count + tokens.length, 0);`,
  theirs: `const { default: winkNLP } = await import("wink-nlp");
    const nlp = winkNLP((await import("wink-eng-lite-web-model")).default, ["sbd", "pos"]);
    const tag = (text) => nlp.readDoc(text).tokens().out(nlp.its.pos).length;`,
};

function millisecondsOf(tool: string, file: string): number {
  const script = `const documents = JSON.parse((await import("node:fs")).readFileSync(${JSON.stringify(file)}));
    const start = performance.now();
    ${tool}
    for (const text of documents) if (tag(text) === 0) throw new Error("nothing was tagged");
    console.log(performance.now() - start);`;
  return Number(runProgram([process.execPath, "--input-type=module"], { input: script }).stdout);
}

async function wink(): Promise<void> {
  const english = await loadLanguage("en");
  const rows: Cell[][] = [];
  for (const count of [1000, 100_000, 1_000_000]) {
    const documents: string[] = [];
    for (let start = 0, left = count; left > 0; ) {
      const text = startOf(prose.slice(start), DOCUMENT_LENGTH);
      const tokens = tokenize(text, english).flat();
      documents.push(text.slice(0, tokens[left]?.start));
      left -= tokens.length;
      start += text.length;
    }
    const file = scratch("documents.json", JSON.stringify(documents));
    const { ours, theirs } = await medians(() => ({
      ours: millisecondsOf(TOOLS.ours, file),
      theirs: millisecondsOf(TOOLS.theirs, file),
    }));
    rows.push([count, rough(ours), rough(theirs), times(theirs / ours)]);
  }
  fillPlace("wink", ["Tokens", "tagloom, ms", "wink-nlp, ms", "Times as fast"], rows);
}

/** The same text in Cyrillic letters, which keeps its statistics and leaves no word in ASCII. */
function inCyrillic(text: string): string {
  return text.replace(/[A-Za-z]/g, (letter) => String.fromCharCode(letter.charCodeAt(0) + 0x410 - 0x41));
}

/** Whole commands beside the build in TAGLOOM_RELEASE. Each trains its own models, and JOBS picks jobs by name. */
async function release(): Promise<void> {
  if (!process.env.TAGLOOM_RELEASE) throw new Error("set TAGLOOM_RELEASE to a built checkout");
  const programs = [join(process.env.TAGLOOM_RELEASE, "dist/node/cli.js"), CLI];
  const cyrillic = scratch("cyrillic.tsv", readFileSync(ENGLISH, "utf8").replace(/^[^\t\n]+/gm, inCyrillic));
  const tag = (file: string, format = "tokens"): string[] => [
    "tag",
    file,
    "--format",
    format,
    "--threads",
    "1",
  ];
  const train = (...args: string[]): string[] => ["train", ...args, "-o", scratch("timed")];
  const chunks = (file: string): string => corpusPath("conll2000-chunk", file);
  const jobs: Record<string, [timed: string[], training?: string[]]> = {
    "`en`, tokenised": [tag(files.tokens)],
    "`en`, prose": [tag(files.text, "text")],
    "`hybrid`, tokenised": [tag(files.tokens), [ENGLISH]],
    "`hybrid`, Cyrillic prose": [tag(scratch("cyrillic.txt", inCyrillic(prose)), "text"), [cyrillic]],
    "`svm` with 44 tags, 2 MB tokenised": [
      tag(scratch("start.txt", startOf(tokenized, 2_000_000))),
      [scratch("news.tsv", asColumns(await readSentences("conll2000-pos/train.txt"))), "--tagger", "svm"],
    ],
    "Training `hybrid` on hindi": [train(corpusPath("hindi/train.tsv"))],
    "Training `crf` on chunks": [train(chunks("train.txt"), "--template", chunks("template"), "--c2", "0.5")],
  };
  const rows: Cell[][] = [];
  for (const [name, [timed, training]] of Object.entries(jobs)) {
    if (!new RegExp(process.env.JOBS ?? "").test(name)) continue;
    const [earlier, current] = programs.map((program, side) => {
      if (!training) return [process.execPath, program, ...timed];
      runProgram([process.execPath, program, "train", ...training, "-o", scratch(`model-${side}`)]);
      return [process.execPath, program, ...timed, "-m", scratch(`model-${side}`)];
    });
    const { before, now } = await medians(() => ({
      before: timeCommand(earlier),
      now: timeCommand(current),
    }));
    rows.push([name, rough(before), rough(now), `${(before / now).toFixed(2)}x`]);
  }
  printTable(["Job", "Earlier release, s", "Now, s", "Times as fast"], rows);
}

await runParts({ threads, probabilities, wink, release });
