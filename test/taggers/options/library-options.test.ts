import { readFileSync } from "node:fs";
import {
  attributeCorpus,
  compare,
  describeTagger,
  evaluate,
  formatCorpus,
  load,
  measureSpeed,
  parseCorpus,
  statistics,
  train,
  tune,
  UsageError,
} from "tagloom";
import { expect, test } from "vitest";
import { writeModel } from "../../../src/taggers/stored.ts";
import { scratchFolder, tagloom } from "../../support/cli.ts";
import { trainHere } from "../../support/fit-here.ts";
import { tagsOf, toySentences, wordsOf } from "../../support/toy-language.ts";

const file = scratchFolder();
const sentences = toySentences(60, 1, 0.05);

test("carrying on keeps all that the model knew, on the command line as in the library, and in place", async () => {
  const first = await train(sentences, {
    tagger: "crf",
    lang: "kha",
    normalization: "none",
    lexicon: { zebra: ["VERB", "ADV"] },
  });
  const model = file("model", writeModel({ ...first.contents, credit: "A treebank" }));
  const more = [
    [
      ["new", "FOREIGN"],
      ["dog", "ADV"],
    ],
  ];
  const expected = await train(more, { from: await load(model) });
  const result = tagloom([
    "train",
    file("more.tsv", formatCorpus(more, "columns")),
    "--from",
    model,
    "-o",
    model,
  ]);
  expect(result.status).toBe(0);
  expect(readFileSync(model)).toEqual(Buffer.from(expected.save()));
  const { contents, labels } = await load(model);
  expect(contents).toMatchObject({
    normalization: "none",
    language: (await load(first.save())).contents.language,
    credit: "A treebank",
  });
  expect(contents.vocabulary.words).toEqual(
    expect.arrayContaining(["new", ...first.contents.vocabulary.words]),
  );
  expect(contents.lexicon[0][1].map((label) => labels[label]).sort()).toEqual(["ADV", "VERB"]);
  expect((await tune(sentences, { from: first })).trials.length).toBeGreaterThan(4);
});

test("raw text and a dictionary may be plain arrays", async () => {
  const raw = wordsOf(toySentences(30, 2));
  const text = raw.map((words) => `${words.join(" ")}\n`).join("");
  const fromCorpora = await train([], {
    tagger: "hmm",
    raw: parseCorpus(text, { format: "tokens" }),
    dictionary: parseCorpus(formatCorpus(sentences, "columns")),
  });
  expect((await train([], { tagger: "hmm", raw, dictionary: sentences })).save()).toEqual(fromCorpora.save());
  await expect(train(sentences, { tagger: "hmm", raw: "a b" })).rejects.toThrow(/raw must be a file/);
});

test("evaluate, compare, statistics and measureSpeed take rows of attributes", async () => {
  const rows = sentences.map((sentence) => sentence.map(([word, tag]) => [{ word }, tag]));
  const corpus = attributeCorpus(wordsOf(rows), tagsOf(rows));
  const tagger = await train(rows);
  expect(evaluate(tagger, rows)).toEqual(evaluate(tagger, corpus));
  const [{ evaluation }] = (await compare(rows, { taggers: ["crf"], test: rows })).results;
  expect(evaluation).toEqual(evaluate(tagger, corpus));
  expect(evaluation.errors[0].word).toMatch(/^word:\S+$/);
  expect(statistics(rows).commonestWords[0].word).toMatch(/^word:\S+$/);
  expect(measureSpeed(tagger, corpus, 0).tokens).toBe(rows.flat().length);
});

test.each([{ normalization: "NFC" }, { seed: "1" }, { threads: 0 }, { from: "model" }, { language: "en" }])(
  "%j is refused",
  async (options) => {
    await expect(train(sentences, options)).rejects.toThrow(UsageError);
  },
);

test("describeTagger gives what inspect prints", async () => {
  const tagger = await train(sentences, { tagger: "crf" });
  const { stdout } = tagloom(["inspect", file("described", tagger.save()), "--json"]);
  expect(describeTagger(tagger)).toEqual(JSON.parse(stdout).tables);
});

test("marginals keep tags that mean something to the host as keys", async () => {
  const tagger = await train(
    [
      [
        ["a", "__proto__"],
        ["b", "constructor"],
      ],
    ],
    { tagger: "crf" },
  );
  const [first, second] = tagger.marginals(["a", "b"]).map((row) => new Map(Object.entries(row)));
  expect([...first.keys()]).toEqual(["__proto__", "constructor"]);
  expect(Math.min(first.get("__proto__"), second.get("constructor"))).toBeGreaterThan(0.5);
});

test.each(["crf", "hybrid", "svm"])(
  "tuning %s tries its default, and keeps it unless another value is better",
  async (tagger) => {
    const dev = toySentences(30, 2);
    const { setting, best, trials } = await tune(sentences, { tagger, dev });
    const usual = await trainHere(sentences, { tagger, dev });
    const trial = { value: usual.contents.training[setting] ?? 0, accuracy: evaluate(usual, dev).accuracy };
    expect(trials).toContainEqual(trial);
    expect(best[setting] !== trial.value).toBe(trials.some(({ accuracy }) => accuracy > trial.accuracy));
  },
);
