import { readFileSync } from "node:fs";
import fc from "fast-check";
import { formatCorpus, InputError, parseCorpus, parseLexicon, train, UsageError } from "tagloom";
import { readCorpus } from "tagloom/node";
import { describe, expect, test } from "vitest";
import { dataPath, hasData } from "../support/data.ts";
import { plain, read, smallTagger, tagged } from "../support/formats.ts";

const sentences = (...lines) => lines.map((line) => line.split(" ").map((token) => token.split("|")));
const TWO = sentences("The|DT dog|NN barks|VBZ", "Cats|NNS sleep|VBP");
const conlluRow = (id, form, upos, xpos = "_") => `${id}\t${form}\t_\t${upos}\t${xpos}\t_\t_\t_\t_\t_\n`;

const LAYOUTS = {
  "tabbed columns": "The\tDT\ndog\tNN\nbarks\tVBZ\n\nCats\tNNS\nsleep\tVBP\n",
  "spaced columns": " The DT\ndog   NN \nbarks VBZ\n \n\nCats NNS\nsleep\tVBP\n",
  "a title and header": "My corpus\n\nWord\tPOS\nThe\tDT\ndog\tNN\nbarks\tVBZ\n\t\nCats\tNNS\nsleep\tVBP\n",
  "a header of two rows": "Text\tGold\nword\ttag\nThe\tDT\ndog\tNN\nbarks\tVBZ\n\nCats\tNNS\nsleep\tVBP\n",
  comments: "# text = The dog\nThe\tDT\ndog\tNN\nbarks\tVBZ\n\n# checked twice\nCats\tNNS\nsleep\tVBP\n",
  "numbered rows": "1\tThe\tDT\n2\tdog\tNN\n3\tbarks\tVBZ\n\n1\tCats\tNNS\n2\tsleep\tVBP\n",
  markers: "<s> START\nThe DT\ndog NN\nbarks VBZ\n</s> END\n<s> START\nCats NNS\nsleep VBP\n</s> END\n",
  slashes: "The/DT  dog/NN barks/VBZ\n\n Cats/NNS sleep/VBP\n",
  underscores: "The_DT dog_NN barks_VBZ\nCats_NNS sleep_VBP\n",
  identifiers: "ID\tValue\ns_1\tThe\\DT dog\\NN barks\\VBZ\ns_2\t\ufeffCats\\NNS sleep\\VBP\n",
  markup:
    '<Doc lang="en">\n<Sentence id=1>\nThe_DT dog_NN\nbarks_VBZ\n</Sentence>\n<Sentence id=2> Cats_NNS sleep_VBP </Sentence>\n</Doc>\n',
  conllu: `# sent_id = 1\n${conlluRow(1, "The", "DT")}${conlluRow("2-3", "dogbarks", "_")}${conlluRow(2, "dog", "NN")}${conlluRow("2.1", "x", "X")}${conlluRow(3, "barks", "VBZ")}\n${conlluRow(1, "Cats", "NNS")}${conlluRow(2, "sleep", "VBP")}\n`,
  ssf: "<Sentence id='1'>\n1\t((\tNP\t<fs name='NP'>\n1.1\tThe\tDT\n1.2\tdog\tNN\t<fs af='a b'>\n\t))\n2\tbarks\tVBZ\n</Sentence>\n<Sentence id='2'>\n1 Cats NNS <fs af='c'> \n2 sleep VBP\n</Sentence>\n",
  csv: 'Sentence #,Word,POS\nSentence: 1,The,DT\n,"dog",NN\n,barks,VBZ\n,,\nSentence: 2,Cats,NNS\n,sleep,VBP\n',
  semicolons: "Export;;\nTOKEN;TAG;SENT_ID\nThe;DT;1\ndog;NN;1\nbarks;VBZ;1\nCats;NNS;2\nsleep;VBP;2\n",
  "ids typed unevenly": "sentence,word,tag\n1,The,DT\n1 ,dog,NN\n１,barks,VBZ\n2,Cats,NNS\n2,sleep,VBP\n",
  "tabs with ids":
    "sentence\tword\ttag\n1\tThe\tDT\n1\tdog\tNN\n1\tbarks\tVBZ\n2\tCats\tNNS\n2\tsleep\tVBP\n",
  "quoted tabs": '"The"\t"DT"\n"dog"\t"NN"\n"barks"\t"VBZ"\n\n"Cats"\t"NNS"\n"sleep"\t"VBP"\n',
  "csv without a header": "The,DT\ndog,NN\nbarks,VBZ\n,\nCats,NNS\nsleep,VBP\n",
  jsonl:
    '{"id":1,"tokens":["The","dog","barks"],"tags":["DT","NN","VBZ"]}\n\n[["Cats","NNS"],["sleep","VBP"]]\n',
};

