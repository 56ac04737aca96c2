/** Runs the same function in a fresh Node process or a fresh page of Chromium, where no code is yet compiled. */
import { basename } from "node:path";
import type { Browser } from "playwright-core";
import type * as tagloom from "tagloom";
import { openLibraryPage } from "../../test/support/browser.ts";
import { runProgram, scratch } from "./measure.ts";

export type Library = typeof tagloom;

export interface Host {
  /** The seconds that importing the library took. */
  importing: number;
  /** These read a scratch file. */
  bytes(name: string): Promise<Uint8Array>;
  text(name: string): Promise<string>;
}

/** It is sent as source, so it may use nothing from around it. Its input and result are JSON. */
export type Work<Input, Result> = (library: Library, host: Host, input: Input) => Promise<Result>;

/** tsx wraps each named function in a call of `__name`. */
function callOf(
  work: Work<never, unknown> | string,
  input: unknown,
  readBytes: string,
  importing: string,
): string {
  return `(async (__name, bytes) => {
    const text = async (name) => new TextDecoder().decode(await bytes(name));
    return (${work})(tagloom, { bytes, text, importing: (${importing}) / 1000 }, ${JSON.stringify(input)});
  })((named) => named, ${readBytes})`;
}

export function inNode<Input, Result>(work: Work<Input, Result> | string, input?: Input): Result {
  const script = `import { readFile } from "node:fs/promises";
    const start = performance.now();
    const tagloom = await import(${JSON.stringify(import.meta.resolve("tagloom"))});
    const result = await ${callOf(work, input, "(name) => readFile(new URL(name, import.meta.url))", "performance.now() - start")};
    console.log(JSON.stringify(result));`;
  return JSON.parse(runProgram([process.execPath, scratch("work.mjs", script)]).stdout);
}

export async function inChromium<Input, Result>(
  browser: Browser,
  work: Work<Input, Result> | string,
  input?: Input,
): Promise<Result> {
  const page = await openLibraryPage(browser, { isolated: true });
  await page.route("**/files/*", (route) =>
    route.fulfill({ path: scratch(decodeURI(basename(route.request().url()))) }),
  );
  const readBytes = `async (name) => (await fetch("files/" + name)).bytes()`;
  // The page holds only the module that imports the library, and such a module runs before DOMContentLoaded.
  const timing = `performance.getEntriesByType("navigation")[0]`;
  const importing = `${timing}.domContentLoadedEventStart - ${timing}.responseEnd`;
  return page.evaluate<Result>(callOf(work, input, readBytes, importing)).finally(() => page.close());
}
