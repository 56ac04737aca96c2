/** Serves folders on this machine and opens them in Chromium, for the tests and the benchmarks. */
import { existsSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Browser, chromium, type Page } from "playwright-core";
import { preview } from "vite";

export const BROWSER_BUILD = fileURLToPath(new URL("../../dist/browser", import.meta.url));

function findProgram(...names: string[]): string | undefined {
  return process.env.PATH?.split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find(existsSync);
}

export const CHROMIUM: string | undefined =
  process.env.CHROMIUM ?? findProgram("chromium", "chromium-browser");
export const FIREFOX: string | undefined = process.env.FIREFOX ?? findProgram("firefox-esr", "firefox");

const ISOLATION = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

export interface Site {
  url: string;
  close(): Promise<void>;
}

/** This list replaces Playwright's own, so it repeats what we need of that. */
const DISABLED_FEATURES = [
  // Each of these starts renderers for every window, though nobody sees them.
  ...["WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "SpareRendererForSitePerProcess"],
  // Playwright's, which keep the browser off the network.
  ...["AimEnabled", "MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints", "PreconnectToSearch"],
  // Playwright's, which keep navigating and closing predictable.
  ...[
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "DestroyProfileOnBrowserClose",
    "HttpsUpgrades",
    "PaintHolding",
  ],
];

export function launchChromium(): Promise<Browser> {
  return chromium.launch({ executablePath: CHROMIUM, args: [`--disable-features=${DISABLED_FEATURES}`] });
}

/** Serves a folder's files as they are. */
export async function serveFolder(folder: string, { isolated = false } = {}): Promise<Site> {
  const server = await preview({
    configFile: false,
    root: folder,
    appType: "mpa",
    logLevel: "silent",
    build: { outDir: "." },
    preview: { host: "127.0.0.1", port: 0, headers: isolated ? ISOLATION : {} },
  });
  const { port } = server.httpServer.address() as AddressInfo;
  return { url: `http://127.0.0.1:${port}/`, close: () => server.close() };
}

/** Opens a page that has imported the browser build, with a plain module script, as the global `tagloom`. */
export async function openLibraryPage(browser: Browser, { isolated = false } = {}): Promise<Page> {
  const site = await serveFolder(BROWSER_BUILD, { isolated });
  const page = await browser.newPage();
  page.on("close", site.close);
  await page.route(site.url, (route) =>
    route.fulfill({
      contentType: "text/html",
      headers: isolated ? ISOLATION : {},
      body: '<script type="module">import * as tagloom from "./index.js"; self.tagloom = tagloom;</script>',
    }),
  );
  await page.goto(site.url);
  return page;
}

/** Calls `work(tagloom, input)` on such a page. `work` may use nothing from around it, and `input` is JSON. */
export function runInPage<Input, Result>(
  page: Page,
  work: (tagloom: never, input: Input) => Promise<Result>,
  input: Input,
): Promise<Result> {
  return page.evaluate(`(${work})(tagloom, ${JSON.stringify(input)})`);
}
