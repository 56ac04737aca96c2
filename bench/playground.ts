/**
 * How quickly the playground answers in Chromium, with 20,000 sentences open.
 *
 *   TAGLOOM_DATA=data npx tsx bench/playground.ts [CORPUS]
 *
 * Half of them are confirmed, so the corrections are made while a model trains and the rest are sorted.
 */
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { launchChromium } from "../test/support/browser.ts";
import { Playground } from "../test/support/playground.ts";
import { corpusPath, markdownTable, median } from "./support/measure.ts";

const SENTENCES = 20_000;
const CORRECTIONS = 30;

/** The browser reports each task that holds the page for 50 ms or more. */
const WATCH = `self.blocks = [];
  new PerformanceObserver((list) => blocks.push(...list.getEntries().map(({ duration }) => duration)))
    .observe({ type: "longtask" });`;

/** From the next key until the frame that has the model's new probabilities, which come after the new tag itself. */
const TIME_NEXT_KEY = `self.timing = new Promise((resolve) => addEventListener("keydown", ({ timeStamp }) => {
    const answered = () => requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp)));
    const observer = new MutationObserver(() => {
      if (document.querySelector("#words:not(.waiting) .given")) answered(observer.disconnect());
    });
    observer.observe(document.querySelector("#words"), { subtree: true, attributes: true });
  }, { once: true, capture: true })); 0`;

const blocks = readFileSync(corpusPath(process.argv[2] ?? "english", "train.tsv"), "utf8")
  .trim()
  .split("\n\n");
const sentences = Array.from({ length: SENTENCES }, (_, at) => blocks[at % blocks.length]);
const folder = mkdtempSync(join(tmpdir(), "tagloom-"));
const [page, tagged, untagged] = ["page.html", "tagged.tsv", "untagged.jsonl"].map((name) =>
  join(folder, name),
);
const recordOf = (block: string): string => JSON.stringify({ tokens: block.match(/^[^\t]+/gm) });
writeFileSync(tagged, sentences.slice(0, SENTENCES / 2).join("\n\n"));
writeFileSync(
  untagged,
  sentences
    .slice(SENTENCES / 2)
    .map(recordOf)
    .join("\n"),
);
execFileSync(process.execPath, ["dist/node/cli.js", "playground", "-m", "en", "-o", page], {
  stdio: "ignore",
});

const browser = await launchChromium();
const context = await browser.newContext();
await context.addInitScript(WATCH);
const app = await Playground.open(context, page);
const rows: string[][] = [];

async function stage(name: string, work: () => Promise<unknown>): Promise<void> {
  await work();
  const longest = Math.max(0, ...(await app.page.evaluate<number[]>("blocks.splice(0)")));
  rows.push([`Longest block while ${name}`, longest > 0 ? longest.toFixed(0) : "under 50"]);
}

await stage("opening", async () => {
  await app.add(tagged, untagged);
  await app.page.waitForSelector(".choices");
});
const times: number[] = [];
await stage("correcting and confirming", async () => {
  for (let round = 0; round < CORRECTIONS; round++) {
    await app.page.waitForSelector("#words:not(.waiting):not(:has(.given))");
    await app.page.evaluate(TIME_NEXT_KEY);
    await app.keys("2");
    times.push(await app.page.evaluate<number>("timing"));
    await app.keys("Enter");
  }
});
await stage("searching", () => app.page.getByLabel("Find a word or tag").pressSequentially("zqx"));
await stage("training and saving to a file", async () => {
  await app.download("Save work");
  await app.rest();
});
await stage("reloading", async () => {
  await app.page.reload();
  await app.page.waitForSelector(".choices");
  await app.rest();
});
await browser.close();
rmSync(folder, { recursive: true });

rows.unshift(
  ["Correction, median", median(times).toFixed(0)],
  ["Correction, slowest", Math.max(...times).toFixed(0)],
);
console.log(markdownTable([`With ${SENTENCES.toLocaleString("en")} sentences`, "ms"], rows));
