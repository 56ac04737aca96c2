import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { scratchFolder, tagloom } from "../../support/cli.ts";

const file = scratchFolder();

test.each([
  ["tokens", "any", "the dog barks .\n"],
  ["text", "the last", "The dog barks.\n\n"],
])("a stream of %s carries on when a worker is refused %s memory", (format, which, line) => {
  const args = ["tag", file("large", line.repeat(1_000_000)), "--format", format, "--threads=2"];
  /** Runs with a worker that is granted so many memories, and counts those that it asks for. */
  function run(granted) {
    const host = `const { Memory } = WebAssembly;
      let count = 0;
      if (!require("node:worker_threads").isMainThread) WebAssembly.Memory = function (request) {
        require("node:fs").writeFileSync(${JSON.stringify(file("asked", "0"))}, String(++count));
        if (count > ${granted}) throw new RangeError("could not allocate memory");
        return new Memory(request);
      };`;
    const env = { ...process.env, NODE_OPTIONS: `--require=${JSON.stringify(file("host.cjs", host))}` };
    return { ...tagloom(args, { env }), asked: Number(readFileSync(file("asked"), "utf8")) };
  }
  const whole = run(Infinity);
  const granted = which === "any" ? 0 : whole.asked - 1;
  const { status, stdout, stderr, asked } = run(granted);
  expect([status, asked > granted, stdout === whole.stdout], stderr).toEqual([0, true, true]);
});
