import fc from "fast-check";
import { expect, test } from "vitest";
import { ModelError } from "../../src/errors.ts";
import { readModelFile, writeModelFile } from "../../src/model/file.ts";

const sample = {
  words: ["__proto__", "क़", "\ud800"],
  inner: [{ ids: Int32Array.from({ length: 999 }, (_, index) => index) }],
};

test("any tree of data and typed arrays comes back whole", () => {
  const array = fc.oneof(
    fc.uint8Array(),
    fc.uint16Array(),
    fc.int32Array(),
    fc.float32Array(),
    fc.float64Array(),
  );
  const tree = fc.record(
    { text: fc.string({ unit: "binary" }), list: fc.array(array), array },
    { noNullPrototype: true },
  );
  fc.assert(
    fc.property(tree, (contents) => {
      expect(readModelFile(writeModelFile(contents))).toEqual(contents);
    }),
    { seed: 1 },
  );
  expect(readModelFile(writeModelFile(sample))).toEqual(sample);
});

test("every truncation and every changed byte is refused", () => {
  const file = writeModelFile(sample);
  for (let index = 0; index < file.length; index++) {
    expect(() => readModelFile(file.subarray(0, index))).toThrow(ModelError);
    expect(() => readModelFile(file.with(index, file[index] ^ 1))).toThrow(ModelError);
  }
});

test("a newer format asks for an upgrade", () => {
  expect(() => readModelFile(writeModelFile(sample).with(8, 2))).toThrow(/upgrade tagloom/);
});
