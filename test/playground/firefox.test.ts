/** The whole loop in a stock Firefox, which Puppeteer drives over WebDriver BiDi. */
import { mkdirSync, readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { launch } from "puppeteer-core";
import { formatCorpus, load } from "tagloom";
import { expect, onTestFinished, test } from "vitest";
import { FIREFOX } from "../support/browser.ts";
import { scratchFolder, tagloom } from "../support/cli.ts";
import { toySentences } from "../support/toy-language.ts";

const path = scratchFolder();
const eventually = (read) => expect.poll(read, { timeout: 60_000 });

test.skipIf(!FIREFOX)(
  "Firefox corrects, retrains, reloads, exports and reopens, from file://",
  { timeout: 300_000 },
  async () => {
    tagloom(["playground", "-o", path("page.html")]);
    mkdirSync(path("downloads"));
    const browser = await launch({
      browser: "firefox",
      executablePath: FIREFOX,
      timeout: 120_000,
      extraPrefsFirefox: { "browser.download.folderList": 2, "browser.download.dir": path("downloads") },
    });
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    const faults = [];
    page.on("pageerror", (error) => faults.push(String(error)));
    const texts = (selector) => page.$$eval(selector, (all) => all.map(({ textContent }) => textContent));
    const press = (name) =>
      page.locator(`::-p-xpath(//button[.="${name}" and not(@aria-disabled="true")])`).click();
    const rest = () =>
      eventually(() => texts("#kept, #training, [aria-busy=true]")).toEqual(["Kept in this browser"]);
    async function add(...files) {
      await (await page.waitForSelector("header input[type=file]")).uploadFile(...files);
      await press("Open");
    }
    async function download(button, name) {
      await press(button);
      await eventually(() => readFileSync(path(`downloads/${name}`)).length).toBeGreaterThan(0);
      return path(`downloads/${name}`);
    }

    await page.goto(pathToFileURL(path("page.html")).href);
    await add(
      path("toy.tsv", formatCorpus(toySentences(8), "columns")),
      path("new.txt", "The zebra jumped."),
    );
    await page.waitForSelector(".choices");
    await page.keyboard.type("MINE\n\n");
    await eventually(() => texts("#news")).toEqual([expect.stringContaining("retrained on 9 sentences")]);
    await rest();

    await page.reload();
    await eventually(() => texts(".counts strong")).toEqual(["0", "9", "0"]);
    await press("Export");
    const model = await download("Export your model", "my.tagloom");
    tagloom(["train", await download("Export the corpus", "corpus.conllu"), "-o", path("command.tagloom")]);
    expect(readFileSync(model).equals(readFileSync(path("command.tagloom")))).toBe(true);
    expect((await load(model)).labels).toContain("MINE");

    const saved = await download("Save work", "tagloom-work.json");
    await press("Start afresh…");
    await press("Remove them");
    await add(saved, model);
    await eventually(() => texts(".counts strong")).toEqual(["0", "9", "0"]);
    expect(await texts("header option")).toEqual(expect.arrayContaining(["Your model", "my.tagloom"]));
    expect(faults).toEqual([]);
  },
);