const SAVES = {
  "as it is": (text) => text,
  "with a byte-order mark": (text) => `\ufeff${text}`,
  "with CR LF": (text) => text.replaceAll("\n", "\r\n"),
  "with CR": (text) => text.replaceAll("\n", "\r"),
  "with CR CR LF": (text) => text.replaceAll("\n", "\r\r\n"),
  "without a final line end": (text) => text.trimEnd(),
  "after blank lines": (text) => `\n\n${text}`,
  "in a Markdown fence": (text) => `\`\`\`txt\n${text}\`\`\`\n`,
};

test.each([
  ["tabbed columns", "My own corpus\n\n"],
  ["tabbed columns", "Field report\t\nMarch 2020\t\n\t\n"],
  ["spaced columns", "My corpus\n\n"],
  ["underscores", "My corpus\n\n"],
  ["csv without a header", "My corpus,\n,\n"],
  ["conllu", "My corpus\n\n"],
  ["jsonl", "My corpus\n\n"],
  ["jsonl", "// exported today\n# twice\n"],
])("%s is read below %j", (layout, title) => expect(read(title + LAYOUTS[layout])).toEqual(TWO));

test("an opening row that may be a token is kept", () => {
  expect(read("Hi UH\n\nThe DT\ndog NN\n")[0]).toEqual([["Hi", "UH"]]);
  expect(read("1 CD B-NP\n2 CD I-NP\n")).toEqual(sentences("1|CD|B-NP 2|CD|I-NP"));
  const notices = [];
  expect(read("Values\t\na\tX\n", { onNotice: (message) => notices.push(message) })[0]).toHaveLength(2);
  expect(notices).toEqual([expect.stringMatching(/^line 1: "Values" has no tag.*title or header/)]);
});

describe("input to tag", async () => {
  const tagger = await smallTagger();
  const masked = async (text) =>
    (await tagged(tagger, [text], { threads: 1 })).replace(/DET|NOUN|VERB|AUX|PUNCT/g, "T");

  test("is refused if it is prose and the model reads columns", async () => {
    const chunker = await train(
      [
        [
          ["a", "DT", "B-NP"],
          ["ran", "VBD", "B-VP"],
        ],
      ],
      { tagger: "crf", threads: 1 },
    );
    await expect(tagged(chunker, ["Hello there my friend.\n"])).rejects.toThrow(
      /reads 2 columns.*only words/,
    );
  });

  test.each([
    ["US/UK EU/UN\n", "US/T //T UK/T EU/T //T UN/T\n"],
    ["Thanks,\nJohn\n", "Thanks/T ,/T John/T\n"],
    ["Paris, TX\nAustin, TX\n", "Paris/T ,/T TX/T Austin/T ,/T TX/T\n"],
    ["Ann\tthe dog barks.\n", "Ann/T the/T dog/T barks/T ./T\n"],
    ["EU NNP B-ORG\nrejects VBZ O\n", "EU NNP B-ORG\tT\nrejects VBZ O\tT\n"],
    ["Hi UH\n. .\n", "Hi UH\tT\n. .\tT\n"],
    ["My corpus\n\na\tX\nb\tY\n", "My corpus\n\na\tX\tT\nb\tY\tT\n"],
    ["```\na\tX\nb\tY\n```\n", "```\na\tX\tT\nb\tY\tT\n```\n"],
    ["```csv\nword,tag\na,X\n```\n", "```csv\nword,tag,predicted\na,X,T\n```\n"],
    ['// note\n{"tokens":["a"]}\n', '// note\n{"tokens":["a"],"tags":["T"]}\n'],
    ["My story\n\nthe\ndog\n", "My/T story/T\nthe/T dog/T\n"],
  ])("%j keeps every word", async (text, expected) => expect(await masked(text)).toBe(expected));
});

describe.each(Object.entries(LAYOUTS))("%s", (_, text) => {
  test.each(Object.entries(SAVES))("is recognised %s", (_, save) => expect(read(save(text))).toEqual(TWO));
});

