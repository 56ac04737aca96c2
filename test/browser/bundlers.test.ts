/** Applications built on the packed package, with no bundler settings. */

import { mkdirSync } from "node:fs";
import { gzipSync } from "node:zlib";
import * as esbuild from "esbuild";
import type { Browser } from "playwright-core";
import { load, train } from "tagloom";
import * as vite from "vite";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { CHROMIUM, launchChromium, serveFolder } from "../support/browser.ts";
import { scratchFolder } from "../support/cli.ts";
import { installPacked } from "../support/package.ts";
import { toySentences } from "../support/toy-language.ts";

const path = scratchFolder();
const viteOptions = { root: path(), configFile: false, logLevel: "silent" } as const;
// Vite would otherwise follow the test runner's mode, and not a user's.
process.env.NODE_ENV = "production";

beforeAll(() => void installPacked(path()), 60_000);

describe("an application that only tags carries at most 60 KB gzipped before its model", () => {
  const entry = path(
    "only-tags.js",
    `import { load } from "tagloom";
    const tagger = await load(new Uint8Array(await (await fetch("my.model")).arrayBuffer()));
    console.log(tagger.tag(["a"]), tagger.tagText("A b."));`,
  );

  async function expectSmall({ annotate }, chunks: { name: string; code: string }[]) {
    const sizes = chunks
      .filter(({ name }) => !/models-\w+-/.test(name))
      .map(({ code }) => gzipSync(code).length);
    const total = sizes.reduce((sum, size) => sum + size);
    await annotate(`${total} bytes gzipped, in ${sizes.length} files`);
    expect(total).toBeLessThanOrEqual(60_000);
    expect(chunks.some(({ code }) => code.includes("WebAssembly.Module"))).toBe(true);
  }

  test("in all that Vite emits", async (context) => {
    const { output } = await vite.build({
      ...viteOptions,
      build: { write: false, rolldownOptions: { input: entry } },
    });
    await expectSmall(
      context,
      output.map(({ fileName, code }) => ({ name: fileName, code })),
    );
  });

  test("in all that esbuild emits and the application can reach", async (context) => {
    const { outputFiles, metafile } = await esbuild.build({
      entryPoints: [entry],
      absWorkingDir: path(),
      outdir: ".",
      outExtension: { ".js": ".mjs" },
      format: "esm",
      bundle: true,
      splitting: true,
      minify: true,
      metafile: true,
      write: false,
    });
    // esbuild also writes a file for each import() in code that it has dropped.
    const reached = new Set(["only-tags.mjs"]);
    for (const name of reached) for (const { path } of metafile.outputs[name].imports) reached.add(path);
    await expectSmall(
      context,
      [...reached].map((name) => ({ name, code: outputFiles.find((file) => file.path.endsWith(name)).text })),
    );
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
  }, 60_000);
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
