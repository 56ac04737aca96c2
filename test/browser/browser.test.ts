/** The browser build beside Node's: each function here runs in both, and must give the same answer. */
import type { Browser, Page } from "playwright-core";
import * as inNode from "tagloom";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { TRAINERS } from "../../src/taggers/fitting/trainers.ts";
import { CHROMIUM, launchChromium, openLibraryPage, runInPage } from "../support/browser.ts";
import { madeUpSentences } from "../support/made-up-language.ts";

/** Enough tokens for `train` to start a second thread. */
const SENTENCES = madeUpSentences(1, 900);
const TEXT = "Time flies like an arrow. Dr. Rao can't come to Zürich! वह घर गया।";

async function trainAndTag(tagloom, { sentences, tagger }) {
  // Each pass runs the same code, and a network's are slow.
  const maxPasses = tagger === "lstm" ? 2 : undefined;
  const trained = await tagloom.train(sentences, { tagger, maxPasses, threads: 2 });
  const digest = await crypto.subtle.digest("SHA-256", trained.save());
  const words = sentences.slice(0, 30).map((sentence) => sentence.map(([word]) => `new${word}`));
  return { model: new Uint8Array(digest).join(), tags: trained.tagAll(words) };
}

async function tagEnglish(tagloom, text) {
  return (await tagloom.load("en")).tagText(text, { confidence: true });
}

async function useTheRest(tagloom, { sentences, text }) {
  const { results } = await tagloom.compare(sentences, { taggers: ["baseline", "hmm"], folds: 2 });
  let streamed = "";
  for await (const bytes of tagloom.tagStream(await tagloom.load("en"), [text]))
    streamed += new TextDecoder().decode(bytes);
  const crf = await tagloom.train(sentences.slice(0, 50), { template: "U0:%x[0,0]\nB\n" });
  return {
    accuracies: results.map(({ accuracy }) => accuracy),
    streamed,
    csv: tagloom.formatCorpus(tagloom.parseCorpus('word,tag\n"a,b",X\nघर,Y\n', { format: "csv" }), "csv"),
    language: await tagloom.loadLanguage("trp"),
    foreign: (await tagloom.load(tagloom.exportModel(crf, "crfpp"))).tag(["w1a", "w2b"]),
  };
}

const answers = new Map();

/** What `work` gives in Node, worked out once for both kinds of page. */
function answerInNode(work, input) {
  const key = `${work.name} ${JSON.stringify(input)}`;
  if (!answers.has(key)) answers.set(key, work(inNode, input));
  return answers.get(key);
}

describe.skipIf(!CHROMIUM)("in Chromium", () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser.close());

  describe.each([{ isolated: false }, { isolated: true }])("isolated: $isolated", ({ isolated }) => {
    let page: Page;
    beforeAll(async () => {
      page = await openLibraryPage(browser, { isolated });
    });
    const inPage = (work, input) => runInPage(page, work, input);
    const expectAsInNode = async (work, input) => {
      const [found, expected] = await Promise.all([inPage(work, input), answerInNode(work, input)]);
      expect(found).toEqual(expected);
    };

    test("tags as Node does", () => expectAsInNode(tagEnglish, TEXT));

    test.each([...TRAINERS.keys()])("%s trains to Node's bytes", (tagger) =>
      expectAsInNode(trainAndTag, { sentences: SENTENCES, tagger }),
    );

    test("compares, streams, and reads CSV, language packs and foreign models as Node does", () =>
      expectAsInNode(useTheRest, { sentences: SENTENCES, text: TEXT }));

    test("trains in one worker, with helpers only when isolated, and ends them", async () => {
      await expect.poll(() => page.workers().length, { timeout: 20_000 }).toBe(0);
      let started = 0;
      page.on("worker", () => started++);
      await inPage(trainAndTag, { sentences: SENTENCES, tagger: "crf" });
      expect(started).toBe(isolated ? 2 : 1);
      await expect.poll(() => page.workers().length, { timeout: 20_000 }).toBe(0);
    });

    test("shares the default tagger's folds and runs with a helper, isolated or not", async () => {
      let started = 0;
      page.on("worker", () => started++);
      await inPage(trainAndTag, { sentences: SENTENCES, tagger: "hybrid" });
      expect(started).toBe(2);
    });

    test("aborts, and raises typed errors", async () => {
      const outcomes = await inPage(async (tagloom, sentences) => {
        const stop = new AbortController();
        return [
          await tagloom
            .train(sentences, { signal: stop.signal, onProgress: () => stop.abort() })
            .catch((error) => error.name),
          await tagloom.train([]).catch((error) => error instanceof tagloom.InputError),
          await tagloom.load("absent.model").catch((error) => error instanceof tagloom.ModelError),
        ];
      }, SENTENCES);
      expect(outcomes).toEqual(["AbortError", true, true]);
    });

    test("trains and tags inside a Web Worker", async () => {
      const input = { sentences: SENTENCES, tagger: "crf" };
      const script = `import * as tagloom from "${page.url()}index.js";
        postMessage(await (${trainAndTag})(tagloom, ${JSON.stringify(input)}).catch(String));`;
      const found = await page.evaluate((script) => {
        const address = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
        const worker = new Worker(address, { type: "module" });
        return new Promise((resolve) => worker.addEventListener("message", ({ data }) => resolve(data)));
      }, script);
      expect(found).toEqual(await answerInNode(trainAndTag, input));
    });
  });

  test("a page can hold 100 default taggers at work, and past its host's limit gets a LimitError", async () => {
    const page = await openLibraryPage(browser);
    const tagger = await inNode.train(SENTENCES.slice(0, 20));
    const { count, tags, error } = await page.evaluate(async (bytes) => {
      const held = [];
      let error: string | undefined;
      try {
        while (held.length < 300) {
          const loaded = await self.tagloom.load(bytes);
          loaded.tagText("w1a w2b");
          held.push(loaded);
        }
      } catch (thrown) {
        error = thrown.name;
      }
      return { count: held.length, tags: held.map((each) => each.tag(["w1a"])[0]), error };
    }, tagger.save());
    expect(count).toBeGreaterThanOrEqual(100);
    expect([...new Set(tags)]).toEqual(tagger.tag(["w1a"]));
    expect(error).toBe(count < 300 ? "LimitError" : undefined);
  });

  test("a page can load and drop 1,000 models", async () => {
    const page = await openLibraryPage(browser);
    const tagger = await inNode.train(SENTENCES.slice(0, 20));
    const tags = await page.evaluate(async (bytes) => {
      const seen = new Set();
      for (let count = 0; count < 1000; count++) seen.add((await self.tagloom.load(bytes)).tag(["w1a"])[0]);
      return [...seen];
    }, tagger.save());
    expect(tags).toEqual(tagger.tag(["w1a"]));
  });
});
