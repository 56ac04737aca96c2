/** One model for several columns: UPOS, XPOS, FEATS and LEMMA. */
import { readFileSync } from "node:fs";
import fc from "fast-check";
import {
  compare,
  describeTagger,
  evaluate,
  formatCorpus,
  leastCertain,
  load,
  parseCorpus,
  scorePredictions,
  train,
} from "tagloom";
import { readCorpus } from "tagloom/node";
import { describe, expect, test } from "vitest";
import { TRAINERS } from "../../src/taggers/fitting/trainers.ts";
import { scratchFolder, tagloom } from "../support/cli.ts";
import { trainHere } from "../support/fit-here.ts";
import { tagged } from "../support/formats.ts";
import { toyTreebank, treebankRows } from "../support/toy-treebank.ts";

const file = scratchFolder();
const [LEMMA, UPOS, XPOS, FEATS] = [2, 3, 4, 5];
const TRAINING = toyTreebank(300, 1);
const TEST = toyTreebank(60, 2);
const corpus = parseCorpus(TRAINING, { column: "all" });
const gold = parseCorpus(TEST, { column: "all" });
const tagger = await train(corpus, { threads: 1 });
const model = file("all.tagloom", tagger.save());

const edited = (text, edit) =>
  text.replace(/^\d+\t.*/gm, (row) => {
    const cells = row.split("\t");
    edit(cells);
    return cells.join("\t");
  });
const blanked = (text, ...columns) =>
  edited(text, (cells) => {
    for (const column of columns) cells[column] = "_";
  });
const columnOf = (text, column) => treebankRows(text).map((cells) => cells[column]);
const shareSame = (first, second) => first.filter((value, at) => value === second[at]).length / first.length;
const BARE = blanked(TEST, LEMMA, UPOS, XPOS, FEATS);
const OUTPUT = await tagged(tagger, [BARE]);

