/** The page that the installed package writes, opened from file:// in one shared Chromium. */
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import axe from "axe-core";
import { zipSync } from "fflate";
import type { Browser, BrowserContext } from "playwright-core";
import { formatCorpus, leastCertain, load, parseCorpus, train } from "tagloom";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { TRAINERS } from "../../src/taggers/fitting/trainers.ts";
import { CHROMIUM, launchChromium } from "../support/browser.ts";
import { scratchFolder } from "../support/cli.ts";
import { install } from "../support/package.ts";
import { Playground } from "../support/playground.ts";
import { toySentences } from "../support/toy-language.ts";

const path = scratchFolder();
const installed = (...args) =>
  execFileSync(process.execPath, [path("node_modules/.bin/tagloom"), ...args], { stdio: "pipe" });
const eventually = (read) => expect.poll(read, { timeout: 60_000 });
const toyCorpus = (name, count, seed = 1) => path(name, formatCorpus(toySentences(count, seed), "columns"));

let browser: Browser;
let context: BrowserContext | undefined;
let apps = [];

async function open({ file = "page.html", script = undefined, ...options } = {}) {
  context ??= await browser.newContext({ offline: true, reducedMotion: "reduce", ...options });
  if (script) await context.addInitScript(script);
  apps.push(await Playground.open(context, path(file)));
  return apps.at(-1);
}

/** The page with a sentence of English at hand. */
async function openEnglish(text, options = {}) {
  const app = await open({ ...options, file: "english.html" });
  await app.add(path("text.txt", text));
  await app.page.waitForSelector(".choices");
  await app.rest();
  return app;
}

const wordsIn = (app) => app.texts("#words .word");
const tagsIn = (app) => app.texts("#words .tag");
const countsIn = async (app) => (await app.texts(".counts strong")).map(Number);

