import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Browser, Page } from "playwright-core";
import { load } from "tagloom";
import { build } from "vite";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { CHROMIUM, launchChromium, type Site, serveFolder } from "../support/browser.ts";
import { scratchFolder } from "../support/cli.ts";
import { ROOT } from "../support/package.ts";
import { toySentences } from "../support/toy-language.ts";

const path = scratchFolder();
const MARKUP = "<b>";
const CORPUS = toySentences(200)
  .map((sentence) => sentence.map(([word, tag]) => `${word}\t${tag === "NOUN" ? MARKUP : tag}\n`).join(""))
  .join("\n");

describe.skipIf(!CHROMIUM)("the playground, as static files in a subfolder, on a phone's screen", () => {
  const requests: string[] = [];
  const faults: string[] = [];
  let browser: Browser;
  let site: Site;
  let page: Page;
  const eventually = (read) => expect.poll(read, { timeout: 60_000 });
  const shown = (selector) => page.locator(selector).allTextContents();

  beforeAll(async () => {
    await build({
      root: join(ROOT, "examples/playground"),
      logLevel: "silent",
      build: { outDir: path("play") },
    });
    [browser, site] = await Promise.all([launchChromium(), serveFolder(path())]);
    page = await browser.newPage({ viewport: { width: 360, height: 740 } });
    page.context().on("request", (request) => requests.push(`${request.method()} ${request.url()}`));
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    await page.goto(`${site.url}play/`);
  }, 120_000);
  afterAll(() => Promise.all([browser.close(), site.close()]));

  test.each([
    ["en", "Dogs bark <img src=x> loudly."],
    ["hi", "वह घर गया।"],
  ])("tags typed text with %s, with confidence", async (model, text) => {
    const tokens = (await load(model)).tagText(text, { confidence: true }).flat();
    await page.getByLabel("Model").selectOption(model);
    await page.getByLabel("Type or paste text").fill(text);
    await eventually(() => shown(".token")).toEqual(
      tokens.map(({ text, tag, confidence }) => `${text} ${tag} ${Math.floor(100 * confidence)}% `),
    );
  });

  test("keeps its colours when built", async () => {
    const colour = await page
      .locator(".token")
      .first()
      .evaluate((chip) => getComputedStyle(chip).backgroundColor);
    expect(colour).toMatch(/^oklch/);
  });

  test("names the line of a bad corpus", async () => {
    await page.setInputFiles("#corpus", path("bad.tsv", Buffer.from("a\tX\nb\xff\tY\n", "latin1")));
    await eventually(() => page.textContent("#train-status")).toMatch(/^bad\.tsv:2: /);
  });

  test("trains on a dropped corpus, evaluates it, tags with it and gives it away", async () => {
    const dataTransfer = await page.evaluateHandle((text) => {
      const data = new DataTransfer();
      data.items.add(new File([text], "toy.tsv"));
      return data;
    }, CORPUS);
    await page.dispatchEvent("#drop", "drop", { dataTransfer });
    await eventually(() => page.textContent("#train-status")).toMatch(/^Trained on toy\.tsv/);
    expect(Number.parseFloat((await shown("#evaluation dd"))[0])).toBeGreaterThan(90);
    expect(await shown("#evaluation td")).toContain(MARKUP);

    await page.fill("#text", "the dog jumped");
    await eventually(() => shown(".tag")).toEqual(["DET", MARKUP, "VERB"]);

    const [download] = await Promise.all([page.waitForEvent("download"), page.press("#download", "Enter")]);
    expect(download.suggestedFilename()).toBe("toy.tagloom");
    const saved = await load(readFileSync(await download.path()));
    expect(saved.tag(["the", "dog", "jumped"])).toEqual(["DET", MARKUP, "VERB"]);
  });

  test("measures speed, by keyboard", async () => {
    await page.focus("#download");
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await eventually(() => shown("#speed dd")).toEqual(Array(4).fill(expect.stringMatching(/^\d+\.\d\d M$/)));
  });

  test("trains a tagger without probabilities on the sample", async () => {
    await page.getByLabel("Tagger").selectOption("brill");
    await page.click("#sample");
    await eventually(() => page.textContent("#tag-status")).toBe("The brill tagger gives no probabilities.");
  });

  test("fitted the screen, raised no error, and asked only for its own files", async () => {
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(360);
    expect(faults).toEqual([]);
    const ownFile = new RegExp(`^GET (blob:${site.url}[\\w-]+|${site.url}play/(assets/[\\w.-]+)?)$`);
    expect(requests.filter((request) => !ownFile.test(request))).toEqual([]);
  });
});
