import { expect, test } from "vitest";
import { AttributeList, addItem } from "../../src/corpus/attributes.ts";

function attributesOf(item) {
  const found = new AttributeList();
  addItem(found, item);
  return { names: found.entries.map(([name]) => name), values: found.entries.map(([, value]) => value) };
}

test("an array of numbers is a vector, as a typed array is", () => {
  const expected = { names: ["v:0", "v:1", "v:2"], values: [0.5, 0, -2] };
  expect(attributesOf({ v: [0.5, 0, -2] })).toEqual(expected);
  expect(attributesOf({ v: Float32Array.of(0.5, 0, -2) })).toEqual(expected);
  expect(attributesOf([3])).toEqual({ names: ["0"], values: [3] });
});

test.each([[[1, "a"]], [["a", 1]], [[1, Number.NaN]], [[1, null]]])("%j is refused", (v) => {
  expect(() => attributesOf({ v })).toThrow(/the attribute "v/);
});
