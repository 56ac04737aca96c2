/**
 * Whole commands beside an earlier release, in turns, on text that does not repeat.
 * Usage: npx tsx bench/release.ts FOLDER [PATTERN]
 *
 * FOLDER is a built checkout of that release, and PATTERN picks jobs by name. Each side trains its own models.
 */
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { gunzipSync } from "node:zlib";
import {
  CLI,
  corpusPath,
  markdownTable,
  median,
  millions,
  runProgram,
  scratchFolder,
} from "./support/measure.ts";

const RUNS = Number(process.env.RUNS ?? 5);
const [release, pattern = ""] = process.argv.slice(2);
const SIDES = [join(resolve(release), "dist/node/cli.js"), CLI];
const folder = scratchFolder();
const run = (side: number, args: string[]): number =>
  runProgram(process.execPath, [SIDES[side], ...args], { discard: true }).seconds;

function write(name: string, text: string): string {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

/** The same text in Cyrillic letters, which keeps its statistics and leaves no word in ASCII. */
function inCyrillic(text: string): string {
  return text.replace(/[A-Za-z]/g, (letter) => String.fromCharCode(letter.charCodeAt(0) + 0x410 - 0x41));
}

const proseText = gunzipSync(readFileSync(corpusPath("english-raw/prose.txt.gz"))).toString();
const prose = write("prose.txt", proseText);
run(0, ["tag", prose, "-o", join(folder, "tagged.txt")]);
const tokenText = readFileSync(join(folder, "tagged.txt"), "utf8").replace(/\/[A-Z]+(?=\s)/g, "");
const tokenCount = tokenText.match(/\S+/g)?.length ?? 0;
const tokens = write("tokens.txt", tokenText);
const english = corpusPath("english/train.tsv");
const cyrillic = {
  corpus: write("cyrillic.tsv", readFileSync(english, "utf8").replace(/^[^\t\n]+/gm, inCyrillic)),
  tokens: write("cyrillic-tokens.txt", inCyrillic(tokenText)),
  prose: write("cyrillic-prose.txt", inCyrillic(proseText)),
};

/** Gives a side's arguments, after doing whatever is not to be timed. */
type Job = (side: number) => string[];

function tagging(file: string, format: string, training?: string[], threads = 1): Job {
  return (side) => {
    const model = training ? join(folder, `${side}.tagloom`) : "en";
    if (training) run(side, ["train", ...training, "-o", model]);
    return ["tag", file, "--format", format, "-m", model, "--threads", String(threads)];
  };
}

const training = (...args: string[]): Job => {
  return () => ["train", ...args, "-o", join(folder, "timed.tagloom")];
};
const chunks = (file: string): string => corpusPath("conll2000-chunk", file);
const JOBS: Record<string, Job> = {
  "`en`, tokenised": tagging(tokens, "tokens"),
  "`en`, prose": tagging(prose, "text"),
  "`en`, prose, two threads": tagging(prose, "text", undefined, 2),
  "Default tagger, tokenised": tagging(tokens, "tokens", [english]),
  "`crf`, tokenised Cyrillic": tagging(cyrillic.tokens, "tokens", [cyrillic.corpus, "--tagger", "crf"]),
  "`crf`, Cyrillic prose": tagging(cyrillic.prose, "text", [cyrillic.corpus, "--tagger", "crf"]),
  "Default tagger, tokenised Cyrillic": tagging(cyrillic.tokens, "tokens", [cyrillic.corpus]),
  "Training the default on hindi": training(corpusPath("hindi/train.tsv")),
  "Training a CRF on conll2000-chunk": training(
    chunks("train.txt"),
    "--template",
    chunks("template"),
    "--c2",
    "0.5",
  ),
};

const rows = Object.entries(JOBS)
  .filter(([name]) => new RegExp(pattern, "i").test(name))
  .map(([name, job]) => {
    const commands = SIDES.map((_, side) => job(side));
    const turns = Array.from({ length: RUNS }, () => commands.map((args, side) => run(side, args)));
    const [before, now] = SIDES.map((_, side) => median(turns.map((seconds) => seconds[side])));
    const ratio = median(turns.map(([earlier, later]) => earlier / later));
    const rate = commands[0][0] === "tag" ? millions(tokenCount / now) : "";
    return [name, `${before.toFixed(2)} s`, `${now.toFixed(2)} s`, `${ratio.toFixed(2)}x`, rate];
  });
console.log(markdownTable(["Job", "Earlier release", "Now", "Ratio", "Tokens/s"], rows));