test("words that mean something elsewhere are data", () => {
  const rows = [
    "__proto__|constructor",
    "#|#",
    "_|_",
    "<s>|BOS",
    ":|:",
    '"|x',
    "New York|Np",
    "\u00a0|SP",
  ].map((row) => row.split("|"));
  expect(read(`${rows.map((row) => row.join("\t")).join("\n")}\n\n`)).toEqual([rows]);
  expect(read("# # I-NP\n5 CD I-NP\n")).toEqual(sentences("#|#|I-NP 5|CD|I-NP"));
  expect(read("-DOCSTART- -X- O\n\na DT O\n-DOCSTART- NN O\n")).toEqual(sentences("a|DT|O -DOCSTART-|NN|O"));
  expect(read("//SYM 1/2/CD a/b/NN\n")).toEqual(sentences("/|SYM 1/2|CD a/b|NN"));
});

test("--column picks the tags, and the inputs are the columns before them", () => {
  const text = "The DT B-NP\ndog NN I-NP\n";
  expect(read(text)).toEqual(sentences("The|DT|B-NP dog|NN|I-NP"));
  expect(read(text, { column: 2 })).toEqual(sentences("The|DT dog|NN"));
  expect(read("DT\tThe\nNN\tdog\n", { column: 1 })).toEqual(sentences("The|DT dog|NN"));
  expect(read(conlluRow(1, "a b", "DET", "DT"), { column: "xpos" })).toEqual([[["a b", "DT"]]]);
  expect(() => read(text, { column: 4 })).toThrow(UsageError);
});

test("plain columns are read as CRF++ reads them", () => {
  expect(read("word tag\n<s>\tA\n#  B\n</s> C\n", { plainColumns: true })).toEqual(
    sentences("word|tag <s>|A #|B </s>|C"),
  );
  expect(() => read("a A\nb\n", { plainColumns: true })).toThrow(/^line 2: /);
});

describe("underscores", () => {
  test("belong to the tag where the file's tags have levels", () => {
    expect(read("ka_PR_PRP shnong_N_NN ha_PSP bam_V_VM_VF leit_V_VM New_York_N_NNP\n")).toEqual(
      sentences("ka|PR_PRP shnong|N_NN ha|PSP bam|V_VM_VF leit|V_VM New_York|N_NNP"),
    );
  });
  test("belong to the word where they have not", () => {
    expect(read("Ann_NNP set_VBD MAX_SIZE_NN in_IN New_York_NNP __SYM now_RB too_RB a_DT dog_NN\n")).toEqual(
      sentences("Ann|NNP set|VBD MAX_SIZE|NN in|IN New_York|NNP _|SYM now|RB too|RB a|DT dog|NN"),
    );
  });
  test("are an error that names the choice where the file has both", () => {
    const text = "a_NN b_NN c_NN\nd_N_NN e_N_NN\n";
    expect(() => read(text)).toThrow(/^line 2: .*--split last or --split first/);
    expect(read(text, { split: "first" })[1]).toEqual(sentences("d|N_NN e|N_NN")[0]);
    expect(read(text, { split: "last" })[1]).toEqual(sentences("d_N|NN e_N|NN")[0]);
  });
});

test("a token without a tag is kept and reported, or refused if strict", () => {
  for (const text of ["a\tX\nb\tX\n\nc\nd\tX\n", "a/X b/X\n\n\nc d/X\n", "word,tag\na,X\n\nc,\nd,X\n"]) {
    const notices = [];
    const corpus = read(text, { file: "f", onNotice: (message) => notices.push(message) });
    expect(corpus[1]).toEqual([
      ["c", null],
      ["d", "X"],
    ]);
    expect(notices).toEqual([expect.stringMatching(/^f:4: "c" has no tag/)]);
    expect(() => read(text, { strict: true })).toThrow(/^line 4: "c" has no tag/);
  }
});

const FAR = "a\tb\tX\n\n".repeat(60_000);

