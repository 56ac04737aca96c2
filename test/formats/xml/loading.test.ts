import { createRequire } from "node:module";
import { expect, test } from "vitest";
import { parseCorpus } from "../../../src/formats/parse.ts";

const require = createRequire(import.meta.url);
const isLoaded = () => require.resolve("saxes") in require.cache;

test("the XML parser is set up only once there is XML to read", () => {
  parseCorpus("Dogs/N bark/V");
  expect(isLoaded()).toBe(false);
  parseCorpus('<s><w pos="N">Dogs</w> <w pos="V">bark</w></s>');
  expect(isLoaded()).toBe(true);
});
