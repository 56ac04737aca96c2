import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { expect, test } from "vitest";
import { scratchFolder, tagloom } from "../support/cli.ts";

const executablePath = process.env.PATH.split(delimiter)
  .map((folder) => join(folder, "chromium"))
  .find(existsSync);
const QUIET = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];
const TAGS = ["<b>", "=1+1", '"></canvas></script><b>', "__proto__", "संज्ञा"];
const file = scratchFolder();

test.skipIf(!executablePath)(
  "pages draw their charts offline, fit a phone, and keep markup as text",
  async () => {
    const sentences = (shift) =>
      Array.from({ length: 30 }, (_, index) => {
        const rows = [0, 1, 2].map(
          (place) => `<i>${(index * (place + 1)) % 31}\t${TAGS[(index + place * shift) % 5]}\n`,
        );
        return `${rows.join("")}\n`;
      }).join("");
    const gold = file("gold.tsv", sentences(1));
    const commands = [
      ["stats", gold],
      ["eval", gold, "--predictions", file("predicted.tsv", sentences(2))],
      ["compare", gold, "--taggers", "baseline,hmm", "--folds", "2", "--sizes", "10"],
    ];
    const browser = await chromium.launch({ executablePath, args: QUIET });
    try {
      for (const command of commands) {
        expect(tagloom([...command, "--format", "columns", "--html", file("page.html")])).toMatchObject({
          status: 0,
        });
        const page = await browser.newPage({ viewport: { width: 360, height: 700 } });
        const events = [];
        page.on("request", (request) => events.push(request.url()));
        page.on("console", (message) => events.push(message.text()));
        page.on("pageerror", (error) => events.push(error.message));
        const address = pathToFileURL(file("page.html")).href;
        await page.goto(address);
        expect(events).toEqual([address]);
        expect(await page.locator("b, i").count()).toBe(0);
        expect(await page.locator("#tags td:first-child").allTextContents()).toEqual(
          expect.arrayContaining(TAGS),
        );
        expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
        const inked = await page.$$eval("canvas", (canvases) =>
          canvases.map((canvas) =>
            canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean),
          ),
        );
        expect(new Set(inked)).toEqual(new Set([true]));
        const csv = await page.locator('#tags a[download="tags.csv"]').getAttribute("href");
        expect(Buffer.from(csv.split(",")[1], "base64").toString()).toMatch(/\n'=1\+1,/);
      }
    } finally {
      await browser.close();
    }
  },
  60_000,
);
