import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { parse } from "csv-parse/sync";
import type { Browser, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { CHROMIUM, launchChromium } from "../support/browser.ts";
import { scratchFolder, tagloom } from "../support/cli.ts";

const MARKUP = ["<b>", "=1+1", '"></canvas></script><b>', "__proto__", "संज्ञा"];
const file = scratchFolder();
let browser: Browser;
let page: Page;
/** Every request, message and failure of the page. */
let events: string[];

const columnsOf = (sentences) =>
  sentences.map((tokens) => `${tokens.map((token) => `${token.join("\t")}\n`).join("")}\n`).join("");

function write(name, ...command) {
  const { status, stderr } = tagloom([...command, "--html", file(name)]);
  expect(status, stderr).toBe(0);
}

/** Sentences of [word, gold, predicted]. */
function evaluate(name, sentences) {
  write(name, "eval", "--predictions", file("both.tsv", columnsOf(sentences)), "--format", "columns");
}

/** Opens a page, which notes the text that its charts draw. */
async function open(name, width = 1200, options = {}) {
  await page?.close();
  page = await browser.newPage({ viewport: { width, height: 700 }, ...options });
  const address = pathToFileURL(file(name)).href;
  events = [];
  page.on("request", (request) => request.url() === address || events.push(request.url()));
  page.on("console", (message) => events.push(message.text()));
  page.on("pageerror", (error) => events.push(error.message));
  await page.addInitScript(() => {
    const { fillText } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
      const { a: scale, e: shift } = this.getTransform();
      const left = shift / scale + x - this.measureText(text).actualBoundingBoxLeft;
      this.canvas.drawn ??= [];
      this.canvas.drawn.push({ text, left: scale ? left : 0 });
      fillText.call(this, text, x, y);
    };
  });
  await page.goto(address);
}

const rowsOf = (id) =>
  page.$$eval(`#${id} .frame tbody tr`, (rows) =>
    rows.map((row) => [...row.cells].map((cell) => cell.textContent)),
  );
const statusOf = (id) => page.textContent(`#${id} [role=status]`);

async function save(id, kind) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.click(`#${id} >> text=Save ${kind}`),
  ]);
  return readFileSync(await download.path(), "utf8");
}

