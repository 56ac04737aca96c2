import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { gunzipSync } from "node:zlib";
import fc from "fast-check";
import { load, parseCorpus, train } from "tagloom";
import { describe, expect, test } from "vitest";
import { dataPath, hasData } from "../support/data.ts";
import { read, tagged, taggedWithNotices } from "../support/formats.ts";

const english = await load("en");
const tag = (text, options = {}) => tagged(english, [text], { threads: 1, ...options });
const squeezed = (text) => text.replace(/[\s\ufeff]/g, "");

const noticesOf = async (text) => (await taggedWithNotices(english, text)).notices;

/** Output is `word/TAG` throughout, or a word and its tag on each line, and the words spell the input. */
async function expectAllTagged(text) {
  const output = await tag(text);
  const tokens = output.split(output.includes("\t") ? "\n" : /\s/).filter((token) => token.trim());
  const words = tokens.map((token) => /^\s*(\S+)[/\t]([A-Z]+)$/.exec(token));
  expect(words.every((match) => english.labels.includes(match?.[2]))).toBe(true);
  expect(squeezed(words.map((match) => match[1]).join(""))).toBe(squeezed(text));
}

function checkWindows(lines, numRuns) {
  const cases = fc.constantFrom("toString", "toUpperCase", "toLowerCase");
  const windows = [
    fc.nat(lines.length - 1).map((at) => (at * 7919) % lines.length),
    fc.integer({ min: 1, max: 30 }),
    cases,
  ];
  const check = (at, count, method) =>
    expectAllTagged(
      `${lines
        .slice(at, at + count)
        .join("\n")
        [method]()}\n`,
    );
  return fc.assert(fc.asyncProperty(...windows, check), { seed: 11, numRuns });
}

test("word/TAG text within elements is not taken for XML", async () => {
  const text = "<Corpus>\n<Sentence id=1>\nek_QFNUM ghar_NN\n</Sentence>\n</Corpus>\n";
  expect(read(text)).toEqual([
    [
      ["ek", "QFNUM"],
      ["ghar", "NN"],
    ],
  ]);
  expect(await tagged(english, [text])).toContain("ghar");
});

test("marks of any script show that text is not tokenised", () => {
  expect(read("یہ گھر ہے۔ وہ باغ ہے۔").map((rows) => rows.length)).toEqual([4, 4]);
});

describe("every word is tagged, and every character survives", () => {
  test("in windows of the manual's prose", () => {
    const pages = readdirSync("docs").filter((name) => name.endsWith(".md"));
    const prose = pages.map((name) => readFileSync(`docs/${name}`, "utf8").replace(/^ *```.*?^ *```/gms, ""));
    return checkWindows(prose.join("").split("\n"), 300);
  });

  test.skipIf(!hasData)("in windows of news, novels and reviews", () => {
    const prose = gunzipSync(readFileSync(dataPath("corpora", "english-raw", "prose.txt.gz")));
    return checkWindows(String(prose).split("\n"), 600);
  });

  test("in lists of paths, dates and identifiers", () => {
    const part = fc.constantFrom("src", "main", "lib", "US", "UK", "IP", "max", "SIZE", "v2");
    const joined = (item, joiner, length) =>
      fc.array(item, { minLength: length, maxLength: length }).map((all) => all.join(joiner));
    const items = [
      joined(part, "/", 2),
      joined(part, "\\", 3),
      joined(part, "_", 2),
      joined(fc.integer({ min: 10, max: 28 }), "/", 3),
    ];
    const lists = fc
      .tuple(fc.constantFrom(...items), fc.constantFrom(" ", ", ", "\t"), fc.integer({ min: 1, max: 5 }))
      .chain(([item, gap, width]) =>
        fc.array(joined(item, gap, gap === "\t" ? width + 2 : width), { minLength: 1, maxLength: 30 }),
      );
    return fc.assert(
      fc.asyncProperty(lists, (lines) => expectAllTagged(`${lines.join("\n")}\n`)),
      { seed: 12, numRuns: 300 },
    );
  });

  test.each([
    ["slashes", "Send A/B or N/A\n"],
    ["another tagset", "A/DT bird/NN sings/VBZ\n"],
    ["capitals", "KEEP THIS PART\nREPLACE THAT PART\n"],
    ["commands", "open the front door\nshut the back door\nlock the side gate\n".repeat(10)],
    ["a Markdown table", "| Item | Cost |\n| --- | --- |\n| Tea | 2 |\n"],
    ["bullets", "- buy milk\n- buy eggs\n- call Ann\n"],
    ["a chat", "09:15\tAnn\tAre you there?\n09:16\tBo\tYes\n"],
    ["a log", "2024-03-01 web1 OK\n2024-03-02 web2 FAIL\n"],
    ["a log with tabs", "09:15\tINFO\tstarted\n09:16\tWARN\tslow\n"],
    ["titles of people", "Ann Lee CEO\nBo Chan CFO\n"],
    ["classified sentences without a header", "A fine film\tPOS\nToo long\tNEG\n"],
    ["a glossary", "dog\tHund\ncat\tKatze\n"],
    ["a directory", "name,city\nAnn,Paris\nBo,Rome\n"],
    ["ten columns of figures", "1\t2\t3\t4\t5\t6\t7\t8\t9\t10\n2\t4\t6\t8\t10\t12\t14\t16\t18\t20\n"],
    ["names of columns", "the text has a label on it\nand the lid has none at all\n"],
  ])("in %s", (_, text) => expectAllTagged(text));
});