describe("training", () => {
  test("learns every column, and lemmas of words that it never saw", () => {
    expect(tagger.targets).toEqual(["UPOS", "XPOS", "FEATS", "LEMMA"]);
    for (const column of [LEMMA, UPOS, XPOS, FEATS])
      expect(shareSame(columnOf(OUTPUT, column), columnOf(TEST, column))).toBeGreaterThan(0.97);
    const seen = new Set(columnOf(TRAINING, 1));
    expect(columnOf(TEST, 1).filter((word) => !seen.has(word)).length).toBeGreaterThan(50);
  });

  test("gives the UPOS that a model of UPOS alone gives", async () => {
    const alone = await train(parseCorpus(TRAINING), { threads: 1 });
    expect(alone.contents.model).toEqual(tagger.contents.model);
  });

  test.each([...TRAINERS.keys()])("%s never gives a combination that training lacked", async (family) => {
    const small = toyTreebank(25, 3);
    const options = { tagger: family };
    const own = await trainHere(parseCorpus(small, { column: "all" }), options);
    const combinations = treebankRows(small).map((cells) => String(cells.slice(UPOS, FEATS + 1)));
    const word = fc.oneof(fc.constantFrom(...columnOf(TEST, 1)), fc.string({ minLength: 1 }));
    const check = (words) => {
      const tokens = own.annotate(words);
      expect(tokens.map(({ tag }) => tag)).toEqual(own.tag(words));
      for (const { tag, xpos, feats } of tokens) expect(combinations).toContain(String([tag, xpos, feats]));
    };
    fc.assert(fc.property(fc.array(word, { maxLength: 12 }), check), { seed: 1, numRuns: 30 });
  });

  test("takes a list in any order and letter case", () => {
    const { target, further } = parseCorpus(TRAINING, { column: "lemma, Feats,upos" });
    expect([target, ...further.map(({ name }) => name)]).toEqual(["UPOS", "FEATS", "LEMMA"]);
  });

  test("leaves out an empty column, and says so", () => {
    const notices = [];
    const read = parseCorpus(blanked(TRAINING, UPOS, FEATS), {
      column: "all",
      onNotice: (notice) => notices.push(notice),
    });
    expect([read.target, ...read.further.map(({ name }) => name)]).toEqual(["XPOS", "LEMMA"]);
    expect(notices).toEqual(["UPOS is empty, and is left out", "FEATS is empty, and is left out"]);
  });

  test("loses nothing of FEATS where XPOS and lemmas are given for few words", async () => {
    let row = 0;
    const partial = edited(TRAINING, (cells) => {
      if (row++ % 7 > 0) cells[XPOS] = cells[LEMMA] = "_";
    });
    const notices = [];
    const read = parseCorpus(partial, { column: "all", onNotice: (notice) => notices.push(notice) });
    expect(notices.join()).toMatch(/tokens have no XPOS.*tokens have no LEMMA/);
    const { columns } = evaluate(await trainHere(read), gold);
    expect(columns.FEATS).toBe(evaluate(tagger, gold).columns.FEATS);
    expect(Math.min(columns.XPOS, columns.LEMMA)).toBeGreaterThan(0.9);
  });

  test("takes any number of distinct lemmas as its only target", async () => {
    const stems = Array.from({ length: 5000 }, (_, index) => `k${index.toString(26)}`);
    const table = `word\tlemma\n${stems.map((stem) => `${stem}ing\t${stem}\n\n`).join("")}`;
    const own = await load((await trainHere(parseCorpus(table, { column: "lemma" }))).save());
    expect(own.tagAll([["walking"], ["k1ing"]])).toEqual([["walk"], ["k1"]]);
    expect(own.tagText("walking")[0][0].tag).toBe("walk");
    expect(await tagged(own, ["walking\n"])).toBe("walking/walk\n");
    expect(evaluate(own, [[["talking", "talk"]]]).accuracy).toBe(1);
  });

  test("reads no target as input, wherever it stands, and reads a table beside CoNLL-U", async () => {
    const table = "word\tlemma\tstem\tupos\txpos\tfeats\nsang\tsing\tsng\tVERB\tVBD\t_\n";
    expect(parseCorpus(table, { column: "upos,lemma" }).types.columns).toEqual([["sang"], ["sng"]]);
    const paths = [file("a.conllu", TEST), file("b.tsv", table.replace(/\t(stem|sng)/g, ""))];
    const { types, further } = await readCorpus(paths, { column: "all" });
    expect([types.columns.length, further.at(-1).labelNames.at(-1)]).toEqual([1, "sing"]);
  });

  test("needs names for its columns", () => {
    expect(() => parseCorpus("a\tX\tx\nb\tY\ty\n", { column: "2,3" })).toThrow(/add a header row/);
    expect(() => parseCorpus(TRAINING, { column: "UPOS,GLOSS" })).toThrow(/no column "GLOSS"/);
  });
});

