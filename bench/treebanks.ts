/**
 * Measures the tables of docs/treebanks.md, and rewrites them in place. With `dev` it only prints the dev files' scores.
 * `speed` runs UDPipe 1 beside tagloom, from the program that TAGLOOM_UDPIPE names, which takes ten minutes.
 *
 *   npx tsx bench/treebanks.ts [accuracy] [speed] [long] [dev]
 */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { evaluate, train } from "tagloom";
import { readCorpus } from "tagloom/node";
import {
  corpusPath,
  fillPlace,
  markdownTable,
  median,
  runProgram,
  runTagloom,
  scratchFolder,
  times,
} from "./support/measure.ts";

const COLUMNS = ["UPOS", "FEATS", "LEMMA"];
/** UDPipe 1's accuracy in those columns on each test file, as recorded from its default settings. */
const UDPIPE: Record<string, number[]> = {
  ta_ttb: [80.95, 82.25, 88.29],
  mr_ufal: [83.01, 70.87, 86.41],
  cs_cltt: [95.48, 82.13, 94.23],
  wo_wtb: [92.31, 90.88, 93.86],
  tr_imst: [90.09, 82.79, 89.24],
};
const RUNS = 5;
const LONG_TEXT_BYTES = 12_000_000;

const pathOf = (treebank: string, split: string): string =>
  corpusPath("treebanks", `${treebank}-ud-${split}.conllu`);
const count = (value: number): string => Math.round(value).toLocaleString("en");

async function scoresOf(treebank: string, split: string): Promise<number[]> {
  const read = (part: string): ReturnType<typeof readCorpus> =>
    readCorpus(pathOf(treebank, part), { column: "all" });
  const { columns } = evaluate(await train(await read("train"), { tokenizer: "rules" }), await read(split));
  return COLUMNS.map((name) => 100 * columns[name]);
}

async function measureAccuracy(): Promise<void> {
  const rows: string[][] = [];
  const gains: number[] = [];
  for (const [treebank, theirs] of Object.entries(UDPIPE)) {
    for (const [column, ours] of (await scoresOf(treebank, "test")).entries()) {
      const gain = (100 * (ours - theirs[column])) / (100 - theirs[column]);
      gains.push(gain);
      rows.push([
        treebank,
        COLUMNS[column],
        theirs[column].toFixed(2),
        ours.toFixed(2),
        `${gain.toFixed(1)}%`,
      ]);
    }
  }
  rows.push(["Mean", "", "", "", `${(gains.reduce((sum, gain) => sum + gain) / gains.length).toFixed(1)}%`]);
  fillPlace(
    "treebanks.md",
    "accuracy",
    markdownTable(["Treebank", "Column", "UDPipe 1", "tagloom", "Fewer errors"], rows),
  );
}

function measureSpeed(udpipe: string): void {
  const [ours, theirs, text] = ["ours", "theirs", "text.conllu"].map((name) => join(scratchFolder(), name));
  const training = pathOf("tr_imst", "train");
  const all = ["train", "dev", "test"]
    .map((split) => readFileSync(pathOf("tr_imst", split), "utf8"))
    .join("");
  writeFileSync(text, all);
  const words = all.match(/^\d+\t/gm)?.length ?? 0;
  const typical = (run: () => { seconds: number }): number =>
    median(Array.from({ length: RUNS }, () => run().seconds));
  const learning = [
    runProgram(udpipe, [
      "--train",
      "--tokenizer=none",
      "--parser=none",
      "--tagger=models=2;use_lemma_1=0;provide_lemma_1=0;use_lemma_2=1;provide_lemma_2=1;provide_xpostag_2=0;provide_feats_2=0",
      theirs,
      training,
    ]).seconds,
    runTagloom(["train", training, "--column", "all", "--tokenizer", "rules", "-o", ours]).seconds,
  ];
  const tagging = [
    typical(() => runProgram(udpipe, ["--tag", theirs, text], { discard: true })),
    typical(() => runTagloom(["tag", text, "-m", ours, "--threads", "1"], { discard: true })),
  ];
  const rows = [
    ["Training, seconds", ...learning.map((seconds) => seconds.toFixed(1)), times(learning[0] / learning[1])],
    [
      `Tagging ${count(words)} words, words a second`,
      ...tagging.map((seconds) => count(words / seconds)),
      times(tagging[0] / tagging[1]),
    ],
  ];
  fillPlace(
    "treebanks.md",
    "speed",
    markdownTable(["tr_imst", "UDPipe 1", "tagloom", "Times as fast"], rows),
  );
}

/** The start of the English prose, which is long enough for start-up to matter little, and does not repeat. */
function measureLongText(): void {
  const path = join(scratchFolder(), "prose.txt");
  const prose = gunzipSync(readFileSync(corpusPath("english-raw/prose.txt.gz")));
  writeFileSync(path, prose.subarray(0, prose.indexOf("\n", LONG_TEXT_BYTES)));
  const args = ["tag", path, "--column", "all", "--threads", "1"];
  const words = runTagloom(args).stdout.match(/^\d+\t/gm)?.length ?? 0;
  const seconds = median(Array.from({ length: RUNS }, () => runTagloom(args, { discard: true }).seconds));
  const rows = [[`${count(words)} words of prose, to CoNLL-U`, count(words / seconds)]];
  fillPlace("treebanks.md", "long", markdownTable(["`en` with all columns", "Words a second"], rows));
}

const asked = process.argv.slice(2);
if (asked.includes("dev")) {
  for (const treebank of Object.keys(UDPIPE))
    console.log(treebank, ...(await scoresOf(treebank, "dev")).map((score) => score.toFixed(2)));
}
if (asked.length === 0 || asked.includes("accuracy")) await measureAccuracy();
if (asked.includes("speed")) measureSpeed(process.env.TAGLOOM_UDPIPE ?? "udpipe");
if (asked.includes("long")) measureLongText();
