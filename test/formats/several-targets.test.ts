/** Several targets, in files that do not all have the same columns. */
import { evaluate, evaluateText, parseCorpus } from "tagloom";
import { readCorpus } from "tagloom/node";
import { describe, expect, test } from "vitest";
import { scratchFolder, tagloom } from "../support/cli.ts";
import { trainHere } from "../support/fit-here.ts";
import { tagged } from "../support/formats.ts";

const file = scratchFolder();
const OPTIONS = { tagger: "crf", c2: 0.01 };
const table = (...rows) => `${rows.map((row) => row.replaceAll(" ", "\t")).join("\n")}\n`;
const trainOn = (text, column) => trainHere(parseCorpus(text, { column }), OPTIONS);
const valuesOf = ({ labels, labelNames }) => [...labels].map((label) => labelNames[label]);

const FULL = table("word upos lemma", "Owls NOUN owl", "hoot VERB hoot");
const CONLLU = table("1 Owls owl NOUN NNS _ _ _ _ _", "2 hoot hoot VERB VBP _ _ _ _ _");
const PLUS = `# global.columns = ID FORM LEMMA XPOS NE\n${table("1 Owls owl NNS B-BIRD", "2 hoot hoot VBP O")}`;
const tagger = await trainOn(FULL, "all");

test("scores on JSON Lines name the model's first target, and not its key", () => {
  const record = { tokens: ["Owls", "hoot"], tags: ["NOUN", "VERB"], lemma: ["owl", "hoo"] };
  const gold = parseCorpus(JSON.stringify(record), { column: "all" });
  for (const score of [evaluate, evaluateText])
    expect(score(tagger, gold).columns).toEqual({ UPOS: 1, LEMMA: 0.5 });
});

describe("reading", () => {
  const [full, bare] = [file("full.tsv", FULL), file("bare.tsv", table("word upos", "Bats NOUN"))];

  test("all takes a column from the files that have it, in any order", async () => {
    const lemmasIn = async (...paths) => valuesOf((await readCorpus(paths, { column: "all" })).further[0]);
    expect(await lemmasIn(bare, full)).toEqual([undefined, "owl", "hoot"]);
    expect(await lemmasIn(full, bare, full)).toEqual(["owl", "hoot", undefined, "owl", "hoot"]);
    await expect(readCorpus([full, bare], { column: "upos,lemma" })).rejects.toThrow(/no column "LEMMA"/);
  });

  test("all needs no UPOS, and takes no other column for it", async () => {
    const { target, further } = parseCorpus(PLUS, { column: "all" });
    expect([target, ...further.map(({ name }) => name)]).toEqual(["XPOS", "LEMMA"]);
    const plus = file("plus.conllup", PLUS);
    await expect(readCorpus([plus, full], { column: "all" })).rejects.toThrow(/full.tsv.*UPOS.*was XPOS/);
    await expect(readCorpus([full, plus], { column: "all" })).rejects.toThrow(/conllup.*XPOS.*was UPOS/);
  });

  test("a target that stands among the inputs is no input in tagging or scoring either", async () => {
    const text = table("word lemma pos ner", ...Array(5).fill(["x y A IN", "", "x y B OUT", ""]).flat());
    const model = await trainOn(text, "ner,lemma");
    expect(await tagged(model, [text])).toContain(table("x y A IN IN y", "", "x y B OUT OUT y"));
    const args = [
      "eval",
      file("ner.tsv", text),
      "-m",
      file("ner", model.save()),
      "--column",
      "ner",
      "--json",
    ];
    expect(JSON.parse(tagloom(args).stdout).accuracy).toBe(1);
  });
});

describe("writing", () => {
  test("a target that CoNLL-U lacks does not take the place of UPOS", async () => {
    const model = await trainOn(PLUS, "XPOS,NE");
    await expect(tagged(model, [CONLLU])).rejects.toThrow(/no column for NE/);
    expect(await tagged(model, [CONLLU], { column: "XPOS" })).toBe(CONLLU);
  });

  test("a record keeps what is no list of tags, and lemmas have their own key", async () => {
    const record = async (model, members) => JSON.parse(await tagged(model, [JSON.stringify(members)]));
    expect(await record(tagger, { tokens: ["Owls"], lemma: "headword" })).toEqual({
      tokens: ["Owls"],
      tags: ["NOUN"],
      lemma: "headword",
      predicted_lemma: ["owl"],
    });
    const lemmatizer = await trainHere(parseCorpus(FULL, { column: "lemma" }));
    const own = { tokens: ["Owls", "hoot"], tags: ["NOUN", "VERB"] };
    expect(await record(lemmatizer, own)).toEqual({ ...own, lemma: ["owl", "hoot"] });
    expect(await record(lemmatizer, { ...own, lemma: ["a", "b"] })).toEqual({
      ...own,
      lemma: ["owl", "hoot"],
    });
    expect((await record(tagger, { tokens: ["7\t8"] })).lemma).toEqual(["7 8"]);
  });
});

