import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { loadLanguage, tokenize } from "../../src/index.ts";
import { Tokenizer } from "../../src/text/tokenizer.ts";
import { dataPath, hasData } from "../support/data.ts";
import { readTreebankText, spanF1 } from "../support/treebank-text.ts";

const en = await loadLanguage("en");
const hi = await loadLanguage("hi");
const kha = await loadLanguage("kha");

const show = (text, pack) =>
  tokenize(text, pack)
    .map((sentence) => sentence.map((token) => token.text).join(" "))
    .join(" ¶ ");

test.each([
  ["", "", en],
  [" \n\t", "", en],
  ["Time flies. Fruit too.", "Time flies . ¶ Fruit too .", en],
  [
    "I can't, won’t, cannot; she's DON'T shouldn't've",
    "I ca n't , wo n’t , can not ; she 's DO N'T should n't 've",
    en,
  ],
  ["Dr. J. Smith of the U.S. Army met No. 5.", "Dr. J. Smith of the U.S. Army met No . 5 .", en],
  ["We left the U.S. They stayed.", "We left the U.S. ¶ They stayed .", en],
  ['"Why?" he asked. "Go." She went.', '" Why ? " he asked . ¶ " Go . " ¶ She went .', en],
  ["Well... maybe... No!!! Fine :) ok", "Well ... maybe ... ¶ No !!! ¶ Fine :) ok", en],
  [
    "(See https://example.org/a_(b)?c=1), or a.b@example.org.",
    "( See https://example.org/a_(b)?c=1 ) , or a.b@example.org .",
    en,
  ],
  ["$1,200.50 at 5:30pm on 01/02/2024, the 3rd", "$ 1,200.50 at 5:30 pm on 01/02/2024 , the 3rd", en],
  ["a well-known e-mail -- O'Neill's", "a well - known e-mail -- O'Neill 's", en],
  ["one\r\ntwo\r\n\r\nthree\r\rfour\n \nfive", "one two ¶ three ¶ four ¶ five", en],
  ["\ufeffIt ended.Then more", "It ended . ¶ Then more", en],
  ["hi👨‍👩‍👧👍🏽🇮🇳🇳🇵 1️⃣", "hi 👨‍👩‍👧 👍🏽 🇮🇳 🇳🇵 1️⃣", en],
  ["__proto__ constructor", "__ proto __ constructor", en],
  ["वह गया। वह आया॥ तुम चलो| हम भी।ठीक", "वह गया । ¶ वह आया ॥ ¶ तुम चलो | ¶ हम भी । ¶ ठीक", undefined],
  ["उसने कहा, “चलो ।” हम चले", "उसने कहा , “ चलो । ” ¶ हम चले", hi],
  ["किताब १२३ ३.१४ १,००,००० १२वीं", "किताब १२३ ३.१४ १,००,००० १२वीं", undefined],
  ["डॉ. शर्मा उ.प्र. गए. ठीक", "डॉ. शर्मा उ.प्र. गए . ¶ ठीक", hi],
  ["क्\u200dष क्\u200cष\u200c। \u200dर", "क्\u200dष क्\u200cष\u200c । ¶ \u200dर", undefined],
  ["وہ گیا۔ کیوں؟ ہاں، ۱۲٫۵", "وہ گیا ۔ ¶ کیوں ؟ ¶ ہاں ، ۱۲٫۵", undefined],
  ["আমি যাব। তুমি?", "আমি যাব । ¶ তুমি ?", undefined],
  ["Nga'm ïa-lang bad u’n 'ka' - ne.", "Nga'm ïa-lang bad u’n ' ka ' - ne .", kha],
])("cuts %j", (text, expected, pack) => {
  expect(show(text, pack)).toBe(expected);
});

const PARTS = [
  ..." \n\r\t\u00a0\u2029.,!?|।॥۔…\"'’”()-/@:#&_a1Iक१्\u200d\u200c😀🇮".match(/./gsu),
  ...["\ud800", "\udc00", "\0", " ", " ", ". ", "\r\n", "\n\n", "The", "word", "Dr.", "n't", "'s", "cannot"],
  ...["http://", "a.com", "U.S.", ":)", "5kg", "İ", "No."],
];
const texts = fc.oneof(
  fc.array(fc.constantFrom(...PARTS), { maxLength: 80, size: "max" }).map((parts) => parts.join("")),
  fc.string({ unit: "binary" }),
);
const RUNS = { seed: 4, numRuns: Number(process.env.TAGLOOM_RUNS ?? 1500) };

