/**
 * Runs the README's and the docs' `js`, `ts` and `sh` blocks against the packed package. A page's blocks run in
 * order, in a folder of their own that holds the files of support/example-files.ts.
 *
 * After a statement, a comment that is a JSON array is its value. After console.log, a comment is its output.
 */
import { execFile } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import { transformSync } from "esbuild";
import { beforeAll, expect, test } from "vitest";
import { scratchFolder } from "../support/cli.ts";
import { exampleFiles } from "../support/example-files.ts";
import { installPacked, ROOT } from "../support/package.ts";

/** language-docs.test.ts runs these. */
const TESTED_APART = ["languages.md", "new-language.md"];
/** Commands for a clone of the repository or for a cluster. */
const NEEDS_MORE = /^(?:\w+=\S+ +)*(?:npm|npx tsx|git|pip|spark-submit|examples\/).*$/gm;

const path = scratchFolder();
let files: Awaited<ReturnType<typeof exampleFiles>>;
beforeAll(async () => {
  installPacked(path());
  files = await exampleFiles();
}, 60_000);

function examplesOf(page) {
  const text = readFileSync(join(ROOT, page), "utf8").replaceAll("\\\n", "");
  return [...text.matchAll(/^```(js|ts|sh)\n(.*?)^```$(?:\n\n```text\n(.*?)^```$)?/gms)]
    .map(([, kind, body, output]) => ({
      kind,
      output,
      body: kind === "sh" ? body.replace(NEEDS_MORE, "") : body,
    }))
    .filter(({ body }) => body.trim());
}

const docs = readdirSync(join(ROOT, "docs")).filter(
  (name) => name.endsWith(".md") && !TESTED_APART.includes(name),
);
const pages = ["README.md", ...docs.map((name) => `docs/${name}`)].filter(
  (page) => examplesOf(page).length > 0,
);

test.for(pages)("the examples in %s run", { concurrent: true, timeout: 300_000 }, async (page) => {
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(path(`${page}/${name}`)), { recursive: true });
    path(`${page}/${name}`, contents);
  }
  const env = { ...process.env, PATH: path("node_modules/.bin") + delimiter + process.env.PATH };
  const run = async (program, args) =>
    (await promisify(execFile)(program, args, { cwd: path(page), env })).stdout;
  for (const { kind, body, output } of examplesOf(page)) {
    if (kind === "sh") {
      const printed = await run("bash", ["-eo", "pipefail", "-c", `exec </dev/null\n${body}`]);
      if (output) expect(printed).toBe(output);
      continue;
    }
    const checked = body.replace(
      /^(?!console\.log|const )(\S.*); \/\/ (\[".*"\])$/gm,
      "deepStrictEqual($1, $2);",
    );
    const { code } = transformSync(`import { deepStrictEqual } from "node:assert";\n${checked}`, {
      loader: kind,
    });
    const printed = await run(process.execPath, [path(`${page}/example.js`, code)]);
    const promised = [...body.matchAll(/^console\.log.*; \/\/ (.*)$/gm)].map(([, line]) => line);
    expect(printed.split("\n")).toEqual(expect.arrayContaining(promised));
  }
});
