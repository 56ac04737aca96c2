/**
 * Time and memory as the input grows.
 * Usage: npx tsx bench/scale.ts [documents] [folders] [pipe] [training] [models]
 */

import { appendFileSync, mkdirSync, rmSync } from "node:fs";
import {
  asColumns,
  asTokens,
  corpusPath,
  countTokens,
  readProse,
  readSentences,
  type TaggedSentence,
} from "./support/corpora.ts";
import { DOCUMENTS, documentOf, paragraphsOf } from "./support/documents.ts";
import { inNode, type Library } from "./support/hosts.ts";
import { medians, runParts, runWithPeak, scratch, tagloom, timeCommand } from "./support/measure.ts";
import { type Cell, fillPlace, printTable, rough, times } from "./support/tables.ts";

const DOCUMENT_MEGABYTES = [25, 100];
const FILE_COUNT = 10_000;

const prose = readProse();
const paragraphs = paragraphsOf(prose);

/** Ten copies of a text. In each later one a tenth of the long words are new, as a longer text has more words. */
function writeTenfold(text: string): string {
  const path = scratch("tenfold.txt", text);
  for (const letter of "bcdefghij") {
    let count = 0;
    appendFileSync(
      path,
      text.replace(/\b[a-z]{7}/g, (start) => (count++ % 10 ? start : letter + start)),
    );
  }
  return path;
}

function documents(): void {
  const results = Object.entries(DOCUMENTS).map(([name, layout]) => {
    const [small, large] = DOCUMENT_MEGABYTES.map((megabytes) =>
      runWithPeak(tagloom("tag", scratch("input", documentOf(layout, paragraphs, 1e6 * megabytes))), {
        discard: true,
      }),
    );
    return { name, rate: DOCUMENT_MEGABYTES[1] / large.seconds, peaks: [small.megabytes, large.megabytes] };
  });
  fillPlace(
    "documents",
    [
      "Input",
      "MB/s",
      "Share of prose's rate",
      ...DOCUMENT_MEGABYTES.map((size) => `Memory for ${size} MB, MB`),
    ],
    results.map(({ name, rate, peaks }) => [
      name,
      rough(rate),
      (rate / results[0].rate).toFixed(2),
      ...peaks.map(rough),
    ]),
  );
}

async function folders(): Promise<void> {
  const rows: Cell[][] = [];
  for (const perFile of [5, 25]) {
    const texts = Array.from({ length: FILE_COUNT }, (_, file) =>
      Array.from(
        { length: perFile },
        (_, at) => `${paragraphs[(file * perFile + at) % paragraphs.length]}\n\n`,
      ).join(""),
    );
    mkdirSync(scratch("files"), { recursive: true });
    for (const [file, text] of texts.entries()) scratch(`files/${file}.txt`, text);
    const whole = scratch("whole", texts.join(""));
    const { one, many } = await medians(() => {
      rmSync(scratch("tagged"), { recursive: true, force: true });
      return {
        one: timeCommand(tagloom("tag", whole, "-o", scratch("tagged.txt"))),
        many: timeCommand(tagloom("tag", scratch("files"), "-o", `${scratch("tagged")}/`)),
      };
    }, 5);
    rows.push([
      Math.round(texts.join("").length / FILE_COUNT / 1000),
      rough(one),
      rough(many),
      times(many / one),
    ]);
  }
  fillPlace("folders", ["Size of a file, KB", "As one file, s", "As a folder, s", "Times as long"], rows);
}

function pipe(): void {
  // Ten million tokens.
  const tokenized = asTokens(prose + prose.slice(0, 0.41 * prose.length));
  const rows = [scratch("once.txt", tokenized), writeTenfold(tokenized)].map((file, power) => {
    const command = ["sh", "-c", 'cat "$0" | "$@"', file, ...tagloom("tag", "--format", "tokens")];
    const { seconds, megabytes } = runWithPeak(command, { discard: true });
    return [(countTokens(tokenized) * 10 ** power) / 1e6, seconds, megabytes].map(rough);
  });
  fillPlace("pipe", ["Tokens, millions", "Time, s", "Peak memory, MB"], rows);
}

/** Twelve copies of a corpus. One word in 30 is made new in each later copy, as a vocabulary grows. */
function twelvefold(sentences: TaggedSentence[]): TaggedSentence[] {
  let count = 0;
  return [..."abcdefghijkl"].flatMap((letter, copy) =>
    sentences.map(
      (rows): TaggedSentence =>
        rows.map(([word, tag]) => [
          copy > 0 && count++ % 30 === 0 ? word[0] + letter + word.slice(1) : word,
          tag,
        ]),
    ),
  );
}

async function training(): Promise<void> {
  const news = [
    ...(await readSentences("conll2000-pos/train.txt")),
    ...(await readSentences("conll2000-pos/test.txt")),
  ];
  const english = corpusPath("english/train.tsv");
  const jobs = {
    english: [english],
    "english, with 7 million tokens of `--raw` text": [english, "--raw", scratch("prose.txt", prose)],
    "english, with 70 million tokens of `--raw` text": [english, "--raw", writeTenfold(prose)],
    "CoNLL-2000": [scratch("news.tsv", asColumns(news))],
    "CoNLL-2000, twelve copies": [scratch("more-news.tsv", asColumns(twelvefold(news)))],
    brown: [corpusPath("brown/train.tsv")],
  };
  const rows = Object.entries(jobs).map(([name, args]) => {
    const { seconds, megabytes, stdout } = runWithPeak(
      tagloom("train", ...args, "-o", scratch("model"), "--json"),
    );
    const { tokens, tags } = JSON.parse(stdout);
    return [name, tokens, tags, rough(seconds), rough(megabytes)];
  });
  fillPlace("large-training", ["Corpus", "Tagged tokens", "Tags", "Training, s", "Peak memory, MB"], rows);
}

/** Pairs of a count of models and the peak memory by then. */
async function loadAndDrop(library: Library): Promise<number[][]> {
  const peaks: number[][] = [];
  for (let count = 1, peak = 0; count <= 1000; count++) {
    (await library.load("en")).tag(["Time", "flies"]);
    peak = Math.max(peak, process.memoryUsage.rss());
    if (count % 250 === 0) peaks.push([count, peak]);
  }
  return peaks;
}

/** In a process of its own, since this one holds the prose. */
function models(): void {
  const rows = inNode(loadAndDrop).map(([count, peak]) => [count, rough(peak / 1e6)]);
  printTable(["Models loaded and dropped", "Peak memory, MB"], rows);
}

await runParts({ documents, folders, pipe, training, models });
