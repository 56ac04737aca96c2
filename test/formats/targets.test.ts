/** A model writes the column that it was trained on, and nothing else. */
import { existsSync, readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import fc from "fast-check";
import { formatCorpus, parseCorpus } from "tagloom";
import { describe, expect, test } from "vitest";
import { scratchFolder, tagloom } from "../support/cli.ts";
import { trainHere } from "../support/fit-here.ts";
import { read, smallTagger, tagged } from "../support/formats.ts";

const file = scratchFolder();
const TREEBANK = `# sent_id = a-4
# text = Birds can't.
1\tBirds\tbird\tNOUN\tNNS\tNumber=Plur\t2\tnsubj\t_\t_
2-3\tcan't\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No
2\tca\tcan\tAUX\tMD\tVerbForm=Fin\t0\troot\t_\tGloss=able
3\tn't\tnot\tPART\tRB\t_\t2\tadvmod\t_\t_
4\t.\t.\tPUNCT\t.\t_\t2\tpunct\t_\t_

`;
const OPTIONS = { tagger: "crf", c2: 0.01 };
const trainOn = (text, column) => trainHere(parseCorpus(text.repeat(5), { column }), OPTIONS);
const blanked = (index) =>
  TREEBANK.replace(/^\d\t.*/gm, (row) => row.split("\t").with(index, "_").join("\t"));
const unnamed = await smallTagger("crf");

test.each([
  ["lemma", 2],
  ["XPOS", 4],
  [6, 5],
])("a model of column %s fills it", async (column, index) => {
  const tagger = await trainOn(TREEBANK, column);
  expect(await tagged(tagger, [blanked(index)])).toBe(TREEBANK);
  const tags = read(TREEBANK, { column });
  expect(
    read(await tagged(tagger, ["Birds ca n't .\n"], { format: "tokens", to: "conllu" }), { column }),
  ).toEqual(tags);
  expect(read(formatCorpus(parseCorpus(TREEBANK, { column }), "conllu"), { column })).toEqual(tags);
});

test("eval and review use the model's column, where _ is a value of FEATS", async () => {
  const model = file("feats", (await trainOn(TREEBANK, "FEATS")).save());
  const { stdout, stderr } = tagloom(["eval", file("gold", TREEBANK), "-m", model, "--json"]);
  expect(JSON.parse(stdout)).toMatchObject({ tokens: 4, accuracy: 1 });
  expect(stderr).toContain("read as conllu, with words in FORM, tags in FEATS");
  const review = (args) => tagloom(["review", "-m", model, ...args], { input: blanked(5) }).stdout;
  expect(review(["--threshold", "0", "-o", "-"]).replace(/# confidence.*\n/, "")).toBe(TREEBANK);
  review(["--threshold", "1", "-o", file("review.gz")]);
  expect(String(gunzipSync(readFileSync(file("review.gz"))))).toMatch(/\tGloss=able\|CHECK=/);
  expect(existsSync("-")).toBe(false);
});

test("a model with no recorded column does not write over another tagset", async () => {
  const penn = await trainHere(read(TREEBANK, { column: "XPOS" }), OPTIONS);
  await expect(tagged(penn, [TREEBANK])).rejects.toThrow(
    /UPOS holds tags that are not the model's.*--column/,
  );
  await expect(tagged(penn, ['{"tokens":["a","b"],"tags":[3,0]}\n'])).rejects.toThrow(/not the model's/);
  expect(await tagged(penn, [blanked(4)], { column: "XPOS" })).toBe(TREEBANK);
  expect(read(await tagged(unnamed, [TREEBANK]), { column: "XPOS" })).toEqual(
    read(TREEBANK, { column: "XPOS" }),
  );
});

test("CoNLL-U Plus is read by its own columns", async () => {
  const plus = (ann) => `# global.columns = ID FORM UPOS NE\n1\tAnn\tPROPN\t${ann}\n2\tsings\tVERB\tO\n\n`;
  expect(read(plus("B-PER"))[0][0]).toEqual(["Ann", "PROPN"]);
  expect(await tagged(await trainOn(plus("B-PER"), "NE"), [plus("_")])).toBe(plus("B-PER"));
  await expect(tagged(await trainOn(TREEBANK, "XPOS"), [plus("_")])).rejects.toThrow(/no column "XPOS"/);
});

test.each([
  ["tag", "--to", "conllu"],
  ["convert", "--to", "conllu"],
  ["review", "--threshold", "0"],
])("%s keeps the spacing of raw text", (...args) => {
  const { stdout } = tagloom(args, { input: "Well, it\nrains (again)." });
  expect(stdout).toContain("# text = Well, it rains (again).\n");
  const joined = [...stdout.matchAll(/^\d+\t(\S+).*SpaceAfter=No$/gm)].map(([, word]) => word);
  expect(joined).toEqual(["Well", "(", "again", ")"]);
});

test.each([
  '{"id":"s9","tokens":["a"]}\n',
  "sentence,word\ns9,a\n",
  "<Sentence id='s9'>\n1\ta\tX\n</Sentence>\n",
])("review keeps the id in %j", (input) =>
  expect(tagloom(["review"], { input }).stdout).toMatch(/^# sent_id = s9\n/),
);

test.each([
  [
    "columns",
    "# sent_id = a7\n# source = diary\nDogs\tdog\tNNS\nbark\ta|b\tVBP\n\n",
    ["# sent_id = a7", "# source = diary", "# text = Dogs bark"],
    ["Column2=dog|Column3=NNS", "Column2=a\\pb|Column3=VBP"],
  ],
  [
    "columns",
    "A title\nword\tgloss\ttag\nDogs\tcanine pets\tNNS\nbark\t\tVBP\n",
    ["# sent_id = 1", "# text = Dogs bark"],
    ["gloss=canine pets|tag=NNS", "tag=VBP"],
  ],
  [
    "csv",
    'sentence,word,note\r\ns9,Dogs,"one, ""two"""\r\ns9,bark,"up\nand down"\r\n',
    ["# sent_id = s9", "# text = Dogs bark"],
    ['note=one, "two"', "note=up\\nand down"],
  ],
  [
    "jsonl",
    '{"id":12345678901234567890, "tokens":["Dogs","bark"],"p":2.50}\n',
    [
      "# sent_id = 12345678901234567890",
      "# text = Dogs bark",
      '# record = {"id":12345678901234567890, "tokens":["Dogs","bark"],"p":2.50}',
    ],
    ["_", "_"],
  ],
])("review keeps all else in %s %j", (format, input, comments, others) => {
  const { stdout } = tagloom(["review", "--format", format, "--threshold", "0"], { input });
  const lines = stdout.trimEnd().split("\n");
  expect(lines.filter((line) => /^# (?!confidence)/.test(line))).toEqual(comments);
  expect(lines.filter((line) => line[0] !== "#").map((line) => line.split("\t")[9])).toEqual(others);
  expect(read(stdout)[0].map(([word]) => word)).toEqual(["Dogs", "bark"]);
});

describe("JSON Lines", () => {
  const OTHERS = [
    '"id":98765432109876543210',
    '"p": 2.50',
    '"2":1e2',
    '"labels":"good"',
    '"ner_tags":[5, 0]',
    '"m":{"tags":[1.0],"s":"}\\u00e9\\""}',
  ];

  test("keep every other key and value as written, with every option", () => {
    const options = fc.constantFrom(
      {},
      { marginals: true },
      { probability: true },
      { nbest: 2 },
      { hints: true },
      { to: "jsonl" },
    );
    const members = fc
      .tuple(fc.subarray(OTHERS), fc.constantFrom([], ['"tags" : [null, null]']))
      .chain(([others, tags]) => {
        const all = [...others, ...tags, '"tokens": ["the","dog"]'];
        return fc.shuffledSubarray(all, { minLength: all.length });
      });
    const check = async (all, given) => {
      const output = await tagged(unnamed, [`{ ${all.join(" , ")} }\n`], given);
      expect(output).toContain(all.join(" , ").replace("[null, null]", '["DET","NOUN"]'));
      expect(JSON.parse(output).tags).toEqual(["DET", "NOUN"]);
    };
    return fc.assert(fc.asyncProperty(members, options, check), { seed: 13, numRuns: 100 });
  });

  test("get their tags under the key that the model was trained on", async () => {
    const record = '{"tokens":["Ann","sings"],"tags":["N","V"],"ner_tags":["B-PER","O"]}\n';
    const tagger = await trainOn(record, "ner_tags");
    expect(await tagged(tagger, [record.replace(/,"ner.*]/, "")])).toBe(record);
  });
});

test("tags are compared in NFC, without space around them", async () => {
  const [composed, decomposed] = ["Pr\u00e9p", "Pre\u0301p"];
  expect(parseCorpus(`a\t${composed}\nb\t${decomposed}\nc\tN\nd\tN\u00a0\n`).labelNames).toEqual([
    composed,
    "N",
  ]);
  const tagger = await trainHere(
    [
      [
        ["a", composed],
        ["b", decomposed],
        ["c", " N"],
        ["d", "N"],
      ],
    ],
    OPTIONS,
  );
  expect(tagger.labels).toEqual([composed, "N"]);
  expect(tagger.tag(["c", "a"], { hints: [decomposed, "N "] })).toEqual([composed, "N"]);
  expect(tagger.withLexicon({ c: [decomposed] }).tag(["c"])).toEqual([composed]);
});
