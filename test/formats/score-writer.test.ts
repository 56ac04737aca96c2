import fc from "fast-check";
import { expect, test } from "vitest";
import { ByteWriter } from "../../src/formats/byte-writer.ts";
import { writeSixDigits, writeSixPlaces } from "../../src/formats/score-writer.ts";

function written(write, value) {
  const output = ByteWriter.of("10");
  write(output, value);
  return Buffer.from(output.bytes).toString().slice(2);
}

const exponents = (min, max) => fc.integer({ min: 1000 * min, max: 1000 * max }).map((step) => step / 1000);

test("a probability has the six places of toFixed", () => {
  const probabilities = exponents(-8, 0).map((exponent) => Math.fround(10 ** exponent));
  fc.assert(
    fc.property(probabilities, (value) => written(writeSixPlaces, value) === value.toFixed(6)),
    { seed: 1, numRuns: 2000, examples: [[0], [1], [Math.fround(0.9999996)]] },
  );
});

test("a number has the six digits of toPrecision, as JSON writes them", () => {
  const numbers = fc
    .tuple(exponents(-9, 7), fc.constantFrom(1, -1))
    .map(([exponent, sign]) => sign * Math.fround(10 ** exponent));
  const edges = [0, -0, 1, 10, 10_000, 0.9999996, -9.999996, 99_999.97, 0.09999996, 1e-6, 9.999996e-7];
  fc.assert(
    fc.property(numbers, (value) => {
      expect(written(writeSixDigits, value)).toBe(JSON.stringify(Number(value.toPrecision(6))));
    }),
    { seed: 1, numRuns: 2000, examples: edges.map((value) => [value]) },
  );
});
