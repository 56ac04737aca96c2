import fc from "fast-check";
import { expect, test } from "vitest";
import { statistics } from "../../src/evaluation/statistics.ts";

const row = fc.tuple(fc.constantFrom("a", "b", "c"), fc.constantFrom("X", "Y", "Z", null));
const corpus = fc.array(fc.array(row, { minLength: 1, maxLength: 4 }), { minLength: 1, maxLength: 30 });

test("the inconsistencies are the words with several tags between the same neighbours", () => {
  fc.assert(
    fc.property(corpus, (sentences) => {
      const trigramAt = (rows, token) => [-1, 0, 1].map((offset) => rows[token + offset]?.[0]).join();
      const uses = new Map();
      for (const rows of sentences)
        for (const [token, [, tag]] of rows.entries())
          if (tag)
            uses.set(trigramAt(rows, token), [...(uses.get(trigramAt(rows, token)) ?? []), tag].sort());
      const found = statistics(sentences).inconsistencies.map(({ tags, odd }) => [
        trigramAt(sentences[odd.sentence - 1], odd.token - 1),
        tags.flatMap(({ tag, count }) => Array(count).fill(tag)).sort(),
      ]);
      expect(found.sort()).toEqual([...uses].filter(([, tags]) => new Set(tags).size > 1).sort());
    }),
    { seed: 1 },
  );
});
