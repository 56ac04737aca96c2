import { describe, expect, test } from "vitest";
import { UsageError } from "../../../src/errors.ts";
import { compare } from "../../../src/evaluation/compare.ts";
import { tune } from "../../../src/evaluation/tune.ts";
import { chooseTagger } from "../../../src/taggers/options/settings.ts";
import { tagloom } from "../../support/cli.ts";
import { toySentences } from "../../support/toy-language.ts";

test.each([
  [
    "crf",
    { algorithm: "perceptron", c2: 1 },
    "ignore the option c2; leave it out, or use it with the algorithm lbfgs or margin or sgd",
  ],
  ["crf", { cost: 2 }, "with the algorithm mira"],
  ["crf", { margin: 2 }, "with the algorithm margin"],
  ["crf", { algorithm: "sgd", tolerance: 0.1 }, "with the algorithm lbfgs"],
  ["crf", { algorithm: "margin", from: { kind: "crf" } }, "other than margin"],
  ["hybrid", { countErrors: true }, "with the algorithm lbfgs"],
  ["hybrid:khasi", { dropout: 0.1 }, "with the algorithm margin"],
  ["hmm", { maxPasses: 3 }, "raw"],
  ["hmm:khasi", { guess: "suffixes" }, "no pseudo-words"],
  ["ngram:bigram", { affixLength: 2 }, "suffix or prefix"],
  ["ngram:unigram", { backward: true }, "trigram or bigram"],
  ["hmm", { c2: 1 }, "is for crf, hybrid, maxent, not hmm"],
  ["hmm", { constructor: 1 }, "there is no option constructor"],
  ["crf", { algorithm: "toString" }, "must be one of lbfgs, margin, sgd, perceptron, mira, not toString"],
  ["crf", { c1: Number.NaN }, "c1 must be a number, 0 or more, not NaN"],
  ["crf", { maxPasses: 1.5 }, "maxPasses must be a whole number"],
  ["hybrid", { runs: 0 }, "runs must be 1 or more, not 0"],
  ["ngram", { links: ["unigram", "other"] }, "links must be a list from"],
  ["vote", { voters: [] }, "at least one tagger"],
])("%s refuses %j", (tagger, options, message) => {
  expect(() => chooseTagger(tagger, options)).toThrow(message);
  expect(() => chooseTagger(tagger, options)).toThrow(UsageError);
});

test("defaults go by family and algorithm, under the preset's options and the user's", () => {
  const optionsOf = (...choice) => chooseTagger(...choice).options;
  expect(optionsOf("crf")).toMatchObject({ algorithm: "lbfgs", c2: 0.1, maxPasses: 1000 });
  expect(optionsOf("crf", { algorithm: "sgd", c2: undefined })).toMatchObject({ c2: 0.1, maxPasses: 10 });
  expect(optionsOf("crf", { from: {} }).c2).toBe(1);
  expect(optionsOf("crf", { from: {}, c2: 3 }).c2).toBe(3);
  expect(optionsOf("hybrid")).toMatchObject({ algorithm: "margin", c2: 0, margin: 4 });
  expect(optionsOf("hybrid:khasi")).toMatchObject({ algorithm: "lbfgs", c2: 0.1 });
  expect(optionsOf("ngram:khasi", { links: ["unigram"], backward: false }).links).toEqual(["unigram"]);
});

test("train --help gives each family's own default", () => {
  const help = tagloom(["train", "--help"]).stdout.replace(/\s+/g, " ");
  const of = (flag) => help.split(` ${flag} <`)[1].split(/ --[\w-]+ </)[0];
  expect(of("--c2")).toMatch(/\[crf\] [^[]*default: 0\.1;.*\[hybrid\] [^[]*default: 0;/);
  expect(of("--tolerance")).toMatch(/\[crf, maxent\] [^[]*default: 0\.001\).*\[svm\] [^[]*default: 0\.1\)/);
  expect(of("--algorithm")).toMatch(/\[crf\] [^[]*default: lbfgs.*\[hybrid\] [^[]*default: margin/);
  expect(of("--max-passes")).toMatch(
    /\[hmm\] [^[]*default: 10\).*\[crf\] [^[]*default: 1000;.*\[hybrid\] [^[]*default: 5 to 12/,
  );
});

describe("experiments", () => {
  const sentences = toySentences(30);

  test("give an option to the taggers that would use it, and refuse it if none would", async () => {
    const options = { folds: 2, cost: 2, threads: 1 };
    expect((await compare(sentences, { ...options, taggers: ["crf", "svm"] })).results).toHaveLength(2);
    await expect(compare(sentences, { ...options, taggers: ["crf", "hmm"] })).rejects.toThrow(
      "algorithm mira",
    );
  });

  test("tune what the algorithm reads", async () => {
    expect((await tune(sentences, { tagger: "crf", algorithm: "mira" })).setting).toBe("cost");
    await expect(tune(sentences, { tagger: "crf", algorithm: "perceptron" })).rejects.toThrow(
      "nothing to tune",
    );
  });
});
