import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readTrie } from "../../src/compat/crfpp/trie-reader.ts";
import { buildTrie } from "../../src/compat/crfpp/trie-writer.ts";
import { toStoredModel, writeCrfppText } from "../../src/compat/crfpp/write.ts";
import { hashLittle } from "../../src/compat/crfsuite/hash.ts";
import { exportModel } from "../../src/compat/export.ts";
import { packKeys } from "../../src/compat/keys.ts";
import { ModelBytes, UTF_8 } from "../../src/compat/model-bytes.ts";
import { LimitError, ModelError, UsageError } from "../../src/errors.ts";
import { load } from "../../src/load.ts";
import { Random } from "../../src/random.ts";
import { lookUp, openReference } from "../support/crfpp-reference.ts";
import { dataPath, hasData } from "../support/data.ts";
import { fitHere } from "../support/fit-here.ts";
import { toySentences, wordsOf } from "../support/toy-language.ts";

const fixture = (name) => new URL(`../fixtures/crfsuite/${name}`, import.meta.url);
const CRFSUITE = [["a made-up model", fixture("model.crfsuite"), fixture("expected.jsonl")]];
if (hasData) {
  const thai = dataPath("compat", "crfsuite", "thai-pud");
  CRFSUITE.push(["a third party's Thai model", `${thai}.crfsuite`, `${thai}.expected.jsonl`]);
}
const readAnswers = (path) => readFileSync(path, "utf8").trim().split("\n").map(JSON.parse);

const SENTENCES = toySentences(30, 1, 0.1);
const crf = (template) => fitHere(SENTENCES, { tagger: "crf", template });

describe.each(CRFSUITE)("CRFsuite, %s", (_, path, answers) => {
  test("gives python-crfsuite's tags, probabilities and marginals, also once saved as ours", async () => {
    const read = await load(readFileSync(path));
    for (const tagger of [read, await load(read.save())]) {
      for (const { attributes, tags, probability, marginals } of readAnswers(answers)) {
        expect(tagger.tag(attributes)).toEqual(tags);
        expect(tagger.logProbability(attributes, tags)).toBeCloseTo(Math.log(probability), 3);
        for (const [token, row] of tagger.marginals(attributes).entries())
          expect(row[tags[token]]).toBeCloseTo(marginals[token], 4);
      }
    }
  });

  test("is written back byte for byte, but for its weights' rounding to 32 bits", async () => {
    const original = readFileSync(path);
    const written = exportModel(await load(original), "crfsuite");
    for (let feature = 0; feature < original.readUInt32LE(56); feature++)
      original.writeDoubleLE(Math.fround(original.readDoubleLE(72 + 20 * feature)), 72 + 20 * feature);
    expect(original.equals(written)).toBe(true);
  });
});

test.each([
  ["N", 0x265fce51],
  ["क", 0xe0b5f5ba],
  ["w[0]=संज्ञा", 0x9f8003f4],
])("the hash of %s is CRFsuite's", (key, hash) => {
  const bytes = Buffer.from(`${key}\0`);
  expect(hashLittle(bytes, 0, bytes.length)).toBe(hash);
});

test("a trie finds its keys and no others, and gives them back in byte order", () => {
  const key = fc.string({ unit: fc.constantFrom("a", "b", "\x01", "\x7f", "क", "𝐃", "Ｎ"), maxLength: 6 });
  const keys = fc.uniqueArray(key, { minLength: 1, maxLength: 600, size: "max" });
  fc.assert(
    fc.property(keys, fc.array(key), (present, others) => {
      const { cells } = buildTrie(packKeys(present, UTF_8), [...present.keys()]);
      const asked = [...present, ...others];
      expect(asked.map((text) => lookUp(cells, Buffer.from(text)) ?? -1)).toEqual(
        asked.map((text) => present.indexOf(text)),
      );
      const read = readTrie(cells, new ModelBytes(new Uint8Array(), "CRF++"));
      const sorted = present.toSorted((first, second) => Buffer.from(first).compare(Buffer.from(second)));
      expect(UTF_8.decode(read.keys)).toBe(`${sorted.join("\0")}\0`);
      expect(read.values.map((value) => present[value])).toEqual(sorted);
    }),
    { seed: 1, numRuns: 60 },
  );
});

