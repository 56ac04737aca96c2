import { expect, test } from "vitest";
import { recordFiller as inBrowser } from "../../src/browser/record-filler.ts";
import { recordFiller as inNode } from "../../src/node/record-filler.ts";

test.each([inNode, inBrowser])("every key gets its value, whatever its text", (recordFiller) => {
  const keys = ["__proto__", "7", '"]; throw 1; //', "", ...Array.from({ length: 40 }, (_, at) => `T${at}`)];
  const record = Object.fromEntries(keys.map((key) => [key, 0]));
  const values = new Float32Array(keys.length + 3).map((_, at) => at / 2);
  recordFiller(keys)(record, values, 3);
  expect(new Map(Object.entries(record))).toEqual(new Map(keys.map((key, at) => [key, (at + 3) / 2])));
});