test.each([
  "A\tDT\nbird\tNN\n",
  "A\tdet\nbird\tnoun\n",
  "A at\nbird nn\nsings vbz\n. .\n",
  "Ann B-PER\nsings O\n",
  "New York\tPROPN\nsleeps\tVERB\n",
  "1\tA\ta\tDT\n2\tbird\tbird\tNN\n",
])("the corpus %j gets one more column", async (text) => {
  expect((await tag(text)).replace(/\t[A-Z]+$/gm, "")).toBe(text);
  expect(await noticesOf(text)).toEqual([expect.stringMatching(/^read as columns, with words in column/)]);
});

test("word/TAG is retagged if the tags are the model's, or the format is named", async () => {
  expect(await tag("The/X dog/VERB\n")).toBe("The/DET dog/NOUN\n");
  expect(await tag("The/DT dog/NN\n", { format: "inline" })).toBe("The/DET dog/NOUN\n");
  expect(await noticesOf("The/DT dog/NN\n")).toEqual([expect.stringContaining("--format inline")]);
});

test("a notice says when the model knows almost none of the letters", async () => {
  expect(await noticesOf("यह एक नई किताब है।\n")).toEqual([
    expect.stringContaining("almost none of these letters"),
  ]);
  expect(await noticesOf('{"tokens":["Это","книга"]}\n')).toHaveLength(1);
  expect(await noticesOf("The word किताब means book.\n")).toEqual([]);
  expect(await noticesOf("12 + 3\n")).toEqual([]);
});

test.each([
  [undefined, "It can't re-use it .\n".repeat(25)],
  [undefined, "A short title.\n\nword\ttag\nA\tDT\n"],
  ["columns", "A\n\n1\tbird\tNN\n\n"],
  ["columns", "My corpus\n\nword\ttag\nA\tDT\n\nbird\tNN\n"],
  ["inline", "A_DT\nbird_N_NN\ncat_N_NN\n"],
  ["csv", "sentence,word\n1,A\n1,bird\n2,It\n"],
])("a pause changes nothing with the format %s", async (format, text) => {
  async function* paused(count) {
    const lines = text.split(/(?<=\n)/);
    yield lines.slice(0, count).join("");
    yield await sleep(60, lines.slice(count).join(""));
  }
  for (const count of [1, 2, 3])
    expect(await tagged(english, paused(count), { format })).toBe(await tag(text, { format }));
});

