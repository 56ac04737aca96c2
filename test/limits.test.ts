import { readFileSync } from "node:fs";
import crc32 from "crc-32";
import { findPhrases, LIMITS, LimitError, load, parseCorpus, tagStream, UsageError } from "tagloom";
import { expect, test } from "vitest";
import { boundaryAfter, isBlank, splitBlocks } from "../src/formats/lines.ts";
import { Arena } from "../src/runtime/arena.ts";
import { scratchFolder, tagloom } from "./support/cli.ts";
import { fitHere } from "./support/fit-here.ts";
import { toySentences } from "./support/toy-language.ts";

const file = scratchFolder();
const model = (await fitHere(toySentences(40), { tagger: "crf" })).save();

/** Sentences of 10 tokens, with this many different words and tags. */
const corpusOf = (tokens, words, tags) =>
  Array.from({ length: tokens / 10 }, (_, sentence) =>
    Array.from({ length: 10 }, (_, at) => [
      `w${(10 * sentence + at) % words}`,
      `T${(10 * sentence + at) % tags}`,
    ]),
  );

const REFUSALS: Record<keyof typeof LIMITS, () => unknown> = {
  treeLength() {
    const text = `(S (X a))\n(S ${"(X a)\n".repeat(LIMITS.treeLength)}`;
    expect(() => parseCorpus(text)).toThrow(/^line 2: .* longer than 1000000 characters/);
  },
  treeDepth() {
    const nested = (depth) => `${"(X ".repeat(depth)}a${")".repeat(depth)}`;
    expect(parseCorpus(nested(LIMITS.treeDepth)).tokens).toHaveLength(1);
    expect(() => parseCorpus(nested(LIMITS.treeDepth + 1))).toThrow(/^line 1: .* 1000 brackets deep/);
  },
  xmlDepth() {
    const nested = (depth) => `${"<x>".repeat(depth)}a${"</x>".repeat(depth)}`;
    expect(parseCorpus(nested(LIMITS.xmlDepth)).tokens).toHaveLength(1);
    expect(() => parseCorpus(nested(LIMITS.xmlDepth + 1))).toThrow(/^line 1: .* 1000 deep/);
  },
  recordBytes() {
    const table = `id,text\n${"x".repeat(2 ** 16)},${"a b c".repeat(LIMITS.recordBytes / 2 ** 16 + 1)}\n`;
    expect(() => parseCorpus(table, { textColumn: "text" })).toThrow(/^line 2: .* over 256 MB/);
  },
  async patternLength() {
    const tagger = await load("en");
    expect(() => findPhrases(tagger, "", "(".repeat(LIMITS.patternLength + 1))).toThrow(/1000 characters/);
  },
  async patternTags() {
    const tagger = await load("en");
    expect(findPhrases(tagger, "", `NOUN{${LIMITS.patternTags}}`)).toEqual([]);
    expect(() => findPhrases(tagger, "", "(NOUN{99}){99999999}")).toThrow(/more than 100 tags/);
  },
  async labels() {
    await expect(fitHere(corpusOf(4100, 10, LIMITS.labels + 1), {})).rejects.toThrow(
      /4097 different tags.* 4096/,
    );
  },
  async weights() {
    const options = { template: "U0:%x[0,0]\nB1:%x[0,0]" };
    await expect(fitHere(corpusOf(1000, 500, 500), options)).rejects.toThrow(
      /40,000,000.*B1:%x\[0,0\] on template line 2/,
    );
  },
  async svmTokenLabels() {
    await expect(fitHere(corpusOf(30_000, 10, 4000), { tagger: "svm" })).rejects.toThrow(
      /tags is past .* 100,000,000/,
    );
  },
  async svmTokenFeatures() {
    const options = {
      tagger: "svm",
      kernel: "polynomial",
      template: Array.from({ length: 2001 }, (_, at) => `U${at}:%x[0,0]`).join("\n"),
    };
    await expect(fitHere(corpusOf(200_000, 10, 2), options)).rejects.toThrow(
      /features is past .* 400,000,000/,
    );
  },
  sentenceTokens() {
    const text = `a\tX\n\n${"a\tX\n".repeat(LIMITS.sentenceTokens + 1)}`;
    expect(() => parseCorpus(text, { format: "columns" })).toThrow(/line 3: .*more than 2000000 tokens/);
  },
  async taggings() {
    const tagger = await load(model);
    const tooMany = LIMITS.taggings + 1;
    expect(tagger.nBest(Array(8).fill("light"), LIMITS.taggings)).toHaveLength(LIMITS.taggings);
    expect(() => tagger.nBest(["a"], tooMany)).toThrow(UsageError);
    await expect(tagStream(tagger, ["a"], { nbest: tooMany }).next()).rejects.toThrow(UsageError);
    for (const command of ["tag", "crf_test"]) {
      const result = tagloom([command, "-m", file("model", model), "--nbest", `${tooMany}`], {
        input: "a\n",
      });
      expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining("limit of 10000") });
    }
  },
  async taggingTokens() {
    for (const tagger of ["crf", "hmm"]) {
      const loaded = await load((await fitHere(toySentences(40), { tagger })).save());
      expect(() => loaded.nBest(Array(2001).fill("light"), LIMITS.taggings)).toThrow(LimitError);
    }
  },
  lineBytes() {
    const text = `a\tX\n${"a".repeat(LIMITS.lineBytes + 1)}\tX\n`;
    expect(() => parseCorpus(text, { format: "columns" })).toThrow(/line 2: .*longer than 64 MB/);
  },
  async modelBytes() {
    const claimed = Buffer.from(model);
    claimed.writeUInt32LE(LIMITS.modelBytes + 1, 16);
    claimed.writeInt32LE(crc32.buf(claimed.subarray(16)), 12);
    await expect(load(claimed)).rejects.toThrow(LimitError);
  },
  memoryBytes() {
    const arena = new Arena(new WebAssembly.Memory({ initial: 1, maximum: 65536 }));
    expect(() => arena.allocate(LIMITS.memoryBytes + 1)).toThrow(/4096 MB of WebAssembly memory/);
  },
};

