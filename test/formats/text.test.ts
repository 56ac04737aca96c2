import fc from "fast-check";
import { expect, test } from "vitest";
import { readText } from "../../src/formats/reading/block-reader.ts";
import { text } from "../../src/formats/text.ts";
import { parseCorpus } from "../../src/index.ts";

const syntax = text.open({ lines: [] }, {});

/** A block's sentences and its count of lines. */
function read(bytes) {
  const { batch, lineCount, rewrite } = readText(bytes, { ...syntax, joiner: "" });
  const lines = rewrite(new Int32Array(batch.tokenCount), [""]);
  return { sentences: Buffer.from(lines).toString(), lineCount };
}

const PARTS = [
  ...["the", "Dog", "Mr.", "No.", "p.", "5", ".", "!", ")", '"', "😀", "लि.", "है।", "x".repeat(300)],
  ...[" ", " ", " ", "\n", "\r\n", "\r\r\n", "\r", "\u00a0", " ".repeat(600), "and so on ".repeat(70)],
];

test("a block may be cut at its boundary, wherever the input has got to", () => {
  let cuts = 0;
  const prose = fc.array(fc.constantFrom(...PARTS), { maxLength: 40, size: "max" });
  fc.assert(
    fc.property(prose, fc.nat(), fc.nat(), (parts, length, from) => {
      const whole = Buffer.from(parts.join(""));
      const known = whole.subarray(0, length % (whole.length + 1));
      const cut = syntax.lastBoundary(known, from % (known.length + 1));
      if (cut > 0) cuts++;
      const [first, second] = [whole.subarray(0, cut), whole.subarray(cut)].map(read);
      expect({
        sentences: first.sentences + second.sentences,
        lineCount: first.lineCount + second.lineCount,
      }).toEqual(read(whole));
    }),
    { seed: 2, numRuns: Number(process.env.TAGLOOM_RUNS ?? 3000) },
  );
  expect(cuts).toBeGreaterThan(500);
});

test.each([
  ["It ended.\n", true],
  ["वह गया। \r\n", true],
  ["No.\n", true],
  ["and so\n\n", true],
  ["Ask Dr.\n", false],
  ["It ended.", false],
  ["It ended.\r", false],
])("whether %j can be answered at once is %s", (lines, isFinished) => {
  const bytes = Buffer.from(lines);
  expect(syntax.lastBoundary(bytes, 0)).toBe(isFinished ? bytes.length : 0);
});

test("a bad byte is refused with its line, also where a block ends", () => {
  const line = "The dog barks.\n";
  const nearEnd = Math.floor(2 ** 18 / line.length) - 1;
  for (const count of [5000, nearEnd]) {
    const bytes = Buffer.concat(
      [line.repeat(count), [0x61, 0xff, 10], line.repeat(50)].map((part) => Buffer.from(part)),
    );
    expect(() => parseCorpus(bytes, { format: "text" })).toThrow(
      `line ${count + 1}: this is not valid UTF-8`,
    );
  }
});
