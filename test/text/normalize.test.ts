import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { compose } from "../../src/text/compose.ts";
import { normalize, normalizerOf } from "../../src/text/normalize.ts";
import { JOINING } from "../../src/words/characters.ts";

const MARKS = { known: `.,"'()$+-`, standIns: `,."()$+-`, digraphs: [] };
const NORMALIZATIONS = [
  ["none"],
  ["canonical"],
  [MARKS],
  [{ ...MARKS, digraphs: ["``", "''", "--"] }],
] as const;
const AWKWARD = [
  ..."aIie1=<.,§«’´…½ﬁİ१٣𝟗ত্ৎেোাന്ൻെക़ड़डカｶﾞ각가ㄱㅏㄳﾡￂำ😀",
  ..."\u0301\u0307\u0323\u0338\u0344\u0345\u0f73\u1100\u1161\u11a8\u200c\u200d\u00ad\u061c\u2067\ufe0f\u3164",
  ..."\u{16d63}\u{16d67}\u{16d68}",
];
const character = fc.oneof(
  { arbitrary: fc.constantFrom(...AWKWARD), weight: 6 },
  fc.string({ unit: "binary", minLength: 1, maxLength: 1 }),
);
const word = fc.string({ unit: character, maxLength: 8 });
const joins = JOINING.source;
const CLUSTER = new RegExp(`^${joins}*.?${joins}*|.${joins}*`, "gsu");

describe.each(NORMALIZATIONS)("the normalisation %j", (normalization) => {
  const spell = normalizerOf(normalization);

  test("spells a word as its clusters, joined", () => {
    fc.assert(
      fc.property(word, (text) => spell(text) === text.match(CLUSTER).map(spell).join("")),
      { seed: 1, numRuns: 20_000 },
    );
  });

  test("leaves ASCII letters and digits alone, and no word empty", () => {
    for (const letter of String.fromCharCode(...Array(128).keys()).match(/[\da-z]/gi))
      expect(spell(letter)).toBe(letter);
    expect(spell("\u200d\u00ad")).toBe("\u200d\u00ad");
  });

  test("takes a letter with 300,000 combining marks", () => {
    const written = `x${"\u0301\u200c\u0323".repeat(150_000)}`;
    const ordered = `x${"\u0323".repeat(150_000)}${"\u0301".repeat(150_000)}`;
    expect(spell(written) === (normalization === "none" ? written : ordered)).toBe(true);
  });
});

test("whatever composes with what precedes it is joining", () => {
  const all = Array.from({ length: 0x20000 }, (_, code) => String.fromCodePoint(code));
  const seconds = new Set(
    all.filter((one) => one.normalize("NFC") === one).flatMap((one) => [...one.normalize("NFD")].slice(1)),
  );
  const missed = all.filter((one) => seconds.has([...one.normalize("NFKD")][0]) && !JOINING.test(one));
  expect(missed).toEqual([]);
});

test("long runs of marks compose as the host composes them", () => {
  const mark = fc.constantFrom(
    ..."\u0301\u0300\u0323\u0334\u0344\u0345\u0f73\u093c\u094d\u093e\u09be\u09c7\u{1d165}",
  );
  const run = fc.string({ unit: mark, minLength: 64, maxLength: 90 });
  fc.assert(
    fc.property(
      fc.tuple(word, run, word),
      (parts) => compose(parts.join("")) === parts.join("").normalize("NFC"),
    ),
    { seed: 2, numRuns: 500 },
  );
});

test("the canonical normalisation is NFC without eight invisible characters", () => {
  const reference = (text) =>
    (text.replace(/[\u00ad\u200b-\u200f\u2060\ufeff]/g, "") || text).normalize("NFC");
  const spell = normalizerOf("canonical");
  fc.assert(
    fc.property(word, (text) => spell(text) === reference(text)),
    { seed: 3, numRuns: 5000 },
  );
});

test.each([
  ["“don’t”", `"don't"`],
  ["«a—b»", '"a-b"'],
  ["donʼt", "don't"],
  ["،؟、", ",?,"],
  ["Ｆｕｌｌ！", "Full!"],
  ["ﬁn…", "fin..."],
  ["१२३٤٥৬𝟕𝟠９", "123456789"],
  ["হঠাত\u09cd\u200d", "হঠাৎ"],
  ["അവന\u0d4d\u200d", "അവൻ"],
  ["അവന\u0d4d", "അവന\u0d4d"],
  ["\u061ca\u202ab\u202e\u2066c\u2069\ufe0f", "abc"],
  ["\u095c", "\u0921\u093c"],
  ["e\u0301", "é"],
])("the standard spelling of %s is %s", (written, spelled) => {
  expect(normalize(written)).toBe(spelled);
});

test("İ and i match once case is ignored", () => {
  for (const written of ["İzmir", "I\u0307zmir", "İzmir".toLowerCase()])
    expect(normalize(written).toLowerCase()).toBe("izmir");
});

test("an unknown mark is read as the commonest of its kind", () => {
  expect(normalizerOf(MARKS)("।;[]€×§'")).toBe(".,()$+,'");
  expect(normalizerOf({ known: "", standIns: "", digraphs: [] })("।§")).toBe("।§");
});