describe("a corpus", () => {
  const words = (text) => read(text).map((rows) => rows.map(([word]) => word).join(" "));
  const lines = (count, write) => Array.from({ length: count }, (_, at) => `${write(at)}\n`).join("");

  test.each([
    "1,A,DT\n2,bird,NN\n\n1,It,PRP\n2,sings,VBZ\n",
    "1;A;DT\n2;bird;NN\n1;It;PRP\n2;sings;VBZ\n",
    "1.0, A, DT,\n2.0, bird, NN,\n\n1.0, It, PRP,\n2.0, sings, VBZ,\n",
    "sep=;\nA;DT\nbird;NN\n\nIt;PRP\nsings;VBZ\n",
    "# Source: notes\n1\tA\tDT\n2\tbird\tNN\n1\tIt\tPRP\n2\tsings\tVBZ\n",
    "id,word,tag\n1,A,DT\n2,bird,NN\n1,It,PRP\n2,sings,VBZ\n",
    "No\tWord\tTag\n1\tA\tDT\n2\tbird\tNN\n1\tIt\tPRP\n2\tsings\tVBZ\n",
    "0 A dt\n1 bird nn\n0 It prp\n1 sings vbz\n",
    "1\tA\ta\tDT\n2\tbird\tbird\tNN\n\n1\tIt\tit\tPRP\n2\tsings\tsing\tVBZ\n",
    "7\tA\tDT\n7\tbird\tNN\n8\tIt\tPRP\n8\tsings\tVBZ\n",
    "# global.columns = ID FORM UPOS\n1\tA\tDET\n2\tbird\tNOUN\n1\tIt\tPRON\n2\tsings\tVERB\n",
    "# global.columns = FORM NE\nA\tO\nbird\tO\n\nIt\tO\nsings\tO\n",
    "Field notes, part two\n\nWord;Tag\nA;det\nbird;n\n;\nIt;pron\nsings;v\n",
  ])("%j has two sentences", (text) => expect(words(text)).toEqual(["A bird", "It sings"]));

  test("may have hundreds of tags in lower case", () => {
    const corpus = parseCorpus(lines(900, (at) => `w${at} n.${at % 300}${at % 9 === 8 ? "\n" : ""}`));
    expect([corpus.tokens.length, corpus.labelNames.length]).toEqual([900, 300]);
  });

  test("keeps a first sentence that may be a title, or names its line", () => {
    const text = "Oh intj\nno adv\n\nA\tdet\nbird\tnoun\n";
    expect(words(text)).toEqual(["Oh no", "A bird"]);
    expect(() => read(`${text}sings\tverb\n`)).toThrow(/^line 1: this row has spaces/);
  });

  test.each([
    `name,email,phone\n${lines(4, (at) => `Ann Lee${at},a${at}@example.org,555-010${at}`)}`,
    lines(40, (at) => `Ann${at}\ta${at}@example.org\t${at % 2 ? "Paris" : "Rome"}`),
    lines(40, (at) => `item${at};${at * 1.5}`),
  ])("is not a table without tags", (text) => {
    expect(() => read(text)).toThrow(/no column looks like tags/);
    expect(read(text, { column: 2 })).toHaveLength(1);
  });

  test("with lemmas after its tags must name their column", () =>
    expect(() => read(lines(30, (at) => `w${at}s\tNNS\tw${at}`))).toThrow(/--column 2 or --column 3/));

  test.each([
    ["phrases", ["", "ask Ann", "fine", "not sure", "fine", "ok"]],
    ["sentences", ["ask Ann again", "not so sure", "fine by me", "see the notes", "ok", "as in Brown"]],
    ["one word", ["new", "seen", "seen", "seen", "seen", "seen"]],
  ])("with remarks of %s after its tags must name their column", (_, remarks) => {
    const text = lines(6, (at) => `w${at}\t${at % 2 ? "NN" : "DT"}\t${remarks[at]}`);
    expect(() => read(text)).toThrow(/--column 2 or --column 3/);
    expect(read(text, { column: 2 })[0][1]).toEqual(["w1", "NN"]);
  });

  test("may have tags in lower case after a column of others", () =>
    expect(read(lines(6, (at) => `w${at}\t${at % 2 ? "NN\tthing" : "DT\tother"}`))[0][1]).toEqual([
      "w1",
      "NN",
      "thing",
    ]));

  test("is described", () => {
    const said = [];
    parseCorpus("My corpus\n\nid,word,POS\n1,A,DT\n", { file: "f", onRead: (message) => said.push(message) });
    expect(said).toEqual([
      "f: read as csv, with words in column 2 (word), tags in column 3 (POS), passing over lines 1 to 3",
    ]);
  });

  test("without sentence ends has a notice, which a word list has not", () => {
    const notices = [];
    const onNotice = (message) => notices.push(message);
    parseCorpus(
      lines(1000, (at) => `w${at}\tN`),
      { onNotice },
    );
    parseCorpus(
      lines(1000, (at) => `w${at % 50}\tN`),
      { onNotice },
    );
    expect(notices).toEqual([expect.stringMatching(/^line 1: sentence ends seem to be missing/)]);
  });

  test("with numbered rows trains a model that reads them again", async () => {
    const text = "1\tbirds\tbird\tNNS\n2\tsing\tsing\tVBP\n\n";
    const tagger = await train(parseCorpus(text), { tagger: "crf", threads: 1 });
    expect(await tagged(tagger, [text])).toBe(text.replace(/\t[A-Z]+/g, "$&$&"));
    expect(await tagged(tagger, [text.replace(/\t[A-Z]+/g, "")])).toBe(text);
  });
});

test.each([
  ["Urdu", "یہ ایک کتاب ہے۔ وہ گھر جاتا ہے۔"],
  ["Urdu in quotation marks", "یہ «ایک کتاب ہے»۔ وہ «گھر جاتا ہے»۔"],
  ["Amharic", "ይህ መጽሐፍ ነው። እሱ ወደ ቤት ሄደ።"],
  ["Armenian", "Սա գիրք է։ Նա տուն գնաց։"],
  ["Burmese", "ဒါ စာအုပ် ပါ။ သူ အိမ် ပြန်တယ်။"],
  ["Chinese in quotation marks", "这是书。他说「回家了。」"],
  ["Hindi with bars for dandas", "यह किताब है| वह घर गया|"],
  ["English in quotation marks", 'It is a book. He said "go home."'],
])("a paragraph of %s is prose, to tag and as a corpus", async (_, text) => {
  expect((await tag(text)).trim().split("\n")).toHaveLength(2);
  expect(parseCorpus(text).sentenceStarts).toHaveLength(3);
});
