/** Applications built on the installed package, with no bundler settings. */

import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { basename, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import * as esbuild from "esbuild";
import type { Browser } from "playwright-core";
import { load, train } from "tagloom";
import * as vite from "vite";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { TRAINERS } from "../../src/taggers/fitting/trainers.ts";
import { CHROMIUM, launchChromium, serveFolder } from "../support/browser.ts";
import { scratchFolder } from "../support/cli.ts";
import { install } from "../support/package.ts";
import { toySentences } from "../support/toy-language.ts";

const path = scratchFolder();
const viteOptions = { root: path(), configFile: false, logLevel: "silent" } as const;
// Vite would otherwise follow the test runner's mode, and not a user's.
process.env.NODE_ENV = "production";

beforeAll(() => install(path()));

describe.each(["Vite", "esbuild"])("an application that only tags, as %s builds it", (bundler) => {
  const entry = path(
    "only-tags.js",
    `import { load } from "tagloom";
    load(globalThis.model).then((tagger) => {
      tagger.tag(["a"]);
      tagger.tagText("A b.");
      console.log(JSON.stringify(globalThis.downloaded));
    });`,
  );
  const chunks = new Map();

  async function build() {
    if (bundler === "Vite") {
      const output = { entryFileNames: "only-tags.mjs", chunkFileNames: "[name]-[hash].mjs" };
      const result = await vite.build({
        ...viteOptions,
        build: { write: false, modulePreload: false, rolldownOptions: { input: entry, output } },
      });
      return result.output.map(({ fileName, code }) => [fileName, code]);
    }
    const { outputFiles } = await esbuild.build({
      entryPoints: [entry],
      outdir: path(),
      outExtension: { ".js": ".mjs" },
      format: "esm",
      bundle: true,
      splitting: true,
      minify: true,
      write: false,
    });
    return outputFiles.map((file) => [basename(file.path), file.text]);
  }

  beforeAll(async () => {
    mkdirSync(path(bundler));
    for (const [name, code] of await build()) {
      chunks.set(name, code);
      path(`${bundler}/${name}`, `globalThis.downloaded.push("${name}");${code}`);
    }
  });

  /** Runs it, and gives the code of the files that it loaded, but for an embedded model's. */
  function downloadsFor(model) {
    const script = `globalThis.downloaded = []; globalThis.model = ${model}; import("./only-tags.mjs")`;
    const names = JSON.parse(execFileSync(process.execPath, ["-e", script], { cwd: path(bundler) }));
    return names.filter((name) => !name.startsWith("models-")).map((name) => chunks.get(name));
  }

  test("downloads at most 60 KB gzipped and one kernel module, beside en itself", async ({ annotate }) => {
    const files = downloadsFor('"en"');
    const total = files.reduce((sum, code) => sum + gzipSync(code).length, 0);
    await annotate(`${total} bytes gzipped, in ${files.length} files`);
    expect(total).toBeLessThanOrEqual(60_000);
    // Each embedded module has this field.
    expect(files.join().match(/limitsAt:\d+/g)).toHaveLength(1);
  });

  test("downloads another family's code only with a model of it", () => {
    const forEnglish = new Set(downloadsFor('"en"'));
    for (const family of [...TRAINERS.keys()].filter((name) => name !== "crf" && name !== "hybrid")) {
      const file = JSON.stringify(resolve(`test/fixtures/models/2/${family}.tagloom`));
      const more = downloadsFor(`fs.readFileSync(${file})`).filter((code) => !forEnglish.has(code));
      // Its stored form has its name.
      expect(more.join(), family).toMatch(new RegExp(`["\`]${family}["\`]`));
    }
  });
});

describe.skipIf(!CHROMIUM)("an application tags and trains, on its page and in its own worker", () => {
  const sentences = toySentences(40);
  let browser: Browser;
  let expected: unknown[];
  beforeAll(async () => {
    mkdirSync(path("src"));
    path("index.html", '<script type="module" src="/src/main.js"></script>');
    path(
      "src/work.js",
      `import { load, train } from "tagloom";
      export const work = async () => [
        (await load("en")).tag(["Time", "flies"]),
        (await train(${JSON.stringify(sentences)}, { lang: "en" })).save().join(),
      ];`,
    );
    path(
      "src/worker.js",
      'import { work } from "./work.js"; work().then(postMessage, (error) => postMessage(error.stack));',
    );
    path(
      "src/main.js",
      `import { work } from "./work.js";
      const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
      self.results = Promise.all([work(), new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data)))]);`,
    );
    expected = [
      (await load("en")).tag(["Time", "flies"]),
      (await train(sentences, { lang: "en" })).save().join(),
    ];
    browser = await launchChromium();
  });
  afterAll(() => browser.close());

  async function expectResults(url) {
    const page = await browser.newPage();
    await page.goto(url);
    expect(await page.evaluate("self.results")).toEqual([expected, expected]);
    await page.close();
  }

  test("under Vite's development server", async ({ onTestFinished }) => {
    const server = await vite.createServer({ ...viteOptions, server: { host: "127.0.0.1", port: 0 } });
    onTestFinished(() => server.close());
    await server.listen();
    await expectResults(server.resolvedUrls.local[0]);
  });

  test("as Vite builds it", async ({ onTestFinished }) => {
    await vite.build(viteOptions);
    const site = await serveFolder(path("dist"));
    onTestFinished(site.close);
    await expectResults(site.url);
  });
});