test.each(Object.keys(LIMITS))("input past the limit on %s is refused", (name) => REFUSALS[name]());

test("the manual lists every limit", () => {
  const listed = [...readFileSync("docs/limits.md", "utf8").matchAll(/^\| `(\w+)`/gm)].map(
    ([, name]) => name,
  );
  expect(listed.toSorted()).toEqual(Object.keys(LIMITS).toSorted());
});

test("many taggings of many sentences come in small pieces, each sentence's as it has alone", async () => {
  const tagger = await load(model);
  const sentences = Array.from({ length: 300 }, (_, at) => ["the", `dog${at}`, "walk", "slowly"]);
  const text = sentences.map((words) => `${words.join("\n")}\n\n`).join("");
  const chunks = [];
  for await (const chunk of tagStream(tagger, [text], {
    nbest: 500,
    format: "columns",
    to: "jsonl",
    threads: 1,
  }))
    chunks.push(Buffer.from(chunk));
  expect(chunks.length).toBeGreaterThan(2);
  const lines = Buffer.concat(chunks).toString().trim().split("\n");
  expect(lines.map((line) => JSON.parse(line).nbest.at(-1).tags)).toEqual(
    sentences.map((words) => tagger.nBest(words, 500).at(-1).tags),
  );
});

test("a block stays within a few sentences when they are longer than the size wanted", () => {
  const sentence = `${"word\n".repeat(30)}\n`;
  const bytes = Buffer.from(sentence.repeat(1000));
  for (const wanted of [1, 7, 30, 100]) {
    const [block] = splitBlocks(bytes, { lastBoundary: boundaryAfter(isBlank) }, wanted);
    expect([1, 2, 3, 4]).toContain(block.length / sentence.length);
  }
});
