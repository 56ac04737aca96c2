import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll } from "vitest";

export const CLI = fileURLToPath(new URL("../../dist/node/cli.js", import.meta.url));

/** Node and the built command. Most runs are too short to repay V8's helper threads, or a heap that starts small. */
export const COMMAND = [process.execPath, "--single-threaded", "--min-semi-space-size=16", CLI];

/** Runs the built command, and gives its status, stdout and stderr. */
export function tagloom(args, options = {}) {
  const [node, ...command] = COMMAND;
  return spawnSync(node, [...command, ...args], { encoding: "utf8", maxBuffer: 2 ** 30, ...options });
}

/** A folder that lasts for the test file. The result maps a name to its path, and writes `contents` if given. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "tagloom-"));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return (name = "", contents = undefined) => {
    if (contents !== undefined) writeFileSync(join(folder, name), contents);
    return join(folder, name);
  };
}
