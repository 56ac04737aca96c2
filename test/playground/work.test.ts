import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { formatCorpus, parseCorpus, train } from "tagloom";
import { describe, expect, test } from "vitest";
import { plainly } from "../../playground/wording.ts";
import { drain } from "../../playground/work/feed.ts";
import {
  amendToken,
  joinSentences,
  joinTokens,
  rewriteToken,
  splitSentence,
  textOf,
} from "../../playground/work/sentences.ts";
import { formatTagset, parseTagset } from "../../playground/work/tagset.ts";
import { NO_WORK } from "../../playground/work/work.ts";
import { toConllu } from "../../playground/worker/conllu.ts";
import { tokensOf } from "../../playground/worker/model.ts";
import { readFile, sentencesRead } from "../../playground/worker/reading.ts";
import { scratchFolder, tagloom } from "../support/cli.ts";
import { treebankOf } from "../support/made-up-treebank.ts";

const path = scratchFolder();

async function read(contents, settings = {}, name = "file") {
  const reading = await readFile(0, new File([contents], name), settings, { target: null, language: null });
  return { ...reading, sentences: await drain(sentencesRead(0)) };
}

test("the page imports nothing of tagloom but its public entry", () => {
  const imports = readdirSync("playground", { recursive: true })
    .filter((file) => /\.tsx?$/.test(file))
    .flatMap((file) =>
      [
        ...readFileSync(join("playground", file), "utf8").matchAll(/from "(\.[^"]+|#[^"]+|tagloom[^"]*)"/g),
      ].map(([, name]) => (name[0] === "." ? join(dirname(file), name) : name)),
    );
  expect(new Set(imports.filter((name) => /^(\.\.|#|tagloom)/.test(name)))).toEqual(new Set(["tagloom"]));
});

test("the command refuses a model of several columns, and to write over its model", async () => {
  const model = path("model", (await train([[["a", "b", "X"]]], { tagger: "crf" })).save());
  expect(tagloom(["playground", "-m", model, "-o", path("page.html")]).stderr).toMatch(
    /reads more than words/,
  );
  expect(tagloom(["playground", "-m", model, "-o", model]).stderr).toMatch(/is an input/);
  expect(await read(readFileSync(model))).toMatchObject({ kind: "refused" });
});

test("the command puts the models of English and Hindi in the page, and no other", () => {
  expect(tagloom(["playground", "-o", path("plain.html")]).status).toBe(0);
  const [catalogue] = /(?<=id="catalogue">)[^<]*/.exec(readFileSync(path("plain.html"), "utf8"));
  expect(JSON.parse(catalogue).models.map(({ name }) => name)).toEqual(["English", "Hindi"]);
});

test("the words of a multiword token are not run together into a word that the text lacks", async () => {
  const corpus = parseCorpus(treebankOf(["Va del=de+el mar a darlo=dar+lo ^."]));
  const [sentence] = (await train(corpus, { tagger: "baseline" })).tagText("Va a darlo del, mar.");
  expect(textOf(tokensOf(sentence))).toBe("Va a darlo de el, mar.");
});

describe("edits", () => {
  const token = fc.record({
    word: fc.stringMatching(/^[a-cक]{2,4}$/),
    tag: fc.constant("X"),
    isJoined: fc.boolean(),
  });
  const sentence = fc
    .array(token, { minLength: 2, maxLength: 6 })
    .map((tokens) => ({ id: 1, tokens, status: "confirmed", conllu: "kept" }));
  const check = (claim) => fc.assert(fc.property(sentence, fc.nat(), claim), { seed: 1 });

  test("splitting and joining words keeps the text, and leaves the sentence to be checked", () =>
    check((before, random) => {
      const at = random % (before.tokens.length - 1);
      const { word } = before.tokens[at];
      const split = rewriteToken(before, at, `${word[0]}\n${word.slice(1)}`);
      for (const after of [split, joinTokens(before, at)]) {
        expect(textOf(after.tokens)).toBe(textOf(before.tokens));
        expect(after).toEqual({ id: 1, tokens: expect.anything(), status: "open" });
      }
      expect(joinTokens(split, at).tokens).toEqual(
        before.tokens.with(at, { ...before.tokens[at], tag: undefined }),
      );
    }));

  test("a sentence that is split and joined has the words and tags that it had", () =>
    check((before, random) => {
      const [first, second] = splitSentence(before, 1 + (random % (before.tokens.length - 1)), 2);
      expect(joinSentences(first, second)).toEqual({ ...before, conllu: undefined });
    }));

  test("a sentence stays confirmed only while every word has a tag", () =>
    check((before) => {
      expect(amendToken(before, 0, { tag: "Y" })).toMatchObject({ status: "confirmed", conllu: "kept" });
      expect(amendToken(before, 0, { tag: undefined })).toMatchObject({ status: "open", conllu: "kept" });
    }));
});

describe("reading", () => {
  const TREEBANK = [
    "# newdoc",
    "# text = del mar",
    "0.1\the\t_\tPRON\t_\t_\t_\t_\t3:nsubj\t_",
    "1-2\tdel\t_\t_\t_\t_\t_\t_\t_\t_",
    "1\tde\tde\tADP\t_\t_\t3\tcase\t_\t_",
    "2\tel\tel\tDET\t_\tDefinite=Def\t3\tdet\t_\t_",
    "3\tmar\tmar\tNOUN\t_\t_\t0\troot\t_\tSpaceAfter=No",
    "3.1\tes\t_\tAUX\t_\t_\t_\t_\t3:cop\t_",
    "",
    "# sent_id = 2",
    "1\t#\t#\t_\t_\t_\t0\troot\t_\t_\n\n",
  ].join("\n");

  test.each([
    ["as it is", TREEBANK],
    ["from Windows", `\ufeff${TREEBANK.replaceAll("\n", "\r\n")}`],
    ["joined from files with byte-order marks", TREEBANK.replace(/^# (newdoc|sent_id)/gm, "\ufeff$&")],
    ["without blank lines", TREEBANK.replaceAll("\n\n", "\n")],
  ])("a treebank %s comes back whole", async (_, text) => {
    const { sentences, target } = await read(text);
    expect(toConllu(sentences, target)).toBe(TREEBANK);
  });

  test("a respelled word changes only its form and the sentence's text", async () => {
    const { sentences, target } = await read(TREEBANK);
    expect(toConllu(sentences.with(0, rewriteToken(sentences[0], 2, "río")), target)).toBe(
      TREEBANK.replace("del mar", "del río").replace("3\tmar", "3\trío"),
    );
  });

  test("only SpaceAfter joins two words", async () => {
    const rows = ["CorrectSpaceAfter=No", "Gloss=b|SpaceAfter=No", "_"].map(
      (misc, at) => `${at + 1}\ta\t_\tX\t_\t_\t_\t_\t_\t${misc}\n`,
    );
    expect(textOf((await read(rows.join(""))).sentences[0].tokens)).toBe("a aa");
  });

  test("saved work cannot put its own text in the command that the page shows", async () => {
    const open = (fields) => read(JSON.stringify({ tagloomWork: 1, ...NO_WORK, ...fields }));
    const trained = { name: "", data: "", family: "crf", sentences: 1, edition: 1 };
    expect(await open({ target: "XPOS", trained })).toMatchObject({ kind: "work" });
    await expect(open({ target: "XPOS; ls" })).rejects.toThrow(/damaged/);
    await expect(open({ trained: { ...trained, family: "crf; ls" } })).rejects.toThrow(/damaged/);
  });

  test.each([
    "# global.columns = ID FORM UPOS NE\n1\tAnn\tPROPN\tB-PER\n\n",
    "word\tlemma\ttag\ndogs\tdog\tNOUN\nbark\tbark\tVERB\n",
    '{"id":1,"tokens":["a"],"tags":["X"],"note":"n"}\n',
  ])("says that it keeps only the words and tags of %j", async (text) =>
    expect((await read(text)).notices[0]).toMatch(/Only the words and tags/),
  );

  test("the spacing of running text reaches CoNLL-U", async () => {
    const text = toConllu((await read("Well, it rains (again).")).sentences, "UPOS");
    expect(text).toContain("# text = Well, it rains (again).\n");
    expect(formatCorpus(parseCorpus(text), "tokens")).toBe("Well , it rains ( again ) .\n");
  });

  test("a tagset may have tabs or spaces, blank lines and repeats", () =>
    expect(parseTagset("N\tcommon noun\r\n\r\n V  a verb\nN\nN P\tname")).toEqual([
      { tag: "N", description: "common noun" },
      { tag: "V", description: "a verb" },
      { tag: "N P", description: "name" },
    ]));

  test.each([
    'N,"noun, common"\n",",comma',
    'N;noun, common\n",";comma',
    "N noun, common\n, comma",
    'N,"noun, common",\n,,\n",",comma,',
  ])("a tagset may be a spreadsheet's: %j", (text) =>
    expect(parseTagset(text)).toEqual([
      { tag: "N", description: "noun, common" },
      { tag: ",", description: "comma" },
    ]),
  );

  test("a tagset is read as it was written, and no tag is empty", () => {
    const text = fc.stringMatching(/^[NV,;"]{1,4}( [NV,;"]{1,3})?$/);
    const tag = fc.record(
      { tag: text, description: fc.oneof(fc.constant(""), text) },
      { noNullPrototype: true },
    );
    const tagsets = fc.uniqueArray(tag, { selector: ({ tag }) => tag, maxLength: 3 });
    fc.assert(
      fc.property(tagsets, (tagset) => void expect(parseTagset(formatTagset(tagset))).toEqual(tagset)),
      { seed: 1, numRuns: 500 },
    );
    expect(parseTagset('" ",space\nN,noun')).toEqual([{ tag: "N", description: "noun" }]);
  });

  test("a message names the page's controls", () =>
    expect(plainly("no column looks like tags; name one with --column, or give --format text")).toBe(
      "No column looks like tags; name one with “Column of tags”, or choose the Format “Running text”.",
    ));
});
