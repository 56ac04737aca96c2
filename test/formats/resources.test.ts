import { train } from "tagloom";
import { describe, expect, test } from "vitest";
import { toCorpus } from "../../src/corpus/builder.ts";
import { listedTags } from "../../src/corpus/word-list.ts";
import { readWindows } from "../../src/formats/resources/block-source.ts";
import { VectorReader } from "../../src/formats/resources/vectors.ts";
import { parseWordList } from "../../src/formats/resources/word-list.ts";
import { range } from "../support/numbers.ts";

const bytes = (text) => new TextEncoder().encode(text);

describe("vectors", () => {
  async function read(source) {
    const reader = new VectorReader(String);
    await readWindows(
      typeof source === "string" ? bytes(source) : source,
      async (window) => reader.take(window),
      () => {},
    );
    const { words, width, vectors } = reader.finish();
    return words.map((word, row) => [word, ...vectors.subarray(row * width, row * width + 3)]);
  }
  const BODY = "the 0.5 -1 2e0\n2010 0.25 0 1\ncat 1.5 2 3\n";

  test.each([
    ["GloVe's", BODY],
    ["word2vec's, with a header and a space after each line", `3 3\n${BODY.replaceAll("\n", " \n")}`],
    [
      "with a byte-order mark, CRLF and no last line end",
      `\ufeff3 3\n${BODY}`.trimEnd().replaceAll("\n", "\r\n"),
    ],
    ["with tabs and blank lines", `\n${BODY.replaceAll(" ", "\t").replaceAll("\n", "\n\n")}`],
    ["with a later spelling of a word, and a vector of zeros", `${BODY}The 9 9 9\npad 0 0 0\n`],
  ])("are read in %s form", async (_, text) => {
    expect(await read(text)).toEqual([
      ["the", 0.5, -1, 2],
      ["2010", 0.25, 0, 1],
      ["cat", 1.5, 2, 3],
    ]);
  });

  test.each([". . .", "new york", "route 66", "a\u00a0b"])(
    "may have the word %s, even first",
    async (word) => {
      expect((await read(`${word} 0.5 1 2\n${BODY}`))[0]).toEqual([word, 0.5, 1, 2]);
    },
  );

  test.each([
    [`${BODY}dog 0.5 1\n`, 4, /has 2 numbers.* 3 numbers/],
    [`${BODY}dog 0.5 0.5 1 2\n`, 4, /has 4 numbers/],
    [`dog 0.5 1\n${BODY}`, 1, /has 2 numbers/],
    [`${BODY}dog 5\n`, 4, /has 1 numbers/],
    [`${BODY}7 5\n`, 4, /has 1 numbers/],
    [`3 4\n${BODY}`, 2, /has 3 numbers.* 4 numbers/],
    [`${BODY}dog 0.5 nan 1\n`, 4, /"nan" is no usable number/],
    [`${BODY}dog 0.5 1e39 1\n`, 4, /"1e39" is no usable number/],
    ["Some prose.\nAnd more.\n", 1, /not word vectors/],
    ["2 3\nthe \0\0\0?", undefined, /binary/],
  ])("refuse %j", async (text, line, message) => {
    await expect(read(text)).rejects.toMatchObject({ line, message: expect.stringMatching(message) });
  });

  test("are read only as far as the commonest words go", async () => {
    async function* endless() {
      for (let first = 0; ; first += 1000)
        yield range(1000)
          .map((at) => `w${first + at} 1 2 3\n`)
          .join("");
    }
    expect((await read(endless())).at(-1)).toEqual(["w99999", 1, 2, 3]);
  });
});

