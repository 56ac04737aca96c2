/**
 * Runs every example in the README and the manual against an installed package, and checks that each page shows what
 * its examples print. With `-u`, vitest writes the real output into the pages instead.
 *
 * A page's blocks run in order, in a folder of their own that starts as a copy of examples/samples:
 *
 *   ```sh                 is run by bash.
 *   ```js                 is run by Node. Each `console.log(…);` has the line that it prints as its comment.
 *   ```text               is the standard output of the block above. A last line of `...` stands for the rest.
 *   ```KIND file=NAME     is added to the end of that file.
 */
import { execFileSync } from "node:child_process";
import { appendFileSync, cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { scratchFolder } from "../support/cli.ts";
import { install, ROOT } from "../support/package.ts";

const BLOCK = /^```(\w*)(?: file=(\S+))?\n(.*?)^```$/gms;
const LOGGED_LINE = /(?<=^ *console\.log\(.*\); \/\/ ).*/gm;
/** Commands that install or build, or that need a cluster or corpora that are not in the repository. */
const NOT_RUN = /^(?:\w+=\S+ +)*(?:npm|npx tsx|cd|spark-submit|examples\/cluster)\b.*$/gm;
/** These processes are too short to repay an optimising compiler, which would take a third of their time. */
const NODE_FLAGS = ["--no-opt", "--single-threaded"];
const PRELUDE = `tagloom() { "$NODE" ${NODE_FLAGS.join(" ")} "$CLI" "$@"; }; npx() { "$@"; }`;

const pages = ["README.md", ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`)].filter((name) =>
  name.endsWith(".md"),
);

const path = scratchFolder();
beforeAll(() => install(path()));
const CLI = path("node_modules/.bin/tagloom");

/** The papers' page reads corpora that the reader must supply. These stand-ins have a tag of each pack that it names. */
function addStandIns(folder) {
  const retagged = (name) =>
    readFileSync(join(folder, name), "utf8").replaceAll("NOUN", "NNC").replaceAll("ADJ", "N_NN");
  const standIns = { "khasi.txt": "test.tsv", "train.txt": "train.tsv", "test.txt": "test.tsv" };
  for (const [name, sample] of Object.entries(standIns)) writeFileSync(join(folder, name), retagged(sample));
}

function run(kind, body, cwd) {
  const [program, ...args] =
    kind === "js"
      ? [process.execPath, ...NODE_FLAGS, "--input-type=module", "-e", body]
      : ["bash", "-eo", "pipefail", "-c", `${PRELUDE}\n${body.replace(NOT_RUN, "")}`];
  const env = { ...process.env, NODE: process.execPath, CLI };
  // This drops a byte-order mark, which a terminal would not show.
  return new TextDecoder().decode(execFileSync(program, args, { cwd, env, stdio: "pipe" }));
}

function withLoggedLines(code, printed) {
  const lines = printed.split("\n");
  const filled = code.replace(LOGGED_LINE, () => lines.shift());
  expect(lines.join(""), "output that no comment shows").toBe("");
  return filled;
}

/** As much of the output as the page means to show. */
function excerpt(printed, shown) {
  if (!shown.endsWith("\n...\n")) return printed.replace(/\n*$/, "\n");
  const lineCount = shown.split("\n").length - 2;
  return `${printed.split("\n").slice(0, lineCount).join("\n")}\n...\n`;
}

/** Runs a page's examples, and gives the page with their real output in place of what it shows. */
function withRealOutput(text, folder) {
  let printed = "";
  return text.replace(BLOCK, (block, kind, file, body) => {
    if (file) appendFileSync(join(folder, file), body);
    else if (kind === "sh" || kind === "js") printed = run(kind, body, folder);
    else if (kind === "text") return `\`\`\`text\n${excerpt(printed, body)}\`\`\``;
    else expect(["html", "http"], "a kind of block that is not run").toContain(kind);
    return kind === "js" ? withLoggedLines(block, printed) : block;
  });
}

test.skipIf(process.platform === "win32").each(pages)("%s shows what its examples print", async (page) => {
  const folder = path(page);
  cpSync(join(ROOT, "examples/samples"), folder, { recursive: true });
  cpSync(join(ROOT, "examples"), join(folder, "examples"), { recursive: true });
  addStandIns(folder);
  const file = join(ROOT, page);
  await expect(withRealOutput(readFileSync(file, "utf8"), folder)).toMatchFileSnapshot(file);
});