describe.skipIf(!CHROMIUM)("a report's page", () => {
  const tag = (index) => `Aspect=Imperfective|Case=Instrumental|Class=${index}`;
  /** 20,000 errors among 60 long tags, then 257 of one more pair. */
  const many = Array.from({ length: 20_257 }, (_, index) => [
    ["the", "DET", "DET"],
    index < 20_000
      ? [`w${index}`, tag(index % 60), tag((index + 1 + (index % 7)) % 60)]
      : [`late${index}`, "X", "Y"],
  ]);

  beforeAll(async () => {
    browser = await launchChromium();
    evaluate("many.html", many);
  }, 120_000);
  afterEach(() => expect(events).toEqual([]));
  afterAll(() => browser?.close());

  test("keeps markup as text, draws its charts offline and fits a phone", async () => {
    const sentences = Array.from({ length: 30 }, (_, index) =>
      [0, 1, 2].map((at) => [
        `<i>${(index * (at + 1)) % 31}`,
        MARKUP[(index + at) % 5],
        MARKUP[(index + 2 * at) % 5],
      ]),
    );
    const gold = file(
      "<u>.tsv",
      columnsOf(sentences.map((tokens) => tokens.map((token) => token.slice(0, 2)))),
    );
    write("stats.html", "stats", gold, "--format", "columns");
    write(
      "compare.html",
      "compare",
      gold,
      "--format",
      "columns",
      "--taggers",
      "baseline,hmm",
      "--folds",
      "2",
    );
    evaluate("eval.html", sentences);
    for (const [name, id] of Object.entries({
      stats: "tag-frequencies",
      compare: "tagger-tags",
      eval: "tags",
    })) {
      await open(`${name}.html`, 360);
      await page.click(`#${id} thead button`);
      for (const link of await page.locator(".heat td a").all()) await link.dispatchEvent("click");
      expect((await rowsOf(id)).map(([first]) => first).sort()).toEqual(MARKUP.toSorted());
      expect(await page.locator("b, i, u").count()).toBe(0);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
      expect(await page.$$eval("canvas", (all) => all.length > 0 && all.every(({ drawn }) => drawn))).toBe(
        true,
      );
      expect(await save(id, "CSV")).toMatch(/\n'=1\+1,/);
      expect(events).toEqual([]);
    }
  });

  test("leads from a row or a cell to all its errors, and saves them as a part", async () => {
    await open("many.html");
    expect(await page.locator("tbody tr").count()).toBeLessThan(1000);
    await page.click("#confusions tbody th >> text=/^X$/");
    expect(await statusOf("errors")).toBe("257 of 20,257 rows. The first 200 are shown.");
    await page.$eval("#errors .frame", (frame) => frame.scrollTo(0, 1e6));
    await expect.poll(() => statusOf("errors")).toBe("257 of 20,257 rows.");
    expect((await rowsOf("errors")).map((row) => row[6])).toEqual(
      many.slice(20_000).map(([, [word]]) => `the [${word}]`),
    );
    const [heading, ...saved] = parse(await save("errors", "CSV"), { bom: true });
    expect([heading[0], saved.length]).toEqual(["Sentence (257 of 20,257 rows, Gold: X, Predicted: Y)", 257]);
    expect(await save("errors", "LaTeX")).toMatch(/caption\{Errors \(257 of 20,257 rows.*late20256/s);

    const cell = page.locator("#confusion-matrix td a").first();
    const count = Number(await cell.textContent());
    await cell.press("Enter");
    const found = await rowsOf("errors");
    const expected = many.filter(([, [, gold, given]]) => gold === found[0][3] && given === found[0][4]);
    expect([found.length, expected.length]).toEqual([count, count]);
    expect(await page.$eval("#errors", (section) => section.getBoundingClientRect().top)).toBeLessThan(300);
  });

  test("sorts and filters all the rows, not only those in view", async () => {
    await open("many.html");
    await page.click("#errors thead >> text=Sentence");
    expect((await rowsOf("errors"))[0][0]).toBe("20,257");
    await page.fill("#errors input", "THE [late2025");
    expect((await rowsOf("errors")).map((row) => row[2])).toEqual(
      [6, 5, 4, 3, 2, 1, 0].map((last) => `late2025${last}`),
    );
    await page.click("#errors >> text=Clear filter");
    expect(await statusOf("errors")).toBe("20,257 rows. The first 200 are shown.");
  });

  test("at a phone's width, keeps whole labels on charts and names beside rows", async () => {
    await open("many.html", 390, { colorScheme: "dark" });
    const drawn = await page.$eval("#errors-per-tag canvas", (canvas) => canvas.drawn);
    expect(drawn.filter(({ left }) => left < 0)).toEqual([]);
    expect(drawn.map(({ text }) => text).join("")).toContain(tag(0));
    expect(drawn.map(({ text }) => text)).toContainEqual(expect.stringMatching(/\(the first \d+ of 61\)/));
    for (const [id, count] of Object.entries({ tags: 1, confusions: 2, errors: 1, "confusion-matrix": 1 })) {
      const seen = await page.$eval(`#${id} .frame`, (frame) => {
        frame.scrollIntoView();
        frame.scrollLeft = 1e6;
        const uncovered = [...frame.querySelectorAll("tbody tr:first-child th")].filter((name) => {
          const { left, top } = name.getBoundingClientRect();
          return name.contains(document.elementFromPoint(left + 12, top + 5));
        });
        return [frame.scrollLeft > 0, uncovered.length];
      });
      expect([id, ...seen]).toEqual([id, true, count]);
    }
  });

  test("prints every column within the paper, in dark ink", async () => {
    await open("many.html", 700, { colorScheme: "dark" });
    await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
    await page.emulateMedia({ media: "print" });
    const printed = await page.$$eval("section", (sections) =>
      sections.map((section) => {
        const filled = (selector) => [...section.querySelectorAll(`${selector} td`)].length;
        const edges = [...section.querySelectorAll("table, canvas")].map(
          (each) => each.getBoundingClientRect().right,
        );
        return filled(".paper") === filled(".frame") && Math.max(...edges) <= 700 ? "fits" : section.id;
      }),
    );
    expect(new Set(printed)).toEqual(new Set(["fits"]));
    expect(await page.evaluate(() => getComputedStyle(document.body).color)).toBe("rgb(28, 33, 38)");
  });

  test("lays out an Urdu context from the right, though it starts with a Latin word", async () => {
    evaluate("urdu.html", [
      [
        ["BBC", "N", "N"],
        ["نے", "P", "N"],
        ["خبر", "N", "N"],
        ["دی", "V", "V"],
      ],
    ]);
    await open("urdu.html");
    const [first, marked, last] = await page.$eval("#errors .context span", ({ childNodes }) =>
      [...childNodes].map((node) => {
        const range = new Range();
        range.selectNode(node);
        return range.getBoundingClientRect().left;
      }),
    );
    expect([first > marked, marked > last]).toEqual([true, true]);
  });

  test("leads from the other columns' confusions, and from features, to their errors", async () => {
    const treebank = (name, rows) =>
      file(
        name,
        rows
          .map(([word, lemma, feats], at) => `${at + 1}\t${word}\t${lemma}\tX\t_\t${feats}\t_\t_\t_\t_\n`)
          .join(""),
      );
    const gold = treebank("gold.conllu", [
      ["ran", "run", "Tense=Past"],
      ["us", "we", "Case=Acc|Number=Plur"],
    ]);
    const given = treebank("given.conllu", [
      ["ran", "ran", "Tense=Pres"],
      ["us", "we", "Number=Plur"],
    ]);
    write("columns.html", "eval", gold, "--predictions", given, "--column", "all");
    await open("columns.html");
    await page.click("#column-confusions >> text=LEMMA");
    expect(await rowsOf("column-errors")).toEqual([
      ["1", "1", "ran", "LEMMA", "run", "ran", "", "[ran] us", "", ""],
    ]);
    await page.click("#features >> text=Case");
    expect((await rowsOf("column-errors")).map((row) => row.slice(-3))).toEqual([["ran [us]", "Case", ""]]);
  });

  test("shows the command's notices, without folders, even with no script", async () => {
    const gold = file("odd.tsv", "a\tFOREIGN\nb\tALIEN\n");
    write("notices.html", "eval", gold, "--predictions", file("own.tsv", "a\tX\nb\tY\n"));
    await open("notices.html", 1200, { javaScriptEnabled: false });
    expect(await page.textContent(".notices")).toMatch(
      /odd\.tsv: read as columns.*100% of the gold tags are not/s,
    );
    expect(readFileSync(file("notices.html"), "utf8")).not.toContain(file());
    expect(await page.textContent("#errors tbody")).toContain("FOREIGN");
  });
});
