/**
 * How quickly the playground answers in Chromium, with 20,000 sentences open.
 * Usage: npx tsx bench/playground.ts
 *
 * Half of them are confirmed, so the corrections are made while a model trains and the rest are sorted.
 */
import { launchChromium } from "../test/support/browser.ts";
import { Playground } from "../test/support/playground.ts";
import { asColumns, readSentences, wordsOf } from "./support/corpora.ts";
import { median, runProgram, scratch, tagloom } from "./support/measure.ts";
import { fillPlace } from "./support/tables.ts";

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

const english = await readSentences("english/train.tsv");
const sentences = Array.from({ length: SENTENCES }, (_, at) => english[at % english.length]);
const records = wordsOf(sentences.slice(SENTENCES / 2)).map((tokens) => JSON.stringify({ tokens }));
const tagged = scratch("tagged.tsv", asColumns(sentences.slice(0, SENTENCES / 2)));
const untagged = scratch("untagged.jsonl", records.join("\n"));
const page = scratch("page.html");
runProgram(tagloom("playground", "-m", "en", "-o", page));

const browser = await launchChromium();
const context = await browser.newContext();
await context.addInitScript(WATCH);
const app = await Playground.open(context, page);
const rows: string[][] = [];

async function stage(name: string, work: () => Promise<unknown>): Promise<void> {
  await work();
  const longest = Math.max(0, ...(await app.page.evaluate<number[]>("blocks.splice(0)")));
  rows.push([`Longest block while ${name}`, longest > 0 ? longest.toFixed(0) : "< 50"]);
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

rows.unshift(
  ["Correction, median", median(times).toFixed(0)],
  ["Correction, slowest", Math.max(...times).toFixed(0)],
);
fillPlace("playground", ["Measure", "Time, ms"], rows);
