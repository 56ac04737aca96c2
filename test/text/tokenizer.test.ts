import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readText } from "../../src/formats/reading/block-reader.ts";
import { loadLanguage, tokenize } from "../../src/index.ts";
import { Tokenizer } from "../../src/text/tokenizer.ts";
import { WordStore } from "../../src/words/store.ts";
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

test.each([
  ["See p. 12 of vol. 2 for details. I left.", 2, en],
  ["Read (ch. 3), Figs. 4 and 5, Art. 7, Nr. 9, eq. १ and с. 12 now.", 1, undefined],
  ["We did it. 20 came. So did I. 30 left. It was on TV. 5 saw it.", 6, en],
  ["Choose plan b. Then go.", 2, en],
  ["See p.\n\n12 came.", 2, en],
  ["वह एक प्रा. लि. कंपनी में है। ठीक है।", 2, hi],
  ["मंत्री पी. चिदंबरम और बी.सी. राय आए ॥ सुनो", 2, undefined],
  ["তিনি প্রা. লি. কোম্পানিতে আছেন।", 1, undefined],
  ["वह आया है. वह गया था. ठीक है.", 3, hi],
  ["तो आला आहे. तू ये. का? ठीक है।", 4, undefined],
  [`वह है. ${"और ".repeat(60)}है।`, 2, hi],
])(
  "a short word's stop ends a sentence unless what follows shows an abbreviation: %j",
  (text, count, pack) => {
    expect(tokenize(text, pack)).toHaveLength(count);
  },
);

test.each([
  ["donʼt Heʼs we‘ll I′m can＇t ʼs", "do nʼt He ʼs we ‘ll I ′m ca n＇t ʼs", en],
  ["мʼята donʼt", "мʼята donʼt", hi],
  ["Ｄｒ. Lee, Pro\u00adf. Rao", "Ｄｒ. Lee , Pro\u00adf. Rao", en],
  ["non‑stop non–stop", "non‑stop non – stop", en],
  ["e\u0301d. Un Éd. Un", "e\u0301d. Un Éd. Un", { tokenizer: { abbreviations: ["éd."] } }],
  ["\u095e. अ फ\u093c. अ", "\u095e. अ फ\u093c. अ", { tokenizer: { abbreviations: ["\u095e."] } }],
  ["എല്\u200d. ക", "എല്\u200d. ക", { tokenizer: { abbreviations: ["എൽ."] } }],
  ["ΛΟΓΟΣ dame\u0301", "ΛΟΓ ΟΣ da me\u0301", { tokenizer: { clitics: ["ος", "mé"] } }],
  ["Dámelo", "Dá me lo", { tokenizer: { contractions: ["dá me lo"] } }],
])("listed words match in any spelling: %j", (text, expected, pack) => {
  expect(show(text, pack)).toBe(expected);
});

test.each([
  ["the sign that is typed for a Bengali danda", "আমি ভাত খাই৷ সে স্কুলে যায়৷"],
  ["a Tibetan shad", "ང་བོད་པ་ཡིན། ཁྱེད་རང་སུ་ཡིན།"],
])("%s ends a sentence", (_, text) => {
  expect(tokenize(text).map((tokens) => tokens.at(-1).text)).toEqual([text.at(-1), text.at(-1)]);
});

test("every character that JavaScript calls white space, and no other, parts two words", () => {
  const characters = Array.from({ length: 0xffff }, (_, unit) => String.fromCharCode(unit));
  const text = characters.map((character) => `a${character}`).join("");
  const kept = tokenize(text).flatMap((tokens) => tokens.map((token) => token.text));
  expect(kept.join("")).toBe(text.replace(/\s/g, ""));
});

test("any number of packs keep their own rules", () => {
  const packs = Array.from({ length: 150 }, (_, index) => ({ tokenizer: { units: [`u${index}`] } }));
  for (const [index, pack] of packs.entries())
    expect(show(`1u${index} 1u${index + 1}`, pack)).toBe(`1 u${index} 1u${index + 1}`);
});