test.each([
  ["a short row", "a b X\nc d X\ne X\n", /^f:3: this row has 2 columns, but the others have 3/],
  ["a long row", "a\tX\nb\tX\nc\td\tX\n", /^f:3: this row has 3 columns/],
  ["a short row far down", `${FAR}c\tX\n`, /^f:120001: /],
  ["bad UTF-8", Buffer.from("a\tX\r\ncaf\xe9\tX\n", "latin1"), /^f:2: .*--encoding/],
  ["bad UTF-8 far down", Buffer.from(`${FAR}\xff\tb\tX\n`, "latin1"), /^f:120001: .*--encoding/],
  ["UTF-16", Buffer.from("a\tX\n", "utf16le"), /^f:1: .*--encoding/],
  ["nothing", " \n\n", /^f: the corpus is empty/],
  ["only comments", "# sent_id = 1\n", /^f: the corpus is empty/],
  ["a short CoNLL-U row", `${conlluRow(1, "a", "X")}2\tb\n`, /^f:2: .*10 columns/],
  ["an open quote", 'word,tag\n"a\nb",X\n",X\nc,X\n', /^f:4: a quotation mark/],
  ["too few JSON tags", '{"tokens":["a"]}\n{"tokens":["a"],"tags":[]}\n', /^f:2: /],
  ["a JSON array", JSON.stringify([{ tokens: ["a"], tags: ["X"] }]), /^f:1: this is one JSON document/],
  ["an indented JSON array", JSON.stringify([{ tokens: ["a"] }], null, 2), /^f:1: this is one JSON document/],
  ["a JSON array of pairs", JSON.stringify([[["a", "X"]]], null, 2), /^f:1: this is one JSON document/],
  ["a stray line over JSON", 'export\n{"tokens":["a"]}\n', /^f:1: this is not valid JSON/],
  ["sentences with a class", "text,label\nI love it,pos\nI hate it,neg\n", /^f:2: .*whole sentences/],
  ["a bad CoNLL-U ID", conlluRow(1, "a", "X") + conlluRow("b", "a", "X"), /^f:2: "b" is not a CoNLL-U ID/],
  ["a title right above bare rows", "My corpus\na\tX\nb\tX\n", /^f:1: .*title/],
  ["a tag before its word", Array.from({ length: 30 }, (_, word) => `NN\tw${word}\n`).join(""), /--column 1/],
  [
    "a layered tag first",
    Array.from({ length: 30 }, (_, word) => `N_NN\tw${word}\n`)
      .join("")
      .replace(/N_NN/, "V_VM"),
    /--column 1/,
  ],
  ["sentences in a spreadsheet", "ID,Value\n1,a/X b/X c/X\n2,d/X e/X\n", /^f:1: .*table of tagged sentences/],
  ["two separators", "a/X b/X c/X\nd_X e_X\n", /"\/" and others "_".*--separator/],
  ["two possible formats", "a/X\tb/X\nc/X\td/X\n", /--format columns or --format inline/],
])("%s is refused", (_, text, message) => expect(() => parseCorpus(text, { file: "f" })).toThrow(message));

test("other encodings are read when named", () => {
  expect(read(Buffer.from("\ufeffकि\tX\n", "utf16le"), { encoding: "utf-16le" })).toEqual([[["कि", "X"]]]);
  expect(read(Buffer.from("caf\xe9\tX\n", "latin1"), { encoding: "latin1" })).toEqual([[["café", "X"]]]);
  expect(() => read(Buffer.from("a"), { encoding: "klingon" })).toThrow(UsageError);
});

test("prose is split by the tokenizer, and tokenised lines are not", () => {
  const words = (text) => read(text).map((rows) => rows.map(([word]) => word).join(" "));
  expect(words("It rains, Ann said. We stay\nat home.\n")).toEqual([
    "It rains , Ann said .",
    "We stay at home .",
  ]);
  expect(read("It\u00a0rains\u00a0.\n")[0]).toHaveLength(3);
  expect(words("well-known and/or not . Yes .\nNo more\n")).toEqual([
    "well-known and/or not . Yes .",
    "No more",
  ]);
});

