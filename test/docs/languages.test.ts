import { spawnSync } from "node:child_process";
import { appendFileSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { CLI, scratchFolder } from "../support/cli.ts";

const path = scratchFolder();

function blocksOf(page) {
  const text = readFileSync(new URL(`../../docs/${page}`, import.meta.url), "utf8");
  return [...text.matchAll(/^```(\w+)\n(.*?)^```$/gms)].map(([, kind, body]) => ({ kind, body }));
}

test.each(["languages.md"])("the example in %s prints what its comments say", (page) => {
  const [{ body }] = blocksOf(page);
  const { stdout } = spawnSync(process.execPath, ["--input-type=module"], { input: body, encoding: "utf8" });
  expect(stdout.trimEnd().split("\n")).toEqual([...body.matchAll(/; \/\/ (.*)/g)].map(([, line]) => line));
});

test.skipIf(process.platform === "win32")(
  "the tutorial runs as written",
  () => {
    let output = "";
    for (const { kind, body } of blocksOf("new-language.md")) {
      if (kind === "yaml") appendFileSync(path("tr.yaml"), body);
      else if (kind === "text") expect(output).toBe(body);
      else {
        const script = `set -e\ntagloom() { "$NODE" "$CLI" "$@"; }\n${body}`;
        const env = { ...process.env, NODE: process.execPath, CLI };
        const { status, stdout, stderr } = spawnSync("sh", ["-c", script], {
          cwd: path(),
          env,
          encoding: "utf8",
        });
        expect(status, stderr).toBe(0);
        output = stdout;
      }
    }
  },
  60_000,
);
