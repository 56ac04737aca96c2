/**
 * The whole `tag` command on the same text as prose and within each kind of document: its rate, and its memory at a
 * quarter of the size and at the whole. Then 10,000 small files against the same text in one.
 * Usage: npx tsx bench/documents.ts [formats] [folder] [megabytes=100] [files=10000] [threads=2]
 */
import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { tokenize } from "tagloom";
import { CLI, corpusPath, markdownTable, median, scratchFolder } from "./support/measure.ts";

const setting = (name: string, usual: number): number =>
  Number(process.argv.find((each) => each.startsWith(`${name}=`))?.split("=")[1] ?? usual);
const PARTS = process.argv.slice(2).filter((each) => !each.includes("="));
const BYTES = 1e6 * setting("megabytes", 100);
const THREADS = String(setting("threads", availableParallelism()));
const FILE_COUNT = setting("files", 10_000);

const folder = scratchFolder();
const prose = gunzipSync(readFileSync(corpusPath("english-raw", "prose.txt.gz"))).toString();
/** Of about 400 characters, with none that XML forbids. */
const paragraphs = prose.replace(/[\s\p{Cc}\ufffe\uffff]+/gu, " ").match(/.{300,}?[.!?] /g) ?? [];

const escaped = (text: string): string =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const sentencesOf = (text: string): string[][] =>
  tokenize(text).map((tokens) => tokens.map(({ text }) => escaped(text)));

type Layout = [start: string, write: (text: string, number: number) => string, end: string];
const LAYOUTS: Record<string, Layout> = {
  prose: ["", (text) => `${text}\n\n`, ""],
  xml: [
    "<text>\n",
    (text, n) => `<p n="${n}">${escaped(text).replace(/ (\w+) /, ' <hi rend="i">$1</hi> ')}</p>\n`,
    "</text>\n",
  ],
  "xml, one element": ["<text>\n", (text) => `${escaped(text)}\n`, "</text>\n"],
  "xml of words": [
    "<text>\n",
    (text) =>
      sentencesOf(text)
        .map((words) => `<s><w type="X">${words.join('</w> <w type="X">')}</w></s>\n`)
        .join(""),
    "</text>\n",
  ],
  vertical: [
    '<text id="a">\n',
    (text) =>
      sentencesOf(text)
        .map((words) => `<s>\n${words.join("\n")}\n</s>\n`)
        .join(""),
    "</text>\n",
  ],
  csv: ["id,text,stars\n", (text, n) => `${n},"${text.replaceAll('"', '""')}",${n % 5}\n`, ""],
  jsonl: ["", (text, n) => `${JSON.stringify({ id: n, text, stars: n % 5 })}\n`, ""],
};

/** Writes about so many bytes, going through the paragraphs as often as that takes. */
function writeInput(path: string, [start, write, end]: Layout, bytes: number): number {
  const parts: Buffer[] = [];
  let size = 0;
  for (let at = 0; size < bytes; size += parts[at++].length)
    parts.push(
      at < paragraphs.length ? Buffer.from(write(paragraphs[at], at)) : parts[at - paragraphs.length],
    );
  writeFileSync(path, Buffer.concat([Buffer.from(start), ...parts, Buffer.from(end)]));
  return size;
}

/** Wall and processor time in seconds, and the peak of memory in megabytes. */
function tag(...args: string[]): { wall: number; busy: number; peak: number } {
  // A child starts with its parent's peak, so it samples its own.
  const report = `data:text/javascript,let peak = 0; const look = () => (peak = Math.max(peak, process.memoryUsage.rss()));
    setInterval(look, 20).unref(); process.on("exit", () => console.error(JSON.stringify({ peak: look(), ...process.cpuUsage() })))`;
  const start = performance.now();
  const { status, stderr } = spawnSync(
    process.execPath,
    ["--import", report, CLI, "tag", "--threads", THREADS, ...args],
    {
      encoding: "utf8",
      stdio: ["ignore", "ignore", "pipe"],
    },
  );
  if (status !== 0) throw new Error(stderr);
  const { peak, user, system } = JSON.parse(stderr.trim().split("\n").at(-1) as string);
  return { wall: (performance.now() - start) / 1000, busy: (user + system) / 1e6, peak: peak / 1e6 };
}

function compareFormats(): string {
  const path = join(folder, "input");
  const results = Object.entries(LAYOUTS).map(([name, layout]) => {
    writeInput(path, layout, BYTES / 4);
    const { peak: smallPeak } = tag(path);
    const megabytes = writeInput(path, layout, BYTES) / 1e6;
    const { wall, busy, peak } = tag(path);
    return { name, rate: megabytes / wall, busyRate: megabytes / busy, smallPeak, peak };
  });
  const [plain] = results;
  return markdownTable(
    [
      "Input",
      "MB/s",
      "Of prose",
      "Of prose, by processor time",
      `Memory at ${BYTES / 4e6} MB`,
      `At ${BYTES / 1e6} MB`,
    ],
    results.map(({ name, rate, busyRate, smallPeak, peak }) => [
      name,
      rate.toFixed(1),
      (rate / plain.rate).toFixed(2),
      (busyRate / plain.busyRate).toFixed(2),
      smallPeak.toFixed(0),
      peak.toFixed(0),
    ]),
  );
}

/** The seconds that one thread takes merely to read a folder's files, and to write each whole or not at all. */
function copyFolder(input: string, output: string): number {
  const start = performance.now();
  mkdirSync(output);
  for (const name of readdirSync(input)) {
    writeFileSync(join(output, ".draft"), readFileSync(join(input, name)));
    renameSync(join(output, ".draft"), join(output, name));
  }
  return (performance.now() - start) / 1000;
}

function compareFolders(): string {
  const rows = [5, 25].map((perFile) => {
    const [input, whole] = [join(folder, `files-${perFile}`), join(folder, "whole")];
    const texts = Array.from({ length: FILE_COUNT }, (_, file) =>
      Array.from(
        { length: perFile },
        (_, at) => `${paragraphs[(file * perFile + at) % paragraphs.length]}\n\n`,
      ).join(""),
    );
    mkdirSync(input);
    for (const [file, text] of texts.entries()) writeFileSync(join(input, `${file}.txt`), text);
    writeFileSync(whole, texts.join(""));
    const rounds = Array.from({ length: 3 }, (_, round) => {
      const output = join(folder, `output-${perFile}-${round}`);
      const times = [
        tag(whole, "-o", `${output}.1`),
        tag(input, "-o", `${output}/`),
        tag(input, "-o", `${output}.2`),
      ];
      for (const end of [".1", ".2"]) rmSync(output + end);
      return [...times.map(({ wall }) => wall), copyFolder(input, `${output}.3`)];
    });
    const [one, ...others] = [0, 1, 2, 3].map((way) => median(rounds.map((round) => round[way])));
    const kilobytes = Buffer.byteLength(texts.join("")) / FILE_COUNT / 1000;
    return [
      `${kilobytes.toFixed(1)} KB`,
      one.toFixed(2),
      ...others.map((time) => `${time.toFixed(2)} (${(time / one).toFixed(2)}x)`),
    ];
  });
  return markdownTable(
    [
      `${FILE_COUNT.toLocaleString("en")} files of`,
      "As one file, s",
      "Into a folder",
      "Into one file",
      "Only copied",
    ],
    rows,
  );
}

for (const [name, compare] of Object.entries({ formats: compareFormats, folder: compareFolders }))
  if (PARTS.length === 0 || PARTS.includes(name)) console.log(`${compare()}\n`);