const PARTS = [
  ..." \n\r\t\u00a0\u2029.,!?|।॥۔…\"'’”()-/@:#&_a1Iक१्\u200d\u200c😀🇮".match(/./gsu),
  ...["\ud800", "\udc00", "\0", " ", " ", ". ", "\r\n", "\n\n", "The", "word", "Dr.", "n't", "'s", "cannot"],
  ...["http://", "a.com", "U.S.", ":)", "5kg", "İ", "No.", "p. ", "लि. ", "है। "],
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

/** The sentences of some bytes, as a stream reads them. */
function scanned(tokenizer, bytes) {
  const starts = [...tokenizer.scan(bytes).sentenceStarts];
  const wordAt = (token) => bytes.subarray(...tokenizer.placeOf(token)).toString();
  return starts
    .slice(1)
    .map((end, at) => Array.from({ length: end - starts[at] }, (_, index) => wordAt(starts[at] + index)));
}

test("cutting after the finished sentences changes nothing, whatever text comes next", () => {
  const tokenizer = new Tokenizer(new WordStore(), en.tokenizer);
  let cuts = 0;
  fc.assert(
    fc.property(texts, fc.constantFrom(" ", "\n"), texts, (first, space, second) => {
      tokenizer.scan(Buffer.from(first + space));
      const cut = tokenizer.finishedLength;
      if (cut > 0) cuts++;
      const whole = Buffer.from(first + space + second);
      const apart = [whole.subarray(0, cut), whole.subarray(cut)].flatMap((part) => scanned(tokenizer, part));
      expect(apart).toEqual(scanned(tokenizer, whole));
    }),
    RUNS,
  );
  expect(cuts).toBeGreaterThan(100);
});

test("the lines that are written hold each token and its tag", () => {
  const tokenizer = new Tokenizer(new WordStore(), en.tokenizer);
  const tags = ["N", "संज्ञा-व्यक्तिवाचक"];
  fc.assert(
    fc.property(texts, (text) => {
      const sentences = scanned(tokenizer, Buffer.from(text));
      const labels = Int32Array.from(sentences.flat(), (word) => word.length % 2);
      const lines = sentences.map(
        (tokens) => `${tokens.map((word) => `${word}/${tags[word.length % 2]}`).join(" ")}\n`,
      );
      const { rewrite } = readText(Buffer.from(text), { tokenizer, joiner: "/" });
      expect(Buffer.from(rewrite(labels, tags)).toString()).toBe(lines.join(""));
      expect(tokenizer.lineCount).toBe(text.split(/\r{0,2}\n|\r/).length - 1);
    }),
    RUNS,
  );
});

test("a long text is cut as its paragraphs are, wherever the windows fall", () => {
  const paragraph = "Dr. Lee can't\r\ngo. वह लि. गया। 😀\ud800 ok\r\n\r\n";
  for (let padding = 0; padding < paragraph.length; padding++) {
    const expected = Array(600).fill(show(paragraph, en)).join(" ¶ ");
    expect(show(" ".repeat(padding) + paragraph.repeat(600), en)).toBe(expected);
  }
});

test("results are the same after the store is cleared", () => {
  const words = new WordStore();
  const tokenizer = new Tokenizer(words);
  const before = scanned(tokenizer, Buffer.from("One, two. Three!"));
  words.clear();
  scanned(tokenizer, Buffer.from("(other) words"));
  expect(scanned(tokenizer, Buffer.from("One, two. Three!"))).toEqual(before);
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
  "\u0301",
  ". ",
  "लि. ",
])("finishes on %j repeated", (part) => {
  const text = part.repeat(150_000 / part.length + 1);
  const tokens = tokenize(text, en).flat();
  expect(tokens.reduce((sum, token) => sum + token.text.length, 0)).toBe(text.replace(/\s/g, "").length);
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

test.each(["\n", "\r\n", "\r", "\r\r\n"])("%j is one line end, and two of them end a sentence", (end) => {
  const lengths = (text) => tokenize(text).map(({ length }) => length);
  expect(lengths(`The old dog${end}barks at night${end}${end}and so on`)).toEqual([6, 3]);
});