describe.skipIf(!CHROMIUM)("the playground", () => {
  beforeAll(async () => {
    install(path());
    installed("playground", "-o", path("page.html"));
    installed("playground", "-m", "en", "-o", path("english.html"));
    browser = await launchChromium();
  });
  afterEach(async () => {
    const faults = apps.flatMap((app) => app.faults);
    await context?.close();
    [context, apps] = [undefined, []];
    expect(faults).toEqual([]);
  });
  afterAll(() => browser.close());

  describe("correcting", () => {
    test("starts with the least certain sentence, and tags it anew around a correction", async () => {
      const text = "The dog barks loudly today. Time passes like an arrow. She reads a book.";
      const english = await load("en");
      const all = english.tagText(text).map((tokens) => tokens.map((token) => token.text));
      const app = await openEnglish(text);
      expect(await wordsIn(app)).toEqual(all[leastCertain(english, all)[0].number - 1]);

      await app.press("Time passes like an arrow.");
      await app.page.getByRole("option", { name: /^like / }).click();
      await app.page.locator("#all-tags").getByText("verb", { exact: true }).click();
      const corrected = english.tag(all[1], { hints: [null, null, "VERB"] });
      expect(corrected[1]).not.toBe(english.tag(all[1])[1]);
      await eventually(() => tagsIn(app)).toEqual(corrected);
      await app.keys("Control+z");
      await eventually(() => tagsIn(app)).toEqual(english.tag(all[1]));

      // Keys that come faster than the model's answers still act on the right word.
      const [, [second]] = Object.entries(english.marginals(all[1])[1]).sort((a, b) => b[1] - a[1]);
      await app.keys("Home", "ArrowRight", "2", "Enter");
      await eventually(() => countsIn(app)).toEqual([2, 1, 0]);
      await app.press("Export");
      await app.choose("Format", "inline");
      const tags = english.tag(all[1], { hints: [null, second] });
      const line = `${all[1].map((word, at) => `${word}/${tags[at]}`).join(" ")}\n`;
      expect(String(await app.download("Export the corpus"))).toBe(line);
      const [first, , last] = english
        .tagAll(all)
        .map((row, at) => row.map((tag, token) => `${all[at][token]}/${tag}`));
      expect(String(await app.download("Export tagged text"))).toBe(
        `${first.join(" ")}\n${line}${last.join(" ")}\n`,
      );
      // One sentence must not displace the model that the user chose.
      await app.rest();
      expect(await app.page.getByLabel("Tags suggested by").inputValue()).toBe("English");
    });

    test("a ranking that comes late does not take away a sentence whose tag is half typed", async () => {
      const script = () => {
        const post = Worker.prototype.postMessage;
        Worker.prototype.postMessage = function (message, ...rest) {
          const send = post.bind(this, message, ...rest);
          if (message.path?.[0] === "rank") self.sendRank = send;
          else send();
        };
      };
      const app = await open({ script, file: "english.html" });
      await app.add(path("text.txt", "She is here. Time passes like an arrow."));
      await app.page.waitForSelector(".choices");
      await eventually(() => app.page.evaluate("typeof sendRank")).toBe("function");
      await app.page.keyboard.type("int");
      await app.page.evaluate("sendRank()");
      await app.rest();
      await app.keys("Enter");
      await app.sees("is now INTJ", "#news");
      expect(await app.texts("#news")).toEqual(["“She” is now INTJ."]);
    });

    test("splits and joins words and sentences, and undoes it all", async () => {
      const app = await openEnglish("Icecream melts fast");
      await app.press("Split or respell word…");
      await app.page.fill("dialog textarea", "Ice\ncream");
      await app.press("Apply");
      await eventually(() => wordsIn(app)).toEqual(["Ice", "cream", "melts", "fast"]);
      await app.page.getByRole("option", { name: /^melts / }).click();
      await app.press("Start a sentence here");
      await eventually(() => app.texts(".list li")).toEqual(["Icecream", "melts fast"]);
      await app.press("Join with next sentence");
      await app.press("Join with next word");
      await eventually(() => wordsIn(app)).toEqual(["Ice", "cream melts", "fast"]);
      for (let step = 0; step < 4; step++) await app.press("Undo");
      expect(await wordsIn(app)).toEqual(["Icecream", "melts", "fast"]);
    });

    test("starts from a tagset alone, by keyboard, and keeps words and tags as text", async () => {
      const [word, tag] = ["<img/src=x/onerror=alert(1)>", "<b>N"];
      const app = await open();
      await app.press("Tagset");
      await app.page.fill("#tagset", `${tag} a <i>noun\n__proto__ verb`);
      const mayLeave = () =>
        app.page.evaluate("dispatchEvent(new Event('beforeunload', { cancelable: true }))");
      expect(await mayLeave()).toBe(false);
      await app.press("Keep the tagset");
      await app.rest();
      expect(await mayLeave()).toBe(true);
      const lines = [
        [word, "=1+1"],
        ["=1+1", word, "shnong"],
      ].map((tokens) => JSON.stringify({ tokens }));
      await app.add(path("<i>.jsonl", lines.join("\n")));
      await app.keys("Enter");
      await app.sees("has no tag yet", "#news");
      await app.page.keyboard.type("noun\nverb\n\n");
      await app.sees("Your model was trained on 1 sentence", "#news");
      await eventually(() => tagsIn(app)).toHaveLength(3);
      expect(await wordsIn(app)).toEqual(["=1+1", word, "shnong"]);
      expect(await app.texts("#all-tags div")).toEqual([`${tag} a <i>noun`, "__proto__ verb"]);
      expect(await app.page.locator("img, b, i").count()).toBe(0);
      await app.press("Export");
      await app.choose("Format", "csv");
      expect(String(await app.download("Export the corpus"))).toBe(
        `\ufeffsentence,word,tag\n1,${word},${tag}\n1,'=1+1,__proto__\n`,
      );
    });

    test("lays out Urdu from the right, though it starts with a Latin word, on a phone", async () => {
      const app = await openEnglish("BBC نے یہ خبر آج صبح دی۔", { viewport: { width: 340, height: 700 } });
      const [first, second] = await app.page.locator("#words .token").all();
      expect((await first.boundingBox()).x).toBeGreaterThan((await second.boundingBox()).x);
      await app.keys("ArrowLeft");
      await app.sees("نے", "#words [aria-selected=true]");
      for (const view of ["Correct", "Type", "Tagset", "Model", "Export"]) {
        await app.press(view);
        expect(await app.page.evaluate("document.documentElement.scrollWidth"), view).toBe(340);
      }
    });

    test("breaks no rule of accessibility that axe can check, light or dark", async () => {
      const app = await open();
      const check = async () => {
        const { violations } = await app.page.evaluate("axe.run()");
        expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
      };
      await app.page.evaluate(axe.source);
      await app.offer(toyCorpus("toy.tsv", 30), path("new.txt", "The zebra watched here."));
      await check();
      await app.press("Open");
      await app.page.waitForSelector(".choices");
      await app.rest();
      await check();
      await app.page.emulateMedia({ colorScheme: "dark" });
      for (const view of ["Correct", "Type", "Tagset", "Model", "Export"]) {
        await app.press(view);
        await check();
      }
    });
  });

  describe("training and keeping", () => {
    test("trains on what is confirmed, as the command does, and has it all after a reload or from a file", async () => {
      const app = await open();
      await app.add(
        toyCorpus("toy.tsv", 60),
        path("new.txt", "A zebra jumped. Some gnus played. Nobody came."),
      );
      await app.page.waitForSelector(".choices");
      await app.rest();
      await app.page.keyboard.type("MINE\n\n");
      await app.press("Skip");
      await app.page.keyboard.type("UNCONFIRMED\n");
      await app.press("Model");
      await app.press("Train now");
      await eventually(() => app.texts("#accuracy td:nth-child(2)")).toEqual(["61", "60"]);
      await app.rest();

      await app.page.reload();
      await eventually(() => countsIn(app)).toEqual([1, 61, 1]);
      expect(await tagsIn(app)).toContain("UNCONFIRMED");
      await app.press("Export");
      const model = await app.download("Export your model");
      const corpus = await app.download("Export the corpus");
      installed("train", path("corpus.conllu", corpus), "-o", path("command.tagloom"));
      expect(model.equals(readFileSync(path("command.tagloom")))).toBe(true);
      expect((await load(model)).labels.filter((tag) => /MINE|UNCONFIRMED/.test(tag))).toEqual(["MINE"]);

      const saved = await app.download("Save work");
      await app.press("Start afresh…");
      await app.press("Remove them");
      await app.add(path("my.tagloom", model));
      await app.sees("my.tagloom now suggests the tags", "#news");
      await app.offer(path("work.json", saved));
      await app.sees("This replaces the work that is open", "dialog");
      await app.press("Open");
      expect(JSON.parse(await app.download("Save work"))).toEqual(JSON.parse(saved));
    });

    test("offers every family of the library, and trains and opens one without probabilities", async () => {
      const app = await open();
      await app.press("Model");
      const options = app.page.getByLabel("Kind of tagger").locator("option");
      expect(await options.evaluateAll((all) => all.map(({ value }) => value))).toEqual([...TRAINERS.keys()]);
      await app.choose("Kind of tagger", "brill");
      await app.add(toyCorpus("toy.tsv", 30), path("new.txt", "the dog jumped"));
      await eventually(() => tagsIn(app)).toEqual(["DET", "NOUN", "VERB"]);
      await app.sees("In the order of the text", ".list");
    });

    test("suggests with the model that it was made for", async () => {
      const tagger = await train(
        [
          [
            ["ka", "</script>"],
            ["shnong", "N"],
          ],
        ],
        { tagger: "hmm" },
      );
      installed("playground", "-m", path("<!--<script>$&.tagloom", tagger.save()), "-o", path("given.html"));
      const app = await open({ file: "given.html" });
      await app.press("Type");
      await app.page.fill("#typed", "ka shnong");
      await eventually(() => app.texts("#tagged .tag")).toEqual(["</script>", "N"]);
      expect(await app.page.getByLabel("Tags suggested by").inputValue()).toBe("<!--<script>$&.tagloom");
    });

    test("a file does not stop a training, and Stop says that it has", async () => {
      // The workers hear nothing of training, so it lasts until it is stopped.
      const script = () => {
        const post = Worker.prototype.postMessage;
        Worker.prototype.postMessage = function (message, ...rest) {
          if (message.path?.[0] !== "trainModel") post.call(this, message, ...rest);
        };
      };
      const app = await open({ script });
      await app.add(toyCorpus("first.tsv", 20));
      await app.add(toyCorpus("second.tsv", 10, 2));
      expect(await countsIn(app)).toEqual([0, 30, 0]);
      await app.sees("Learning from 20 sentences", "#training");
      await app.press("Stop");
      await app.sees("Training was stopped", "#news");
    });

    test("a second tab follows the first", async () => {
      const first = await openEnglish("Dogs bark.");
      const second = await open({ file: "english.html" });
      await second.page.waitForSelector(".choices");
      await second.page.keyboard.type("intj\n");
      await first.page.bringToFront();
      await eventually(async () => (await tagsIn(first))[0]).toBe("INTJ");
    });

    test("two tabs that change at once overwrite nothing", async () => {
      const script = () => {
        BroadcastChannel.prototype.postMessage = () => {};
      };
      const first = await openEnglish("Dogs bark.", { script });
      const second = await open({ file: "english.html" });
      await second.page.keyboard.type("SECOND\n");
      await second.sees("SECOND", "#words");
      await second.rest();
      await first.page.keyboard.type("FIRST\n");
      await first.sees("changed in another tab", "[role=alert]");
      expect(String(await first.download("Save this work to a file"))).toContain('"tag":"FIRST"');
      await first.press("Take the other tab's work");
      await eventually(async () => (await tagsIn(first))[0]).toBe("SECOND");
      expect(await first.texts("#kept")).toEqual(["Kept in this browser"]);
    });

    test.each([
      ["does not let the page keep", "IDBFactory.prototype.open", "SecurityError"],
      ["storage is full", "IDBObjectStore.prototype.put", "QuotaExceededError"],
    ])("warns that the browser %s, and works on", async (warning, method, error) => {
      const app = await open({ script: `${method} = () => { throw new DOMException("", "${error}"); };` });
      await app.add(path("text.txt", "Dogs bark."));
      await app.sees(warning, "[role=alert]");
      expect(String(await app.download("Save this work to a file"))).toContain('"word":"bark"');
    });
  });

  describe("opening files", () => {
    test("takes every dropped file, compressed or not", async () => {
      const app = await open();
      const files = [
        ["a.txt", [...Buffer.from("Dogs bark. Cats purr.")]],
        ["b.txt.gz", [...gzipSync("Birds sing.")]],
      ];
      const dataTransfer = await app.page.evaluateHandle((files) => {
        const data = new DataTransfer();
        for (const [name, bytes] of files) data.items.add(new File([new Uint8Array(bytes)], name));
        return data;
      }, files);
      await app.page.dispatchEvent("body", "drop", { dataTransfer });
      await app.read();
      await app.press("Open");
      expect(await app.texts(".list li")).toEqual(["Dogs bark.", "Cats purr.", "Birds sing."]);
    });

    test("says what is wrong with each file that is no corpus, and keeps the model and its figures apart", async () => {
      const app = await open();
      await app.add(toyCorpus("toy.tsv", 30));
      await app.press("Model");
      await app.press("Measure its speed");
      await app.sees(/^Your model tags [\d,]+ words a second/, "#speed");
      await app.sees("for the hybrid tagger at 30 confirmed sentences", "#accuracy");
      await app.rest();
      const before = await app.download("Save work");
      const rows = Array.from(
        { length: 3000 },
        (_, row) => `Shop${row % 9},${row % 2 ? "North" : "South"},SKU${row % 900}`,
      );
      await app.offer(
        path("photo.png", Buffer.from("89504e470d0a1a0a0000", "hex")),
        path("sheet.xlsx", zipSync({ "xl/workbook.xml": new Uint8Array(9) })),
        path("cut.tagloom", (await train([[["a", "X"]]])).save().subarray(0, 60)),
        path("cut.json", before.subarray(0, 200)),
        path("sales.csv", `shop,region,item\n${rows.join("\n")}\n`),
      );
      const advice = [
        /picture/,
        /spreadsheet as CSV/,
        /model file is damaged/,
        /work is damaged/,
        /not look like a tagged corpus|looks like tags/,
      ];
      expect(await app.texts(".files li")).toEqual(advice.map((pattern) => expect.stringMatching(pattern)));
      expect(await app.page.textContent("dialog")).not.toMatch(/--[a-z]|not valid UTF-8|%/);
      expect(await app.page.getByRole("button", { name: "Open", exact: true }).isDisabled()).toBe(true);
      await app.press("Cancel");
      expect(await app.download("Save work")).toEqual(before);
      await app.choose("Tags suggested by", "English");
      await app.sees("In use: English");
      expect(await app.texts("#speed")).toEqual([""]);
    });

    test("has controls for the encoding and the column, and gives a treebank back with one tag changed", async () => {
      const treebank = (tag) =>
        [
          "# sent_id = a-1",
          "# text = Cafés can't.",
          `1\tCafés\tcafé\tNOUN\t${tag}\tNumber=Plur\t2\tnsubj\t_\t_`,
          "2-3\tcan't\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No",
          "2\tca\tcan\tAUX\tMD\t_\t0\troot\t_\tGloss=able",
          "3\tn't\tnot\tPART\tRB\t_\t2\tadvmod\t_\t_",
          "4\t.\t.\tPUNCT\t.\t_\t2\tpunct\t_\t_\n\n",
        ].join("\n");
      const app = await open();
      await app.offer(path("old.conllu", Buffer.from(treebank("NN"), "latin1")));
      await app.sees("choose its Encoding", "dialog");
      await app.choose("Encoding", "windows-1252");
      await app.choose("This file", "open");
      // A reading that fails does not take back that choice.
      await app.page.getByLabel("Column of tags").fill("XPSO");
      await app.keys("Tab");
      await app.sees("XPSO", "dialog .error");
      await app.page.getByLabel("Column of tags").fill("XPOS");
      await app.keys("Tab");
      await app.sees("tags in XPOS", "dialog");
      await app.press("Open");
      expect(await countsIn(app)).toEqual([1, 0, 0]);
      await app.page.keyboard.type("NNS\n\n");
      await app.sees("Your model was trained", "#news");
      await app.press("Export");
      const corpus = await app.download("Export the corpus");
      expect(String(corpus)).toBe(treebank("NNS"));
      const [, , , ...options] = (await app.page.textContent("code")).split(" ").slice(0, -1);
      installed("train", path("xpos.conllu", corpus), ...options, path("xpos.tagloom"));
      expect((await app.download("Export your model")).equals(readFileSync(path("xpos.tagloom")))).toBe(true);
      await app.choose("Format", "columns");
      await app.sees("Choose CoNLL-U to keep", ".warning");
      expect(parseCorpus(await app.download("Export the corpus")).labelNames).toEqual([
        "NNS",
        "MD",
        "RB",
        ".",
      ]);
      await app.press("Correct");
      await app.page.locator(".counts button", { hasText: "Confirmed" }).click();
      await app.page.click(".list li button");
      await app.press("Join with next word");
      await app.sees("lost its other CoNLL-U columns", "#failure");
    });
  });

  describe("typed text", () => {
    const HINDI = "बच्चे नदी के किनारे खेल रहे थे।";

    test("gets a hint under another script's model, and Hindi is ready on coming back", async () => {
      const app = await open({ file: "english.html" });
      await app.press("Type");
      await app.page.fill("#typed", HINDI);
      await app.sees("“English” knows almost none of these letters", ".warning");
      await app.choose("Tags suggested by", "Hindi");
      await app.rest();
      await app.page.goto("about:blank");
      await app.page.goBack();
      await app.press("Type");
      const tags = (await load("hi")).tagText(HINDI)[0].map(({ tag }) => tag);
      await eventually(() => app.texts("#tagged .tag")).toEqual(tags);
      expect(await app.texts(".warning")).toEqual([]);
    });

    test("is shown in whole sentences when long, and added in full", async () => {
      const app = await open({ file: "english.html" });
      await app.press("Type");
      await app.page.fill("#typed", "Extraordinary weavers demonstrated patterns yesterday. ".repeat(300));
      await app.sees("more words follow");
      const lines = await app.page
        .locator("#tagged p")
        .evaluateAll((all) => all.map((line) => line.children.length));
      expect(new Set(lines)).toEqual(new Set([6]));
      await app.press("Add to my sentences…");
      await app.read();
      await app.press("Open");
      expect(await countsIn(app)).toEqual([300, 0, 0]);
    });
  });
});
