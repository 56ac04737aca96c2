import { formatCorpus } from "tagloom";
import { tagFiles } from "tagloom/node";
import { describe, expect, test } from "vitest";
import { scratchFolder } from "../support/cli.ts";
import { read, smallTagger, tagged } from "../support/formats.ts";

const path = scratchFolder();
const tagger = await smallTagger();

test("markup passes through, and each token gains a column", async () => {
  const lines = [
    '<text id="a" title="x > y">',
    "<s>",
    "the\tthe",
    "<hi>",
    "dog\t",
    "</hi>",
    "<g/>",
    ".\t.",
    "</s>",
    "</text>",
    "",
  ];
  const tags = { "the\tthe": "\tDET", "dog\t": "\tNOUN", ".\t.": "\tPUNCT" };
  expect(await tagged(tagger, [lines.join("\r\n")])).toBe(
    lines.map((line) => line + (tags[line] ?? "")).join("\r\n"),
  );
});

test.for([
  [
    "<doc>\n<s>\nR&amp;D\tNN\tr\n<np>\n&lt;\tSYM\t&lt;\n</np>\n</s>\n<s>\n<\tSYM\t<\n</s>\n</doc>\n",
    {},
    [
      [
        ["R&D", "NN"],
        ["<", "SYM"],
      ],
      [["<", "SYM"]],
    ],
  ],
  [
    "<doc>\n<verse>\ndogs\tdog\tn\n</verse>\n<verse>\nran\trun\tv\n</verse>\n</doc>\n",
    {},
    [[["dogs", "n"]], [["ran", "v"]]],
  ],
  ["<doc>\ndogs\tNN\tdog\n</doc>\n", { column: 3 }, [[["dogs", "dog"]]]],
  ["<!-- #vrt positional-attributes: word REF pos -->\n<text>\ndogs\tA\tn\n</text>\n", {}, [[["dogs", "n"]]]],
])("%j is a corpus", ([text, options, sentences]) => expect(read(text, options)).toEqual(sentences));

test("a row that does not fit is refused with its line", async () => {
  await expect(tagged(tagger, ["<doc>\na\tb\nc\td\ne\n</doc>\n"])).rejects.toMatchObject({ line: 4 });
  expect(() => read('<doc>\na\tB\n<s n="1"\n', { format: "vertical" })).toThrow("line 3: this is neither");
});

test("it is written with <text> and <s>, and escaped", () => {
  expect(formatCorpus([[["<s>", "A&B"]]], "vertical")).toBe(
    '<text id="t1">\n<s>\n&lt;s&gt;\tA&amp;B\n</s>\n</text>\n',
  );
});

describe("one output for several files", () => {
  async function join(name, texts, options) {
    const files = texts.map((text, at) => path(`${name}${at + 1}`, text));
    let output = "";
    for await (const bytes of tagFiles(tagger, files, options)) output += Buffer.from(bytes);
    return output.replaceAll(path(name), "f");
  }
  const prose = ["the dog\n\na cat", "a fish"];

  test.for([
    [undefined, prose, /^f1\tthe.*\nf1\ta.*\nf2\ta\/DET fish\/NOUN\n$/],
    ["jsonl", prose, /^(\{"file":"f1","tokens".*\n){2}\{"file":"f2".*\n$/],
    ["conllu", prose, /^(# file = f1\n# sent_id.*?\n\n){2}# file = f2\n# sent_id = 3/s],
    ["columns", prose, /^# file = f1\nthe\tDET\ndog\tNOUN\n\n# file = f1\n.*# file = f2\na\t/s],
    ["csv", prose, /^file,sentence,word,tag\nf1,1,the,DET\n.*f2,3,fish,NOUN\n$/s],
    [
      "vertical",
      prose,
      /^<text id="t1" file="f1">\n<s file="f1">.*<\/text>\n<text id="t2" file="f2">\n<s file="f2">/s,
    ],
    [
      undefined,
      ['id;text\n1;"the\ndog"', "id;text\n2;a cat\n"],
      /^\ufefffile;id;text;record.*\nf1;1;"the\ndog";.*\nf1;1;;.*\nf2;2;a cat;/,
    ],
    [
      undefined,
      ['{"text":"a"}', '{"file":1,"text":"a"}'],
      /^\{"file":"f1","text".*\n\{"source_file":"f2","file":1,/,
    ],
  ])("names each sentence's file in %s", async ([to, texts, pattern]) => {
    expect(await join("named", texts, { to, withFilename: true })).toMatch(pattern);
  });

  test("is one document as XML", async () => {
    const output = await join("xml", ["<p>the dog</p>", "a cat"], { to: "xml" });
    expect(output).toMatch(/^<\?xml.*\n<corpus>\n<text id="t1" file="f1">.*file="f2">.*<\/corpus>\n$/s);
    expect(read(output)).toEqual([
      [
        ["the", "DET"],
        ["dog", "NOUN"],
      ],
      [
        ["a", "DET"],
        ["cat", "NOUN"],
      ],
    ]);
  });
});