describe("tagging", () => {
  test("changes the model's columns alone, whatever the line ends and chunks", async () => {
    expect(blanked(OUTPUT, LEMMA, UPOS, XPOS, FEATS)).toBe(BARE);
    const chunks = BARE.replaceAll("\n", "\r\n").match(/.{1,97}/gs);
    expect(await tagged(tagger, chunks)).toBe(OUTPUT.replaceAll("\n", "\r\n"));
  });

  test.each([
    ["UPOS,LEMMA", [XPOS, FEATS]],
    ["feats", [LEMMA, UPOS, XPOS]],
    ["UPOS", [LEMMA, XPOS, FEATS]],
  ])("--column %s fills only that", async (column, others) => {
    expect(await tagged(tagger, [BARE], { column })).toBe(blanked(OUTPUT, ...others));
  });

  test("the library gives the same, to a caller who asks", async () => {
    const rows = treebankRows(OUTPUT.split("\n\n")[0]);
    const words = rows.map((cells) => cells[1]);
    const values = rows.map(([, , lemma, tag, xpos, feats]) => ({ tag, xpos, feats, lemma }));
    expect(tagger.annotate(words)).toEqual(values);
    const text = words.join(" ");
    expect(tagger.tagText(text, { columns: "all" })).toMatchObject([values]);
    expect(Object.keys(tagger.tagText(text)[0][0])).toEqual(["text", "tag", "start", "end"]);
    const [[token]] = (await load(model, { columns: ["lemma"] })).tagText(text, { confidence: true });
    expect(Object.keys(token)).toEqual(["text", "tag", "start", "end", "confidence", "lemma"]);
    expect(() => tagger.tagText(text, { columns: "gloss" })).toThrow(/gives UPOS, XPOS, FEATS, LEMMA/);
  });

  test.each(["conllu", "columns", "csv", "jsonl"])("%s holds every column, both ways", async (format) => {
    const valuesIn = (text) => {
      const read = parseCorpus(text, { column: "all" });
      expect(read.types.columns).toHaveLength(1);
      return [read, ...read.further].map(({ labels, labelNames }) => [...labels].map((at) => labelNames[at]));
    };
    expect(valuesIn(await tagged(tagger, [BARE], { to: format }))).toEqual(valuesIn(OUTPUT));
    expect(valuesIn(formatCorpus(gold, format))).toEqual(valuesIn(TEST));
  });

  test("a table gains a column for each target, and raw text becomes CoNLL-U", async () => {
    const [[, word, lemma, upos]] = treebankRows(await tagged(tagger, ["mirak"]));
    expect(await tagged(tagger, [`sentence,word\n1,${word}\n`], { column: "upos,lemma" })).toBe(
      `sentence,word,predicted_upos,predicted_lemma\n1,${word},${upos},${lemma}\n`,
    );
  });

  test("an output with one place gets the first target, unless more were named", async () => {
    expect(await tagged(tagger, ["mirak"], { to: "inline" })).toBe(`mirak/${tagger.tag(["mirak"])}\n`);
    await expect(tagged(tagger, ["mirak"], { to: "inline", column: "all" })).rejects.toThrow(/one tag/);
    await expect(tagged(tagger, ["mirak"], { marginals: true, column: "FEATS" })).rejects.toThrow(/for UPOS/);
  });

  test("a target that the model lacks is not filled with another's tags", async () => {
    const own = await trainHere(parseCorpus(TEST, { column: "upos,lemma" }), { tagger: "baseline" });
    await expect(tagged(own, [BARE], { column: "XPOS" })).rejects.toThrow(/gives UPOS, LEMMA, and no "XPOS"/);
  });

  test("a hint in any column is kept, and the others agree with it", async () => {
    const row = (cells) => `1\tmirak\t${cells.join("\t")}\t_\t_\t_\t_\n\n`;
    const hinted = async (...cells) =>
      treebankRows(await tagged(tagger, [row(cells)], { hints: true }))[0].slice(LEMMA, FEATS + 1);
    expect((await hinted("_", "_", "_", "Tense=Past")).slice(1)).toEqual(["VERB", "VP", "Tense=Past"]);
    expect(await hinted("own", "ADP", "_", "_")).toEqual(["own", "ADP", "P", "_"]);
    expect((await hinted("_", "NOUN", "_", "Case=New")).with(2, "").slice(1)).toEqual([
      "NOUN",
      "",
      "Case=New",
    ]);
    expect(tagger.annotate(["mirak"], { hints: [{ xpos: "VP", lemma: "own" }] })).toEqual([
      { tag: "VERB", xpos: "VP", feats: "Tense=Past", lemma: "own" },
    ]);
  });

  test("raw text gets one run of sentence numbers, on any number of threads", () => {
    const prose = file("large.txt", `${columnOf(TEST, 1).join(" ")}\n\n`.repeat(2500));
    const ids = tagloom(["tag", prose, "-m", model, "--threads", "2"]).stdout.match(
      /(?<=^# sent_id = )\d+/gm,
    );
    expect(ids.length).toBeGreaterThanOrEqual(2500);
    expect(ids.findIndex((id, at) => Number(id) !== at + 1)).toBe(-1);
  });

  test("two threads write what one does", () => {
    const large = file("large.conllu", BARE.repeat(300));
    expect(tagloom(["tag", large, "-m", model, "--threads", "2"]).stdout).toBe(OUTPUT.repeat(300));
  });
});

describe("scores", () => {
  test("are a plain count for each column, for all together, and for each feature", () => {
    const row = (word, upos, feats, lemma) => `1\t${word}\t${lemma}\t${upos}\t_\t${feats}\t_\t_\t_\t_\n\n`;
    const read = (...rows) => parseCorpus(rows.join(""), { column: "all" });
    const result = scorePredictions(
      read(
        row("a", "X", "A=1|B=1", "a"),
        row("b", "X", "A=1", "b"),
        row("c", "Y", "_", "_"),
        row("d", "Y", "B=2", "d"),
      ),
      read(
        row("a", "X", "A=1|B=2", "a"),
        row("b", "Y", "A=1", "x"),
        row("c", "Y", "_", "x"),
        row("d", "Y", "A=1", "d"),
      ),
    );
    expect(result.columns).toEqual({ UPOS: 3 / 4, FEATS: 2 / 4, LEMMA: 2 / 3 });
    expect(result.allAccuracy).toBe(1 / 4);
    expect(result.features).toMatchObject([
      { tag: "A", truePositives: 2, falsePositives: 1, falseNegatives: 0 },
      { tag: "B", truePositives: 0, falsePositives: 1, falseNegatives: 2 },
    ]);
  });

  test("eval scores the model's columns, or those named", () => {
    const columns = (...more) =>
      JSON.parse(tagloom(["eval", file("test.conllu", TEST), "-m", model, "--json", ...more]).stdout).columns;
    const share = (column) => shareSame(columnOf(OUTPUT, column), columnOf(TEST, column));
    expect(columns()).toEqual({
      UPOS: share(UPOS),
      XPOS: share(XPOS),
      FEATS: share(FEATS),
      LEMMA: share(LEMMA),
    });
    expect(columns("--column", "lemma")).toEqual({ LEMMA: share(LEMMA) });
  });

  test("compare gives what training and evaluating by hand gives", async () => {
    const { results } = await compare(corpus, { taggers: ["hmm"], test: gold, threads: 1 });
    const byHand = evaluate(await trainHere(corpus, { tagger: "hmm" }), gold);
    expect(Object.keys(byHand.columns)).toHaveLength(4);
    expect(results[0].evaluation.columns).toEqual(byHand.columns);
  });
});

test("review writes every column, in CoNLL-U and for a spreadsheet", () => {
  const bare = file("bare.conllu", BARE);
  const sorted = (rows) => rows.map((cells) => String(cells.slice(0, FEATS + 1))).sort();
  expect(sorted(treebankRows(tagloom(["review", bare, "-m", model]).stdout))).toEqual(
    sorted(treebankRows(OUTPUT)),
  );
  tagloom(["review", bare, "-m", model, "--to", "csv", "-o", file("batch.csv")]);
  const batch = parseCorpus(readFileSync(file("batch.csv")), { column: "all" });
  expect(evaluate(tagger, batch)).toMatchObject({ allAccuracy: 1, further: { length: 3 } });
  expect(Object.keys(leastCertain(tagger, [["mirak"]])[0].tokens[0].further)).toEqual([
    "XPOS",
    "FEATS",
    "LEMMA",
  ]);
});

test("inspect shows the combinations and the lemma rules", () => {
  const tables = describeTagger(tagger);
  expect(tables.find(({ title }) => title.startsWith("Combinations")).rows).toContainEqual([
    "VERB",
    "VP",
    "Tense=Past",
  ]);
  expect(tables.at(-1).rows.map(([ending]) => ending)).toContain("-lerde");
});

test("a sentence of many windows gets the values of a short one, and keeps its hints", () => {
  const words = columnOf(TEST, 1);
  const copies = Math.ceil(40_000 / words.length);
  const repeated = (count) => Array(count).fill(words).flat();
  const middle = tagger.annotate(repeated(3)).slice(words.length, 2 * words.length);
  const long = tagger.annotate(repeated(copies));
  expect(long.slice(words.length, -words.length)).toEqual(
    Array(copies - 2)
      .fill(middle)
      .flat(),
  );
  const other =
    long.find(({ tag, feats }) => tag === long[35_000].tag && feats !== long[35_000].feats) ?? long[0];
  const hints = long.map((_, token) => (token === 35_000 ? { feats: other.feats } : undefined));
  expect(tagger.annotate(repeated(copies), { hints })[35_000]).toMatchObject({
    xpos: other.xpos,
    feats: other.feats,
  });
});