test("review keeps the multiword tokens of raw text", async () => {
  const rows = ["1-2 can't _ _ _ _ _ _ _ _", "1 ca can AUX _ _ _ _ _ _", "2 n't not PART _ _ _ _ _ _"];
  const model = file("split", (await trainOn(`# text = can't\n${table(...rows)}`, "all")).save());
  const { stdout } = tagloom(["review", "-m", model], { input: "can't\n" });
  expect(stdout).toMatch(/^1-2\tcan't\t.*\n1\tca\tcan\tAUX.*\n2\tn't\tnot\tPART/m);
});

describe("hints", () => {
  test("in a table without the first target are not taken for it", async () => {
    const model = await trainOn(CONLLU, "all");
    const output = await tagged(model, [table("word XPOS", "Owls VBP", "hoot _")], { hints: true });
    expect(output).toContain("Owls\tVBP\tVERB\tVBP\t");
  });

  test("that annotate could only pass over are refused, and an empty value is none", () => {
    for (const hint of ["VERB", ["VERB"], { UPOS: "VERB" }, { lemma: ["a", "b"] }])
      expect(() => tagger.annotate(["Owls"], { hints: [hint] })).toThrow(/any of tag, lemma/);
    for (const hint of [{}, null, { tag: "", lemma: "" }, { text: "Owls", tag: ["NOUN"] }])
      expect(tagger.annotate(["Owls"], { hints: [hint] })).toEqual([{ tag: "NOUN", lemma: "owl" }]);
  });
});

test("the playground refuses a model that has no tags to suggest", async () => {
  const model = file("lemmas", (await trainHere(parseCorpus(FULL, { column: "lemma" }))).save());
  expect(tagloom(["playground", "-m", model, "-o", file("page.html", "")]).stderr).toContain("only lemmas");
});

describe("eval --predictions", () => {
  const GOLD = table("word upos lemma", "Owls NOUN owls", "hoot NOUN hoots");
  const columnsOf = (...args) => JSON.parse(tagloom(["eval", "--json", ...args]).stdout).columns;

  test.each([
    ["tsv", GOLD],
    ["csv", GOLD.replaceAll("\t", ",")],
  ])("scores the columns that tag added to %s, not the gold ones that it copied", async (name, text) => {
    const gold = file(`gold.${name}`, text);
    const all = ["--predictions", file(`all.${name}`, await tagged(tagger, [text]))];
    const first = ["--predictions", file(`first.${name}`, await tagged(tagger, [text], { column: "UPOS" }))];
    const expected = evaluate(tagger, parseCorpus(text, { column: "all" })).columns;
    expect(expected).toEqual({ UPOS: 0.5, LEMMA: 0 });
    expect(columnsOf(gold, ...all, "--column", "all")).toEqual(expected);
    expect(columnsOf(...all)).toEqual(expected);
    expect(columnsOf(gold, ...first)).toEqual({ UPOS: 0.5 });
  });

  test("finds each column by name in any format, and says which it lacks", () => {
    const records = '{"tokens": ["Owls", "hoot"], "tags": ["NOUN", "X"], "lemma": ["owl", "hoot"]}\n';
    const args = [file("gold.conllu", CONLLU), "--predictions", file("p.jsonl", records), "--column", "all"];
    const { stdout, stderr } = tagloom(["eval", "--json", ...args]);
    expect(JSON.parse(stdout).columns).toEqual({ UPOS: 0.5, LEMMA: 1 });
    expect(stderr).toContain("no predictions of XPOS");
  });
});

test("bench times all of a model's targets too", () => {
  const { stdout } = tagloom(["bench", file("two.tsv", FULL), "-m", file("two", tagger.save())]);
  expect(stdout).toMatch(/annotate, with UPOS, LEMMA +[\d,]+/);
});

test("a header may name only the word and a later target", () => {
  const corpus = parseCorpus(table("word lemma", "Owls owl", "hoot hoot"), { column: "all" });
  expect([corpus.target, ...valuesOf(corpus)]).toEqual(["LEMMA", "owl", "hoot"]);
});

test("a model of lemmas replaces those in XML", async () => {
  const lemmatizer = await trainHere(parseCorpus(FULL, { column: "lemma" }));
  const xml = (first, second) => `<s><w lemma="${first}">Owls</w> <w lemma="${second}">hoot</w></s>\n`;
  expect(await tagged(lemmatizer, [xml("a", "b")])).toBe(xml("owl", "hoot"));
});

test.each([[{}], [{ entities: [[0, 4, "BIRD"]] }]])(
  "spaCy's pair with %j gains its tags",
  async (annotation) => {
    const [text, members] = JSON.parse(
      await tagged(tagger, [`${JSON.stringify(["Owls hoot", annotation])}\n`]),
    );
    expect(text).toBe("Owls hoot");
    expect(members).toMatchObject({ ...annotation, tokens: ["Owls", "hoot"], lemma: ["owl", "hoot"] });
  },
);

test("train --from does not drop a model's other targets unasked", () => {
  const model = file("earlier", tagger.save());
  const args = ["train", file("more.tsv", FULL), "--from", model, "-o", model, "--threads", "1"];
  expect(tagloom(args)).toMatchObject({ status: 2, stderr: expect.stringContaining("would lose LEMMA") });
  expect(tagloom([...args, "--column", "UPOS"]).status).toBe(0);
});
