/**
 * The whole `tag` command on large input: each layout's rate, what a second thread adds, and time and memory
 * as a pipe of ever-new words grows tenfold. Usage: npx tsx bench/streaming.ts [formats] [pipe] [models]
 */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { formatCorpus, load } from "tagloom";
import { readCorpus } from "tagloom/node";
import {
  CLI,
  corpusPath,
  markdownTable,
  median,
  millions,
  runTagloom,
  scratchFolder,
} from "./support/measure.ts";

const PARTS = process.argv.length > 2 ? process.argv.slice(2) : ["formats", "pipe", "models"];
const MODEL = process.env.TAGLOOM_MODEL ?? "en";
const corpus = await readCorpus(corpusPath("english", "train.tsv"));
const megabytes = (bytes: number): string => (bytes / 1e6).toFixed(0);

function compareFormats(): string {
  const path = join(scratchFolder(), "input");
  const copies = { columns: 50, tokens: 50, inline: 50, text: 25, conllu: 10, jsonl: 10 } as const;
  const rows = Object.entries(copies).map(([format, count]) => {
    const text = Buffer.from(formatCorpus(corpus, format as keyof typeof copies));
    writeFileSync(path, Buffer.concat(Array(count).fill(text)));
    const tokens = count * corpus.tokens.length;
    const rate = (threads: string): number =>
      tokens /
      runTagloom(["tag", path, "-m", MODEL, "--format", format, "--threads", threads], { discard: true })
        .seconds;
    const rounds = Array.from({ length: 3 }, () => [rate("1"), rate("2")]);
    const [one, two] = [0, 1].map((side) => median(rounds.map((round) => round[side])));
    return [format, millions(tokens), millions(one), millions(two), `${(two / one).toFixed(2)}x`];
  });
  return markdownTable(["Format", "Tokens", "One thread, tokens/s", "Two threads", "Gain"], rows);
}

/** The corpus over and over, with every tenth word one that has never been seen. */
function* everNewWords(tokens: number): Generator<Buffer> {
  const MARK = "\u0001".repeat(6);
  let count = 0;
  const text = formatCorpus(corpus, "tokens").replace(/\S+/g, (word) => (count++ % 10 === 0 ? MARK : word));
  const pattern = Buffer.from(text);
  const places: number[] = [];
  for (let at = pattern.indexOf(MARK); at >= 0; at = pattern.indexOf(MARK, at + MARK.length)) places.push(at);
  for (let serial = 0, sent = 0; sent < tokens; sent += count) {
    const copy = Buffer.from(pattern);
    for (const at of places) {
      for (let letter = 0, rest = serial++; letter < MARK.length; letter++, rest = Math.floor(rest / 26))
        copy[at + letter] = 97 + (rest % 26);
    }
    yield copy;
  }
}

async function tagPipe(tokens: number): Promise<{ seconds: number; busy: number; peak: number }> {
  const report = `data:text/javascript,process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())))`;
  const start = performance.now();
  const child = spawn(process.execPath, ["--import", report, CLI, "tag", "-m", MODEL, "--format", "tokens"], {
    stdio: ["pipe", "ignore", "pipe"],
  });
  const [[message], [status]] = await Promise.all([
    once(child.stderr, "data"),
    once(child, "exit"),
    pipeline(everNewWords(tokens), child.stdin),
  ]);
  if (status !== 0) throw new Error(String(message));
  const usage: NodeJS.ResourceUsage = JSON.parse(message);
  const busy = (usage.userCPUTime + usage.systemCPUTime) / 1e6;
  return { seconds: (performance.now() - start) / 1000, busy, peak: 1024 * usage.maxRSS };
}

async function growPipe(): Promise<string> {
  const [small, large] = [await tagPipe(10e6), await tagPipe(100e6)];
  return markdownTable(
    ["From a pipe, with ever-new words", "10 M tokens", "100 M tokens", "Ratio"],
    [
      [
        "Seconds",
        small.seconds.toFixed(1),
        large.seconds.toFixed(1),
        (large.seconds / small.seconds).toFixed(1),
      ],
      [
        "Processor seconds",
        small.busy.toFixed(1),
        large.busy.toFixed(1),
        (large.busy / small.busy).toFixed(1),
      ],
      ["Peak memory, MB", megabytes(small.peak), megabytes(large.peak), (large.peak / small.peak).toFixed(1)],
    ],
  );
}

async function dropModels(): Promise<string> {
  const peaks = [0, 0, 0, 0];
  for (let count = 0; count < 1000; count++) {
    (await load(MODEL)).tag(["Time", "flies"]);
    const quarter = Math.floor(count / 250);
    peaks[quarter] = Math.max(peaks[quarter], process.memoryUsage.rss());
  }
  return markdownTable(
    ["Models loaded and dropped", "250", "500", "750", "1,000"],
    [["Peak memory, MB", ...peaks.map(megabytes)]],
  );
}

if (PARTS.includes("formats")) console.log(`${compareFormats()}\n`);
if (PARTS.includes("pipe")) console.log(`${await growPipe()}\n`);
if (PARTS.includes("models")) console.log(await dropModels());
