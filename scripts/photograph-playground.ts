/** Takes the README's picture of the playground, on its own sample text. Usage: npx tsx scripts/photograph-playground.ts */
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { launchChromium } from "../test/support/browser.ts";
import { Playground } from "../test/support/playground.ts";

const PICTURE = "docs/images/playground.png";
const VIEWPORT = { width: 1160, height: 566 };

const folder = mkdtempSync(join(tmpdir(), "tagloom-"));
const browser = await launchChromium();
try {
  const file = join(folder, "playground.html");
  execFileSync(process.execPath, ["dist/node/cli.js", "playground", "-o", file]);
  const playground = await Playground.open(await browser.newContext({ viewport: VIEWPORT }), file);
  await playground.press("Try an English sample");
  await playground.read();
  await playground.press("Open");
  await playground.page.waitForSelector(".choices");
  await playground.rest();
  // Go to the first doubtful word, and leave nothing under the pointer.
  await playground.keys("ArrowDown");
  await playground.page.mouse.move(0, 0);
  await playground.page.screenshot({ path: PICTURE });
} finally {
  await browser.close();
  rmSync(folder, { recursive: true });
}