describe("a word list", () => {
  const read = (text, labels = []) =>
    Object.fromEntries(
      [...listedTags(toCorpus([parseWordList(bytes(text), labels)]), labels)].map(([word, tags]) => [
        word,
        [...tags].join("+"),
      ]),
    );

  test.each([
    ["tabs", "walk\tN V\ncat\tN\ngo\tV\n"],
    ["spaces", "walk N V\ncat N\ngo  V\n"],
    ["a tab before each tag", "walk\tN\tV\ncat\tN\t\ngo\tV\t\n"],
    ["a line for each tag", "walk\tN\ncat\tN\n\nwalk\tV\ngo\tV"],
    ["commas between tags", "walk N,V\ncat N\ngo V\n"],
    ["a spreadsheet's CSV", '\ufeffWord,Part of speech\r\nwalk,"N, V"\r\ncat,N\r\n,\r\ngo,V\r\nblank,\r\n'],
    ["a title above a header", "My word list\nword,pos\nwalk,N V\ncat,N\ngo,V\n"],
    ["Excel's sep= and a title", "\ufeffsep=;\r\nMy list;\r\n;\r\nPOS;Word\r\nN V;walk\r\nN;cat\r\nV;go\r\n"],
    ["quoted line breaks", 'walk,"N\nV"\ncat,N\ngo,V\n'],
    [
      "line breaks in glosses",
      'word,pos,gloss\nwalk,N V,"a stroll\nin town\nor not"\ncat,N,"a\npet"\ngo,V,\n',
    ],
    ["quoted line breaks between tabs", 'walk\t"N\nV"\r\ncat\tN\r\ngo\tV\r\n'],
    ["words that have no category", "walk,N V\nrun\ncat,N\ngo,V\n"],
    ["slashes between tags", "walk\tN/V\ncat\tN\ngo\tV\n"],
    ["bars and spaces between tags", "walk\tN | V\ncat\tN\ngo\tV\n"],
    ["CSV pasted with its fences", '```csv\nwalk,"N, V"\ncat,N\ngo,V\n```\n'],
    ["semicolons", "walk;N,V\ncat;N\ngo;V\n"],
    ["quoted cells between tabs", '"walk"\t"N V"\n"cat"\t"N"\n"go"\t"V"\n'],
    [
      "a header that puts other columns first",
      "id\tPOS\tHeadword\tgloss\n1\tN V\twalk\ta stroll\n2\tN\tcat\tpet\n3\tV\tgo\tmove\n",
    ],
    ["lemmas before the tags", "walk\twalk\tN\nwalk\twalk\tV\ncat\tcat\tN\ngo\tgo\tV\n"],
    ["a column that never changes", "walk\tN\ten\nwalk\tV\ten\ncat\tN\ten\ngo\tV\ten\n"],
    ["comments", "# my list\nwalk N V\ncat N\ngo V\n"],
    ["a corpus of word/TAG", "walk/N cat/N\ngo/V walk/V\n"],
    ["a corpus in columns", "walk X N\ncat Y N\n\ngo X V\nwalk Y V\n\n"],
  ])("is read with %s", (_, text) => {
    expect(read(text)).toEqual({ walk: "N+V", cat: "N", go: "V" });
  });

  test("may list marks, phrases, and tags that hold commas", () => {
    expect(read('#\tSYM\n"\tP\nice cream\tN\n,\t$,\n', ["$,"])).toEqual({
      "#": "SYM",
      '"': "P",
      "ice cream": "N",
      ",": "$,",
    });
  });

  test("may be CSV of mostly phrases, and have tags that hold bars", () => {
    expect(read("ice cream,N\nhot dog,N|SG\ncat,N\n")).toEqual({
      "ice cream": "N",
      "hot dog": "N|SG",
      cat: "N",
    });
  });

  const many = (lineOf) => range(40).map(lineOf).join("\n");
  test.each([
    ["swapped columns", many((at) => `${at % 2 ? "noun" : "verb"}\tword${at}`), /put the words first/],
    ["swapped columns, by the corpus's tags", "N\tcat\nV\tgo\n", /put the words first/],
    ["glosses alone", many((at) => `word${at}\tgloss${at}`), /no column holds categories/],
    ["words alone", many((at) => `word${at}`), /no column holds categories/],
    ["nothing", "\n", /empty/],
    ["running text", many((at) => `It is said that ${at} dogs bark at night.`), /running text/],
    [
      "vectors",
      many(
        (at) =>
          `word${at} ${range(8)
            .map((each) => each / 10)
            .join(" ")}`,
      ),
      /vectors/,
    ],
    ["a header alone", "word,pos\n", /empty/],
    ["a quotation that is never closed", 'word,pos\ncat,"N\ngo,V\n', /line 2: a quotation mark/],
  ])("is refused with %s", (_, text, message) => {
    expect(() => read(text, ["N", "V"])).toThrow(message);
  });
});

test.each(["raw", "vectors", "dictionary"])(
  "%s says what to pass in place of a file's name",
  async (name) => {
    for (const source of ["words.tsv", ["a.txt", "b.txt"], { walk: "N" }, null])
      await expect(train([[["a", "X"]]], { [name]: source })).rejects.toThrow(
        `${name} must be a file as openFiles(path)`,
      );
  },
);
