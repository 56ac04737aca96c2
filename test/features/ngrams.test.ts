import fc from "fast-check";
import { expect, test } from "vitest";
import { TypeInterner } from "../../src/corpus/interner.ts";
import { FeatureSet } from "../../src/features/feature-set.ts";
import { BUILT_IN_FUNCTIONS } from "../../src/features/functions.ts";
import { indexFeatures } from "../../src/features/indexer.ts";
import { spellNames } from "../../src/features/names.ts";
import { parseTemplates } from "../../src/features/templates.ts";

const field = (words, at) => (at < 0 ? `_B${at}` : (words[at] ?? `_B+${at - words.length + 1}`));

test("groups of n-grams give each token the attributes that expanding the templates does", () => {
  const offsets = fc
    .tuple(fc.integer({ min: -8, max: 8 }), fc.array(fc.nat(3), { minLength: 1, maxLength: 3 }))
    .map(([start, steps]) => steps.map((step) => Math.min(8, start + step)));
  const sentences = fc.array(fc.array(fc.constantFrom("a", "b", "", "_B-1"), { maxLength: 6 }), {
    minLength: 1,
  });
  let folded = 0;
  fc.assert(
    fc.property(fc.array(offsets, { minLength: 2, maxLength: 8 }), sentences, (shapes, text) => {
      const source = shapes.map(
        (shape, index) => `U${index}:${shape.map((offset) => `%x[${offset},0]`).join("/")}`,
      );
      const templates = parseTemplates(source.join("\n"), 1, BUILT_IN_FUNCTIONS);
      const features = new FeatureSet(templates, [1], BUILT_IN_FUNCTIONS, [0]);
      folded += Math.sign(features.ngrams.length);
      const interner = new TypeInterner();
      const tokens = Int32Array.from(text.flat(), (word) => interner.addWord(word));
      const sentenceStarts = Int32Array.from([...text, []], (_, count) => text.slice(0, count).flat().length);
      const input = { sentenceStarts, groups: [{ types: interner.table, tokens }] };
      const { lists, names } = indexFeatures(features, input);
      const spelled = spellNames(names(new Uint8Array(lists.attributeCount).fill(1)));
      const found = Array.from(tokens, (_, token) =>
        [...lists.listOfToken.subarray(token * lists.slots, (token + 1) * lists.slots)]
          .flatMap((list) => [...lists.attributes.subarray(lists.starts[list], lists.starts[list + 1])])
          .map((attribute) => spelled[attribute])
          .sort(),
      );
      const expected = text.flatMap((words) =>
        words.map((_, at) =>
          shapes.map(
            (shape, index) => `U${index}:${shape.map((offset) => field(words, at + offset)).join("/")}`,
          ),
        ),
      );
      expect(found).toEqual(expected);
    }),
    { seed: 1, numRuns: 200 },
  );
  expect(folded).toBeGreaterThan(20);
});
