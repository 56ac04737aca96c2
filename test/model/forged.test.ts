/** Files with a right checksum and wrong contents. */
import { readFileSync } from "node:fs";
import crc32 from "crc-32";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { InputError, ModelError, TagloomError } from "../../src/errors.ts";
import { load } from "../../src/load.ts";
import { packFile, unpackFile } from "../../src/model/file.ts";
import { describeTagger } from "../../src/taggers/describe.ts";

// Each run writes two files, and deflating them would take most of its time. The format lets a section stay as it is.
vi.mock("fflate", async (original) => ({ ...(await original()), deflateSync: (bytes) => bytes }));

const FOLDER = "test/fixtures/models/2";
const RUNS = Number(process.env.TAGLOOM_RUNS ?? 60);
const recorded = readFileSync(`${FOLDER}/answers.jsonl`, "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const treeOf = (name) => unpackFile(readFileSync(`${FOLDER}/${name}.tagloom`));
const halve = (array) => array.slice(0, array.length >> 1);

test.each([
  ["crf", "no model", (stored) => delete stored.model],
  ["crf", "no vocabulary", (stored) => delete stored.vocabulary.words],
  ["crf", "a lexicon of other tags", (stored) => (stored.lexicon = [["dog", [99]]])],
  ["crf", "an unknown normalisation", (stored) => (stored.normalization = "standard")],
  ["crf", "too few tags", ({ model }) => model.labels.pop()],
  ["crf", "a tag twice", ({ model }) => model.labels.fill("N", 0, 2)],
  ["crf", "no columns", ({ model }) => (model.columns = 0)],
  ["crf", "a bad template", ({ model }) => (model.templates[0] = "U:%x[")],
  ["crf", "a template for another column", ({ model }) => (model.templates[0] = "U:%x[0,1]")],
  ["crf", "too few weights", ({ model: { weights } }) => (weights.values = halve(weights.values))],
  ["crf", "a weight that is no number", ({ model }) => (model.weights.values[3] = Number.NaN)],
  ["crf", "long rows", ({ model }) => model.weights.rowSizes.fill(60_000)],
  ["crf", "endless names", ({ model }) => (model.weights.stateNames.runs[0].count = 1e12)],
  ["crf", "names of missing strings", ({ model }) => model.weights.stateNames.strings.pop()],
  ["hybrid", "weights of other tags", ({ model }) => model.weights.labels.fill(60_000)],
  ["hybrid", "no base tagger", ({ model }) => delete model.base],
  ["hmm", "rows out of bounds", ({ model }) => model.wordTags.starts.fill(60_000)],
  ["hmm", "a word with one tag twice", ({ model }) => model.wordTags.labels.fill(0)],
  ["hmm", "no transitions", ({ model }) => delete model.transitions],
  [
    "hmm",
    "a circle of n-grams",
    ({ model: { transitions: own } }) => own.parents.fill(own.parents.length - 1, -1),
  ],
  ["hmm", "too many states", ({ model }) => (model.capitals = false)],
  ["baseline", "words of other tags", ({ model }) => model.wordTags.labels.fill(60_000)],
  ["ngram", "another default tag", ({ model }) => (model.defaultLabel = 99)],
  ["brill", "a damaged first tagger", ({ model }) => delete model.base.labels],
  ["rules", "an unknown tag", ({ model }) => (model.morphology.unknown = "?")],
  ["rules-pack", "a bad pattern", ({ model }) => (model.patterns[0].pattern = "(")],
  ["maxent", "a history of other tags", ({ model }) => model.history.keys.fill(60_000)],
  ["memory", "a node that is its own parent", ({ model }) => model.known.parents.fill(1, 1)],
  ["memory", "an unknown feature", ({ model }) => (model.known.features[0] = "colour")],
  ["tree", "a test without branches", ({ model }) => model.tree.distances.fill(1)],
  ["lstm", "a feature without an embedding", ({ model }) => model.features.push("word:cat")],
  ["vote", "no voters", ({ model }) => (model.voters = [])],
  ["svm", "endless names", ({ model }) => (model.vectors.attributeNames.runs[0].count = 1e12)],
  ["svm", "an attribute in two slots", ({ model: { vectors } }) => (vectors.slots[4] = vectors.slots[3])],
])("%s with %s is refused as it is loaded", async (name, _, damage) => {
  const stored = await treeOf(name);
  damage(stored);
  await expect(load(packFile(stored))).rejects.toThrow(ModelError);
});

test("a family of a later release asks for an upgrade", async () => {
  const stored = await treeOf("vote");
  stored.model.voters[0].family = "transformer";
  await expect(load(packFile(stored))).rejects.toThrow(/"transformer" tagger.*upgrade tagloom/);
});

const NUMBERS = [-1, 0, 1, 2, 3, 7, 40, 0.5, 4096, 65_535, 2 ** 31 - 1, 1e-40, 1e30, Number.NaN, -Infinity];
const OTHERS = [
  undefined,
  null,
  true,
  false,
  "",
  "(",
  "N",
  "B",
  "U:%x[0,9]",
  "constructor",
  [],
  [null],
  {},
  new Int32Array(2),
];

/** Follows `steps` down the tree, and changes what it ends at. */
function forge(owner, [step, ...steps], number, other, way) {
  const keys = Object.keys(owner);
  const key = keys[step % keys.length];
  const value = owner[key];
  if (typeof value === "object" && Object.keys(value).length > 0 && steps.length > 0)
    forge(value, steps, number, other, way);
  else if (typeof value === "number" && way < 4) owner[key] = way < 2 ? number : value + (way === 2 ? 1 : -1);
  else if (value?.slice && way === 0) owner[key] = halve(value);
  else if (value?.fill && way === 1) value.fill(number);
  else if (value?.fill && way === 2) value.fill(value.at(-1));
  else if (value?.reverse && way === 3) value.reverse();
  else owner[key] = other;
}

/** A change may leave a model, though another one, and then all of it must work. */
async function expectRefusedOrSound(file, probes) {
  const tagger = await load(file).catch((error) => void expect(error).toBeInstanceOf(TagloomError));
  if (!tagger) return;
  try {
    for (const tokens of probes) {
      const tags = tagger.tag(tokens);
      expect(tags.map((tag) => tagger.labels.includes(tag))).toEqual(tokens.map(() => true));
      if (!["crf", "hybrid", "hmm", "maxent", "tree", "lstm"].includes(tagger.kind)) continue;
      for (const row of tagger.marginals(tokens))
        expect(Object.values(row).reduce((sum, share) => sum + share)).toBeCloseTo(1, 2);
      tagger.nBest(tokens, 3);
    }
    if (typeof probes[0][0] === "string")
      tagger.tagText("Dr. Li's dogs can't bark. No cats walks!", { columns: "all" });
  } catch (error) {
    // It may now take other tokens than the probes, or rule out all their taggings.
    if (!(error instanceof InputError)) throw error;
  }
  describeTagger(tagger, 3);
  await load(tagger.save());
}

describe.each(recorded)("$name is refused or works", ({ name, probes }) => {
  test("whichever of its values is changed", async () => {
    const whole = await treeOf(name);
    const steps = fc.array(fc.nat(9999), { minLength: 1, maxLength: 9, size: "max" });
    const change = fc.tuple(steps, fc.constantFrom(...NUMBERS), fc.constantFrom(...OTHERS), fc.nat(4));
    await fc.assert(
      fc.asyncProperty(fc.noBias(change), fc.nat(3), async (how, place) => {
        const stored = structuredClone(whole);
        forge([stored, stored.further, stored.segmenter][place] ?? stored.model, ...how);
        await expectRefusedOrSound(packFile(stored), probes);
      }),
      { seed: 1, numRuns: RUNS, endOnFailure: true },
    );
  }, 600_000);

  test("whichever of its bytes is changed", async () => {
    const whole = readFileSync(`${FOLDER}/${name}.tagloom`);
    await fc.assert(
      fc.asyncProperty(
        fc.noBias(fc.integer({ min: 16, max: whole.length - 1 })),
        fc.nat(255),
        async (at, byte) => {
          const file = Buffer.from(whole.with(at, byte));
          file.writeInt32LE(crc32.buf(file.subarray(16)), 12);
          await expectRefusedOrSound(file, probes);
        },
      ),
      { seed: 2, numRuns: RUNS / 5, endOnFailure: true },
    );
  }, 600_000);
});