describe("writing and then reading", () => {
  const corpora = (word, tag) => fc.array(fc.array(fc.tuple(word, tag), { minLength: 1 }), { minLength: 1 });
  const ordinary = corpora(
    fc.constantFrom(
      "dog",
      "किताब",
      "#",
      "_",
      '"',
      ",",
      "1/2",
      "a_b",
      "\\",
      "=A1",
      "'=",
      "-",
      "😀",
      "__proto__",
      "1",
    ),
    fc.constantFrom("NN", "N_NN", "PRP$", ",", "-LRB-", "nn", "#", null),
  );
  const wild = fc.string({
    unit: fc.constantFrom(..."a1_/\\#<>(),;\"'= \t\n\r\ufeff"),
    minLength: 1,
    maxLength: 4,
  });

  test.each(["columns", "conllu", "inline", "ssf", "csv", "jsonl", "tokens"])(
    "is the identity for %s",
    (format) => {
      const expected = (corpus) =>
        corpus.map((rows) => rows.map(([word, tag]) => [word, (format !== "tokens" && tag?.trim()) || null]));
      const roundTrip = (corpus) =>
        void expect(read(formatCorpus(corpus, format), { format })).toEqual(expected(corpus));
      fc.assert(fc.property(ordinary, roundTrip), { seed: 1, numRuns: 150 });
      const holdsOrRefuses = (corpus) => {
        try {
          formatCorpus(corpus, format);
        } catch (error) {
          return void expect([format === "jsonl", error instanceof InputError]).toEqual([false, true]);
        }
        roundTrip(corpus);
      };
      fc.assert(fc.property(corpora(wild, wild), holdsOrRefuses), { seed: 2, numRuns: 100 });
    },
  );

  test("refuses what the target cannot hold", () => {
    expect(() => formatCorpus([[["New York", "NNP"]]], "inline")).toThrow(/inline cannot hold "New York"/);
    expect(() => formatCorpus([[["a", "_"]]], "conllu")).toThrow(/conllu cannot hold "a" with the tag "_"/);
    expect(() => formatCorpus([[["a", "DT", "B-NP"]]], "ssf")).toThrow(/--words-only/);
    expect(formatCorpus([[["a", "DT", "B-NP"]]], "inline", { wordsOnly: true })).toBe("a/B-NP\n");
  });

  test("keeps a formula as text in a spreadsheet", () => {
    expect(
      formatCorpus(
        [
          [
            ["=A1", "X"],
            ["-", "X"],
          ],
        ],
        "csv",
      ),
    ).toBe("sentence,word,tag\n1,'=A1,X\n1,-,X\n");
  });
});

describe("any input is read or refused", () => {
  const FORMATS = [undefined, "text", "tokens", "inline", "columns", "conllu", "ssf", "csv", "jsonl"];
  const attempt = (text, format) => {
    try {
      const { tokens, sentenceStarts } = parseCorpus(text, { format });
      expect(sentenceStarts.at(-1)).toBe(tokens.length);
    } catch (error) {
      expect(error).toBeInstanceOf(InputError);
    }
  };

  test("when it is scraps of every format", () => {
    const scraps = fc.constantFrom(
      ...'a1_/\\#,;" \t\n\r[]{}',
      "<s>",
      "</s>",
      "word",
      "tag",
      "NN",
      "((",
      "\ufeff",
    );
    const inputs = fc.string({ unit: scraps, maxLength: 40 });
    fc.assert(fc.property(inputs, fc.constantFrom(...FORMATS), attempt), { seed: 3, numRuns: 1000 });
  });

  // Quadratic work on any of these would run for minutes.
  test.each([..." \t\r_/<\",1.'-", "a_", "<s ", "1 ", ". \n"])("when it is a long run of %j", (unit) => {
    for (const format of FORMATS) attempt(`a${unit.repeat(100_000)}x\n`, format);
  });
});

test("a lexicon lists each word's tags", () => {
  expect(parseLexicon("\ufeffcan AUX  NOUN\r\n\r\nNew York\tPROPN\n#\tSYM")).toEqual([
    ["can", ["AUX", "NOUN"]],
    ["New York", ["PROPN"]],
    ["#", ["SYM"]],
  ]);
  expect(() => parseLexicon("\ufeff \n", { file: "f" })).toThrow(/^f: the lexicon is empty/);
  expect(() => parseLexicon("a X\nb\n", { file: "f" })).toThrow(/^f:2: "b" has no tags/);
  expect(() => parseLexicon("a X\nb Y\n", { labels: ["X"] })).toThrow(/^line 2: "Y" is not one of/);
});

test.skipIf(!hasData)("real files give their expected counts", async () => {
  const rows = readFileSync(dataPath("real-files", "expected.tsv"), "utf8").trim().split("\n").slice(1);
  expect(rows.length).toBeGreaterThan(0);
  for (const [file, ...counts] of rows.map((row) => row.split("\t"))) {
    const corpus = plain(await readCorpus(dataPath("real-files", file)));
    const tokens = corpus.flat();
    const found = [corpus.length, tokens.length, tokens.filter((row) => row.at(-1) === null).length];
    expect([file, ...found]).toEqual([file, ...counts.slice(0, 3).map(Number)]);
  }
});
