import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";

const examples = ["crf.md", "library.md"].flatMap((page) => {
  const text = readFileSync(new URL(`../../docs/${page}`, import.meta.url), "utf8");
  return [...text.matchAll(/^```js\n(.*?)^```$/gms)].map(([, body], index) => [page, index + 1, body]);
});

test.each(examples)("%s, example %i, prints what its comments say", (_, __, body) => {
  const { stdout, stderr } = spawnSync(process.execPath, ["--input-type=module"], {
    input: body,
    encoding: "utf8",
  });
  expect(stdout.trimEnd().split("\n"), stderr).toEqual(
    [...body.matchAll(/; \/\/ (.*)/g)].map(([, line]) => line),
  );
});
