import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { scratchFolder, tagloom } from "../support/cli.ts";

const file = scratchFolder();

test.each([
  ["tokens", "the dog barks .\n"],
  ["text", "The dog barks.\n\n"],
])("a stream of %s carries on when a worker gets no memory", (format, line) => {
  const refusal = `const { isMainThread } = require("node:worker_threads");
    if (!isMainThread) WebAssembly.Memory = function () {
      require("node:fs").writeFileSync(${JSON.stringify(file(`refused-${format}`))}, "");
      throw new RangeError("could not allocate memory");
    };`;
  const env = { ...process.env, NODE_OPTIONS: `--require=${JSON.stringify(file("refuse.cjs", refusal))}` };
  const args = ["tag", file("large", line.repeat(1_000_000)), "--format", format];
  const { status, stdout, stderr } = tagloom([...args, "--threads=2"], { env });
  expect([status, existsSync(file(`refused-${format}`))], stderr).toEqual([0, true]);
  expect(stdout === tagloom([...args, "--threads=1"]).stdout).toBe(true);
});
