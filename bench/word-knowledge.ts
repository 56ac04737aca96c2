/**
 * What raw text and word lists give the default tagger, and what they cost. Each part fills a table in the docs.
 * Usage: npx tsx bench/word-knowledge.ts [gains] [fifty] [cases] [cost]
 */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { type Corpus, evaluate, type Tagger, type TrainOptions, train } from "tagloom";
import { openFiles, readCorpus } from "tagloom/node";
import { selectSentences } from "../src/corpus/corpus.ts";
import { Random } from "../src/random.ts";
import {
  CLI,
  corpusPath,
  fillPlace,
  markdownTable,
  median,
  runProgram,
  runTagloom,
  scratchFolder,
} from "./support/measure.ts";

const LANGUAGES = ["english", "hindi"];
const PROSE = corpusPath("english-raw/prose.txt.gz");

const scoreOf = (tagger: Tagger, test: Corpus): string =>
  (100 * evaluate(tagger, test, { maxErrors: 0 }).accuracy).toFixed(2);
const linesOf = (language: string, file: string): string[] =>
  readFileSync(corpusPath(`${language}-10k`, file), "utf8")
    .trimEnd()
    .split("\n");
const bytesOf = (lines: string[]): Uint8Array => new TextEncoder().encode(lines.join("\n"));

/** The raw text's first sentences, up to so many tokens. */
function rawText(language: string, tokens = Infinity): Uint8Array {
  let count = 0;
  return bytesOf(
    linesOf(language, "raw.txt").filter((line) => {
      count += line.split(" ").length;
      return count <= tokens;
    }),
  );
}

/** The word list, with this share of its words given another entry's different categories. */
function wordList(language: string, wrongShare = 0): Uint8Array {
  const random = new Random(1);
  const rows = linesOf(language, "words.tsv").map((line) => line.split("\t"));
  const otherThan = (own: string): string => {
    const [, drawn] = rows[Math.floor(random.next() * rows.length)];
    return drawn === own ? otherThan(own) : drawn;
  };
  return bytesOf(rows.map(([word, own]) => `${word}\t${random.next() < wrongShare ? otherThan(own) : own}`));
}

type Settings = Record<string, (language: string) => TrainOptions>;

/** A row for each setting, and a column for each language, trained on its first sentences. */
async function accuracyTable(settings: Settings, sentences?: number): Promise<string> {
  const rows = Object.keys(settings).map((name) => [name]);
  for (const language of LANGUAGES) {
    const whole = await readCorpus(corpusPath(`${language}-10k/train.tsv`));
    const corpus = sentences ? selectSentences(whole, [...Array(sentences).keys()]) : whole;
    const test = await readCorpus(corpusPath(language, "test.tsv"));
    for (const row of rows) row.push(scoreOf(await train(corpus, settings[row[0]](language)), test));
  }
  return markdownTable(["Besides the tagged text", "English", "Hindi"], rows);
}

async function gains(): Promise<void> {
  const table = await accuracyTable({
    Nothing: () => ({}),
    "Raw text: about 200,000 tokens of English, or 270,000 of Hindi": (own) => ({ raw: rawText(own) }),
    "A word list": (own) => ({ dictionary: wordList(own) }),
    Both: (own) => ({ raw: rawText(own), dictionary: wordList(own) }),
    "Raw text of 1,000 tokens": (own) => ({ raw: rawText(own, 1000) }),
    "Raw text of 10,000 tokens": (own) => ({ raw: rawText(own, 10_000) }),
    "Raw text in the other language": (own) => ({ raw: rawText(own === "hindi" ? "english" : "hindi") }),
    "A word list with a fifth of its entries wrong": (own) => ({ dictionary: wordList(own, 0.2) }),
  });
  fillPlace("word-knowledge.md", "gains", table);
}

async function fifty(): Promise<void> {
  const settings: Settings = {
    Nothing: () => ({}),
    "10,000 tokens of raw text": (own) => ({ raw: rawText(own, 10_000) }),
    "50,000": (own) => ({ raw: rawText(own, 50_000) }),
    "190,000": (own) => ({ raw: rawText(own, 190_000) }),
    "A word list": (own) => ({ dictionary: wordList(own) }),
    "The list and 190,000 tokens": (own) => ({ dictionary: wordList(own), raw: rawText(own, 190_000) }),
  };
  fillPlace("new-language.md", "fifty", await accuracyTable(settings, 50));
}

async function cases(): Promise<void> {
  const [corpus, test] = await Promise.all(
    ["train", "test"].map((part) => readCorpus(corpusPath(`english/${part}.tsv`))),
  );
  const styles: Record<string, (word: string) => string> = {
    "As written": String,
    "Lower case": (word) => word.toLowerCase(),
    "Title case": (word) => word[0].toUpperCase() + word.slice(1),
    Capitals: (word) => word.toUpperCase(),
  };
  const rows: string[][] = [];
  for (const raw of [undefined, openFiles(PROSE)]) {
    const tagger = await train(corpus, { raw });
    const scores = Object.values(styles).map((style) =>
      scoreOf(tagger, { ...test, types: { columns: [test.types.columns[0].map(style)] } }),
    );
    rows.push([raw ? "With 7 million tokens of raw text" : "Alone", ...scores]);
  }
  fillPlace(
    "word-knowledge.md",
    "cases",
    markdownTable(["205,000 tagged tokens of English", ...Object.keys(styles)], rows),
  );
}

/** In each later copy a tenth of the long words are new, as a longer text has more words. */
function tenTimes(folder: string): string {
  const text = gunzipSync(readFileSync(PROSE)).toString();
  const file = join(folder, "ten.txt");
  for (let copy = 0; copy < 10; copy++) {
    let count = 0;
    const varied =
      copy === 0
        ? text
        : text.replace(/\b\p{L}{7}/gu, (start) => (count++ % 10 ? start : "abcdefghij"[copy] + start));
    writeFileSync(file, varied, { flag: "a" });
  }
  return file;
}

function cost(): void {
  const folder = scratchFolder();
  const probe = join(folder, "probe.mjs");
  writeFileSync(
    probe,
    `import { isMainThread } from "node:worker_threads";
    if (isMainThread) process.on("exit", () => console.log(process.resourceUsage().maxRSS));`,
  );
  const sources = {
    None: [],
    "7 million tokens": ["--raw", PROSE],
    "70 million tokens": ["--raw", tenTimes(folder)],
  };
  const rows = Object.entries(sources).map(([name, flags]) => {
    const model = join(folder, "model");
    const command = [CLI, "train", corpusPath("english/train.tsv"), ...flags, "-o", model];
    const { seconds, stdout } = runProgram(process.execPath, ["--import", probe, ...command]);
    const tag = (): number =>
      runTagloom(["tag", PROSE, "-m", model, "--threads", "1"], { discard: true }).seconds;
    const megabytes = Number(stdout.trimEnd().split("\n").at(-1)) / 1024;
    const kilobytes = readFileSync(model).length / 1024;
    return [
      name,
      seconds.toFixed(1),
      megabytes.toFixed(0),
      kilobytes.toFixed(0),
      median([tag(), tag(), tag()]).toFixed(2),
    ];
  });
  const columns = ["Raw text", "Training, s", "Peak memory, MB", "Model, KB", "Tagging 7 million tokens, s"];
  fillPlace("word-knowledge.md", "cost", markdownTable(columns, rows));
}

const PARTS: Record<string, () => unknown> = { gains, fifty, cases, cost };
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) await PARTS[name]();
