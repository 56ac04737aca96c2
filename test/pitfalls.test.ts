/** Faults that other taggers are known for, where no one part's own tests would show them. */
import { readdirSync, readFileSync } from "node:fs";
import { exportModel, load, previewTemplates } from "tagloom";
import { expect, test } from "vitest";
import { scratchFolder, tagloom } from "./support/cli.ts";
import { fitHere } from "./support/fit-here.ts";
import { toySentences } from "./support/toy-language.ts";

const file = scratchFolder();
const ODD = ["constructor", "__proto__", "BOS", "__BOS__", ":", "#", "_", "_B-1", "संज्ञा", "😀", "nn", "NN"];
const odd = [ODD, ODD.toReversed()].map((words) => words.map((word) => [word, word]));
const TEMPLATE = "U0:%x[0,0]\nB";

test("words and tags that mean something to the host survive export", async () => {
  const tagger = await fitHere(odd, { template: TEMPLATE });
  expect((await load(exportModel(tagger, "crfpp"))).tag(ODD)).toEqual(ODD);
  expect((await load(exportModel(tagger, "crfsuite"))).tag(ODD.map((word) => [`U0:${word}`]))).toEqual(ODD);
});

test("and survive the commands' JSON", () => {
  const corpus = file("odd.jsonl", `${JSON.stringify({ tokens: ODD, tags: ODD })}\n`.repeat(2));
  const run = (...args) => JSON.parse(tagloom(args).stdout.split("\n")[0]);
  expect(run("train", corpus, "--tagger", "crf", "-o", file("odd"), "--json").tags).toBe(ODD.length);
  expect(run("tag", corpus, "-m", file("odd"), "--marginals").tags).toEqual(ODD);
  const { accuracy, tags } = run("eval", corpus, "-m", file("odd"), "--json");
  expect([accuracy, tags.map(({ tag }) => tag).sort()]).toEqual([1, ODD.toSorted()]);
  expect(run("stats", corpus, "--json")).toMatchObject({ types: ODD.length, tags: ODD.length });
});

test.each([[[]], [["--marginals"]]])("tag %j keeps the user's spelling and joiners", async (flags) => {
  const words = ["\u095c", "\u0921\u093c", "क्\u200dष", "क्\u200cष"];
  const model = file(
    "letters",
    (await fitHere([[["\u095c", "A"]], [["क्ष", "B"]]], { tagger: "crf" })).save(),
  );
  const input = words.map((word) => `${word}\n\n`).join("");
  const { stdout } = tagloom(["tag", "-m", model, "--format", "columns", ...flags], { input });
  const rows = stdout.trim().split("\n\n");
  expect(rows.map((row) => row.split("\t").slice(0, 2))).toEqual(words.map((word, at) => [word, "AABB"[at]]));
});

test("affixes never cut a code point", () => {
  const { tokens } = previewTemplates("Up:%prefix[0,0,1]\nUs:%suffix[0,0,1]", [[["𑄌a𑄦", "X"]]]);
  expect(tokens[0].attributes).toEqual(["Up:𑄌", "Us:𑄦"]);
});

test("nothing depends on the host's own rules for splitting, sorting or casing text", () => {
  const sources = readdirSync("src", { recursive: true }).filter((name) =>
    /^(?!generated).*\.ts$/.test(name),
  );
  const hostRules = /Intl\.(Segmenter|Collator)|\.localeCompare\(|\.toLocale(Lower|Upper)Case\(/;
  expect(sources.length).toBeGreaterThan(100);
  expect(sources.filter((name) => hostRules.test(readFileSync(`src/${name}`, "utf8")))).toEqual([]);
});

test("a template file as people save it gives the clean one's model", () => {
  const rows = toySentences(30).map((sentence) => sentence.map((row) => `${row.join("\t")}\n`).join(""));
  const corpus = file("toy.tsv", rows.join("\n"));
  const [clean, untidy] = [`${TEMPLATE}\n`, `\ufeff U0:%x[0,0] \r\n#${"x".repeat(100_000)}\r\n\r\n\tB`].map(
    (text) => {
      expect(
        tagloom(["train", corpus, "--template", file("template", text), "-o", file("model")]).status,
      ).toBe(0);
      return readFileSync(file("model"));
    },
  );
  expect(untidy).toEqual(clean);
});