test("tokens slice back to the text, in order, and hold all of it but white space", () => {
  fc.assert(
    fc.property(texts, fc.constantFrom(en, kha), (text, pack) => {
      const sentences = tokenize(text, pack);
      const tokens = sentences.flat();
      return (
        sentences.every((sentence) => sentence.length > 0) &&
        tokens.every(
          ({ text: word, start, end }, index) =>
            word !== "" && text.slice(start, end) === word && start >= (tokens[index - 1]?.end ?? 0),
        ) &&
        tokens.map((token) => token.text).join("") === text.replace(/\s/g, "")
      );
    }),
    RUNS,
  );
});

test("no token starts inside a character, or with a mark that could have stayed with the last", () => {
  fc.assert(
    fc.property(texts, (text) =>
      tokenize(text, en)
        .flat()
        .every(({ text: word, start }) => {
          if (start === 0 || /\s/.test(text[start - 1])) return true;
          return text.codePointAt(start - 1) <= 0xffff && !/^(\p{M}|\u200c|\u200d)/u.test(word);
        }),
    ),
    RUNS,
  );
});

function shifted(sentences, by) {
  return sentences.map((tokens) =>
    tokens.map(({ text, start, end }) => ({ text, start: start + by, end: end + by })),
  );
}

test("cutting where safeCut says changes nothing, whatever excerpt it saw", () => {
  const tokenizer = new Tokenizer(en.tokenizer);
  let cuts = 0;
  fc.assert(
    fc.property(texts, fc.nat(20), fc.nat(20), (text, from, trimmed) => {
      const found = tokenizer.safeCut(text.slice(from, Math.max(0, text.length - trimmed)));
      if (found === 0) return;
      cuts++;
      const cut = from + found;
      const apart = [
        ...tokenizer.tokenize(text.slice(0, cut)),
        ...shifted(tokenizer.tokenize(text.slice(cut)), cut),
      ];
      expect(apart).toEqual(tokenizer.tokenize(text));
    }),
    RUNS,
  );
  expect(cuts).toBeGreaterThan(100);
});

test("a long text is cut as its paragraphs are, wherever the kernel's windows fall", () => {
  const paragraph = "Dr. Lee can't\r\ngo. वह गया। ok\r\n\r\n";
  for (let padding = 0; padding < paragraph.length; padding++) {
    const expected = Array(600).fill(show(paragraph, en)).join(" ¶ ");
    expect(show(" ".repeat(padding) + paragraph.repeat(600), en)).toBe(expected);
  }
});

test("the cache starts afresh without changing results", () => {
  const tokenizer = new Tokenizer();
  const before = tokenizer.tokenize("One, two. Three!");
  const { types } = tokenizer.scan(Array.from({ length: 210_000 }, (_, index) => `w${index}`).join(" "));
  expect(tokenizer.scan("x").types).not.toBe(types);
  expect(tokenizer.tokenize("One, two. Three!")).toEqual(before);
});

// A quadratic rule would need some 10^10 steps for each of these.
test.each([
  "a",
  "a.",
  "a@",
  "a-",
  "1,",
  "1-",
  "a'",
  "'s",
  ".",
  "(",
  "www.",
  "http://a|",
  "a.com/",
  "\u200d",
  "😀\u200d",
  "\r",
  "a_",
  ":)",
])("finishes on %j repeated without a space", (part) => {
  const text = part.repeat(150_000 / part.length + 1);
  const { types, tokens } = new Tokenizer(en.tokenizer).scan(text);
  expect(tokens.reduce((sum, type) => sum + types.columns[0][type].length, 0)).toBe(text.trim().length);
});

describe.skipIf(!hasData)("against the treebanks' own tokens", () => {
  test.each([
    ["english-conllu/en_ewt-ud-test.conllu", 98.5, en],
    ["hindi-pud/hi_pud-ud-test.conllu", 99.5, hi],
  ])("%s has an F1 of at least %d", (file, least, pack) => {
    const sentences = readTreebankText(dataPath("corpora", file));
    const found = sentences.flatMap(({ text }) => tokenize(text, pack).flat()).map((token) => token.text);
    expect(
      spanF1(
        sentences.flatMap(({ words }) => words),
        found,
      ),
    ).toBeGreaterThanOrEqual(least);
  });
});
