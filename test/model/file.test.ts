import fc from "fast-check";
import { expect, test } from "vitest";
import { ModelError } from "../../src/errors.ts";
import { packFile, unpackFile } from "../../src/model/file.ts";
import { Random } from "../../src/random.ts";

const sample = {
  words: ["__proto__", "क़", "\ud800"],
  features: { $array: "Uint8Array", length: "1", $list: "0" },
  inner: [{ ids: Int32Array.from({ length: 999 }, (_, index) => index) }],
};

test("any tree of data and typed arrays comes back whole", async () => {
  const steps = fc.oneof(fc.integer({ min: -40_000, max: 40_000 }), fc.constant(-0));
  const array = fc.oneof(
    fc.uint8Array(),
    fc.uint16Array(),
    fc.int32Array(),
    fc.float32Array(),
    fc.float64Array(),
    fc
      .tuple(fc.array(steps), fc.constantFrom(1, 64, 128))
      .map(([all, scale]) => Float32Array.from(all, (one) => one / scale)),
  );
  const word = fc.oneof(fc.string(), fc.constantFrom("", "\n", "\ud800", "क़"));
  const words = fc
    .tuple(fc.array(word, { minLength: 62, maxLength: 70 }), fc.constantFrom("", "\x7f"))
    .map((all) => all.flat());
  const tree = fc.record(
    {
      text: fc.string({ unit: "binary" }),
      list: fc.array(array),
      array,
      lists: fc.array(words).map((all) => [...all, ...all]),
    },
    { noNullPrototype: true },
  );
  await fc.assert(
    fc.asyncProperty(tree, async (contents) => {
      expect(await unpackFile(packFile(contents))).toEqual(contents);
    }),
    { seed: 1 },
  );
  expect(await unpackFile(packFile(sample))).toEqual(sample);
});

test("a list of words is stored once, however often it occurs", () => {
  const words = Array.from(new Random(1).permutation(50_000), String);
  expect(packFile([words, [...words], { words }]).length - packFile([words]).length).toBeLessThan(50);
});

test("every truncation and every changed byte is refused", async () => {
  const file = packFile(sample);
  for (let index = 0; index < file.length; index++) {
    await expect(unpackFile(file.subarray(0, index))).rejects.toThrow(ModelError);
    await expect(unpackFile(file.with(index, file[index] ^ 1))).rejects.toThrow(ModelError);
  }
});

test("a newer format asks for an upgrade", async () => {
  await expect(unpackFile(packFile(sample).with(8, 3))).rejects.toThrow(/upgrade tagloom/);
});
