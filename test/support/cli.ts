import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll } from "vitest";

export const CLI = fileURLToPath(new URL("../../dist/node/cli.js", import.meta.url));

/** Runs the built command, and gives its status, stdout and stderr. */
export function tagloom(args, options = {}) {
  return spawnSync(process.execPath, [CLI, ...args], { encoding: "utf8", maxBuffer: 2 ** 30, ...options });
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
