/**
 * What raw text and word lists give the default tagger.
 * Usage: npx tsx bench/word-knowledge.ts [gains] [fifty] [cases]
 */
import { readFileSync } from "node:fs";
import { type Corpus, evaluate, type Tagger, type TrainOptions, train } from "tagloom";
import { openFiles } from "tagloom/node";
import { selectSentences } from "../src/corpus/corpus.ts";
import { Random } from "../src/random.ts";
import { corpusPath, readSplit } from "./support/corpora.ts";
import { runParts } from "./support/measure.ts";
import { fillPlace, percent } from "./support/tables.ts";

const LANGUAGES = ["english", "hindi"];
const PROSE = corpusPath("english-raw/prose.txt.gz");

const scoreOf = (tagger: Tagger, test: Corpus): string =>
  percent(evaluate(tagger, test, { maxErrors: 0 }).accuracy);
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
async function fillTable(place: string, settings: Settings, sentences?: number): Promise<void> {
  const rows = Object.keys(settings).map((name) => [name]);
  for (const language of LANGUAGES) {
    const whole = await readSplit(`${language}-10k`, "train");
    const corpus = sentences ? selectSentences(whole, [...Array(sentences).keys()]) : whole;
    const test = await readSplit(language, "test");
    for (const row of rows) row.push(scoreOf(await train(corpus, settings[row[0]](language)), test));
  }
  fillPlace(place, ["Besides the tagged text", "English", "Hindi"], rows);
}

async function gains(): Promise<void> {
  await fillTable("gains", {
    Nothing: () => ({}),
    "Raw text: about 200,000 tokens of English, or 270,000 of Hindi": (own) => ({ raw: rawText(own) }),
    "A word list": (own) => ({ dictionary: wordList(own) }),
    Both: (own) => ({ raw: rawText(own), dictionary: wordList(own) }),
    "Raw text of 1,000 tokens": (own) => ({ raw: rawText(own, 1000) }),
    "Raw text of 10,000 tokens": (own) => ({ raw: rawText(own, 10_000) }),
    "Raw text in the other language": (own) => ({ raw: rawText(own === "hindi" ? "english" : "hindi") }),
    "A word list with a fifth of its entries wrong": (own) => ({ dictionary: wordList(own, 0.2) }),
  });
}

async function fifty(): Promise<void> {
  const settings: Settings = {
    Nothing: () => ({}),
    "10,000 tokens of raw text": (own) => ({ raw: rawText(own, 10_000) }),
    "50,000 tokens of raw text": (own) => ({ raw: rawText(own, 50_000) }),
    "190,000 tokens of raw text": (own) => ({ raw: rawText(own, 190_000) }),
    "A word list": (own) => ({ dictionary: wordList(own) }),
    "The list and 190,000 tokens": (own) => ({ dictionary: wordList(own), raw: rawText(own, 190_000) }),
  };
  await fillTable("fifty", settings, 50);
}

async function cases(): Promise<void> {
  const [corpus, test] = await Promise.all(["train", "test"].map((part) => readSplit("english", part)));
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
  fillPlace("cases", ["205,000 tagged tokens of English", ...Object.keys(styles)], rows);
}

await runParts({ gains, fifty, cases });