describe("export", () => {
  test("to CRFsuite keeps the probabilities, given the expanded templates", async () => {
    const tagger = await crf("U0:%x[0,0]\nU1:%suffix[-1,0,1]\nB\nB\nBmore");
    const notices = [];
    const exported = await load(exportModel(tagger, "crfsuite", { onNotice: (text) => notices.push(text) }));
    expect(notices).toEqual([expect.stringContaining("expanded"), expect.stringContaining("NFC")]);
    for (const words of wordsOf(toySentences(10, 2))) {
      const items = words.map((word, token) => [`U0:${word}`, `U1:${words[token - 1]?.at(-1) ?? "_B-1"}`]);
      const tags = tagger.tag(words);
      expect(exported.tag(items)).toEqual(tags);
      expect(exported.logProbability(items, tags)).toBeCloseTo(tagger.logProbability(words, tags), 4);
    }
  });

  test("to CRF++ keeps the probabilities, though the labels change places", async () => {
    const tagger = await crf("U0:%x[0,0]\nB1:%x[-1,0]\nB");
    const words = ["the", "light", "walk"];
    for (const { tags, probability } of openReference(exportModel(tagger, "crfpp")).enumerate(
      words.map((word) => [word]),
    ))
      expect(tagger.logProbability(words, tags)).toBeCloseTo(Math.log(probability), 3);
  });

  const PLAIN = "U:%x[0,0]\nB";
  const CHUNKS = [
    [
      ["a", "B-X"],
      ["b", "I-X"],
      ["c", "O"],
    ],
  ];
  test.each([
    ["crfsuite", /only CRFs/, () => fitHere(SENTENCES, { tagger: "hmm" })],
    ["crfsuite", /B1:%x\[0,0\] makes transitions depend/, () => crf("U\nB1:%x[0,0]")],
    ["crfsuite", /lexicon/, async () => (await crf(PLAIN)).withLexicon({ dog: ["NOUN"] })],
    [
      "crfsuite",
      /NUL/,
      () =>
        fitHere(
          [
            [
              ["a\0b", "X"],
              ["c", "Y"],
            ],
          ],
          { template: PLAIN },
        ),
    ],
    [
      "crfpp",
      /legal transitions/,
      async () => (await fitHere(CHUNKS, { template: PLAIN })).withLegalTransitions(),
    ],
    ["crfpp", /uses %lower/, () => crf("U:%lower[0,0]")],
    ["crfpp", /attributes/, () => load(readFileSync(fixture("model.crfsuite")))],
    ["crfpp", /same name/, () => crf("U:%x[0,0]\nu:%x[0,0]")],
    ["wapiti", /choose from/, () => crf(PLAIN)],
  ])("to %s refuses with %s", async (format, message, make) => {
    const tagger = await make();
    expect(() => exportModel(tagger, format)).toThrow(message);
    expect(() => exportModel(tagger, format)).toThrow(UsageError);
  });
});

describe("damaged files", () => {
  const small = () => fitHere(SENTENCES.slice(0, 3), { template: "U0:%x[0,0]\nB1:%x[-1,0]\nB" });
  const words = wordsOf(SENTENCES)[0];
  const FORMATS = [
    ["CRF++ binary", async () => exportModel(await small(), "crfpp"), words],
    [
      "CRF++ text",
      async () => Buffer.concat([...writeCrfppText(toStoredModel((await small()).contents.model))]),
      words,
    ],
    [
      "CRFsuite",
      () => readFileSync(fixture("model.crfsuite")),
      readAnswers(fixture("expected.jsonl"))[0].attributes,
    ],
  ];

  function mutate(original, random) {
    const below = (limit) => Math.floor(random.next() * limit);
    const bytes = Buffer.from(original);
    for (let change = below(3); change >= 0; change--) {
      // Most of the offsets and counts are near the start.
      const at = below(random.next() < 0.3 ? 96 : bytes.length - 4);
      const words = [0, 1, 0x7fffffff, 0xffffffff, 0x7f7fffff, bytes.length, below(300), below(2 ** 32)];
      const kind = below(3);
      if (kind === 0) bytes[at] ^= 1 << below(8);
      else if (kind === 1) bytes.writeUInt32LE(words[below(words.length)], at & ~3);
      else bytes.copyWithin(below(bytes.length), at, at + 1 + below(16));
    }
    return bytes;
  }

  test.each(FORMATS)("a mutated %s model is refused, or tags", async (_, make, tokens) => {
    const original = await make();
    const random = new Random(1);
    const outcomes = { refused: 0, tagged: 0 };
    for (let trial = 0; trial < Number(process.env.TAGLOOM_RUNS ?? 400); trial++) {
      const tagger = await load(mutate(original, random)).catch((error) => {
        if (!(error instanceof ModelError || error instanceof LimitError)) throw error;
      });
      outcomes[tagger ? "tagged" : "refused"]++;
      if (!tagger) continue;
      const { columnCount, input } = tagger.contents.model;
      const rows = input ? tokens : tokens.map((word) => Array(columnCount).fill(word));
      expect(tagger.labels).toEqual(expect.arrayContaining(tagger.tag(rows)));
      for (const row of tagger.marginals(rows))
        expect(Object.values(row).reduce((sum, share) => sum + share)).toBeCloseTo(1, 2);
    }
    expect(Math.min(outcomes.refused, outcomes.tagged)).toBeGreaterThan(20);
  });

  test.each(FORMATS)("a %s model that is cut short is refused", async (_, make) => {
    const original = await make();
    for (let length = original.length - 1; length >= 0; length -= length < 100 ? 1 : 37)
      await expect(load(original.subarray(0, length))).rejects.toThrow(ModelError);
  });

  test("a file that is no model is called that", async () => {
    await expect(load(Buffer.from("dog\tNOUN\n"))).rejects.toThrow(/not a model/);
    await expect(load(new Uint8Array())).rejects.toThrow(/empty/);
  });
});

test("the named-entity example prints what it says", () => {
  const path = fileURLToPath(new URL("../../examples/named-entities.mjs", import.meta.url));
  const promised = readFileSync(path, "utf8").split("// ").at(-1);
  expect(execFileSync(process.execPath, [path], { encoding: "utf8" })).toBe(promised);
});
