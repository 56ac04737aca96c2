import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { LimitError } from "../../src/errors.ts";
import { LIMITS } from "../../src/limits.ts";
import { Random } from "../../src/random.ts";
import { attributeNames, describeSvm } from "../../src/taggers/svm/describe.ts";
import { fitHere } from "../support/fit-here.ts";
import { tagsOf, wordsOf } from "../support/toy-language.ts";

const recorded = JSON.parse(readFileSync(new URL("../fixtures/svm/decisions.json", import.meta.url), "utf8"));
const COLUMNS = "U0:%x[0,0]\nU1:%x[0,1]\nU2:%x[0,2]";
const VARIANTS = ["linear", "polynomial"].flatMap((kernel) =>
  ["one-against-rest", "pairwise"].map((strategy) => [kernel, strategy]),
);
const fitSvm = (sentences, options = {}) => fitHere(sentences, { tagger: "svm", ...options });
const fieldsOf = (sentences) => sentences.map((rows) => rows.map((row) => row.slice(0, -1)));

/** The textbook sum over support vectors, for models of COLUMNS. It gives a token's decision function. */
function deciderOf(model) {
  const { slots, labels, rowSizes, targets, coefficients, degree, isPairwise, history } = model.vectors;
  const names = attributeNames(model.labels, model.vectors);
  return (row, earlierTags) => {
    const attributes = new Set(["(constant)", ...[0, 1, 2].map((column) => `U${column}:${row[column]}`)]);
    for (let back = 1; back <= history; back++)
      attributes.add(`tag-${back}:${earlierTags.at(-back) ?? "(start)"}`);
    const sums = model.labels.map(() => model.labels.map(() => 0));
    for (let support = 0, index = 0; support < labels.length; support++) {
      let matches = 0;
      for (const slot of slots) matches += Number(attributes.has(names[slot[support]]));
      for (const end = index + rowSizes[support]; index < end; index++)
        sums[isPairwise ? labels[support] : 0][targets[index]] += coefficients[index] * matches ** degree;
    }
    return (tag, rival) => {
      const [one, other] = [tag, rival].map((name) => model.labels.indexOf(name));
      return isPairwise ? sums[one][other] - sums[other][one] : sums[0][one];
    };
  };
}

describe.each(VARIANTS)("a %s kernel, %s", (kernel, strategy) => {
  test("has scikit-learn's decision values", async () => {
    const options = { kernel, strategy, template: COLUMNS, cost: recorded.cost, history: 1, tolerance: 1e-4 };
    const decider = deciderOf((await fitSvm(recorded.training, options)).contents.model);
    const decisions = recorded.test.flatMap((rows) =>
      rows.map((row, token) =>
        decider(
          row,
          rows.slice(0, token).map((earlier) => earlier[3]),
        ),
      ),
    );
    for (const [tags, values] of Object.entries<number[]>(recorded.decisions[kernel][strategy])) {
      expect(values).toHaveLength(decisions.length);
      for (const [token, decide] of decisions.entries())
        expect(decide(tags[0], tags[1])).toBeCloseTo(values[token], 2);
    }
  });

  // 21 tags give both dense and sparse rows, and the skewed fields both expanded and listed attributes.
  // In training w0 and s0 always come together, and so share their rows; in tagging they do not.
  test("tags as the sum over support vectors does, within the hints", async () => {
    const random = new Random(5);
    const skewed = (count) => Math.floor(count * random.next() ** 3);
    const sentences = Array.from({ length: 330 }, () =>
      Array.from({ length: 1 + skewed(20) }, () => {
        const [word, mark] = [skewed(150), skewed(12)];
        return [
          `w${word}`,
          `s${word && 1 + (word % 9)}`,
          `m${mark}`,
          `T${random.next() < 0.2 ? skewed(21) : (word + mark) % 21}`,
        ];
      }),
    );
    const tagger = await fitSvm(sentences.slice(70), { kernel, strategy, template: COLUMNS });
    const decider = deciderOf(tagger.contents.model);
    const fresh = [[], ...fieldsOf(sentences.slice(0, 70))];
    for (const row of fresh.flat()) if (random.next() < 0.2) row[1] = `s${skewed(3)}`;
    const hints = fresh.map((rows) => rows.map(() => (random.next() < 0.2 ? ["T3", "T1", "T7"] : undefined)));
    for (const [sentence, found] of tagger.tagAll(fresh, { hints }).entries()) {
      for (const [token, row] of fresh[sentence].entries()) {
        const decide = decider(row, found.slice(0, token));
        const choices = hints[sentence][token] ?? tagger.labels;
        const merit = (tag) =>
          strategy === "pairwise"
            ? choices.reduce(
                (sum, rival) => sum + 1000 * Number(decide(tag, rival) > 0) + decide(tag, rival),
                0,
              )
            : decide(tag);
        expect(choices).toContain(found[token]);
        expect(merit(found[token])).toBeCloseTo(Math.max(...choices.map(merit)), 3);
      }
    }
  });
});

describe.each([...VARIANTS, ["pruned", "one-against-rest"]])("a %s kernel, %s", (kernel, strategy) => {
  test("copes with one label, and with one token", async () => {
    expect((await fitSvm([[["a", "X"]]], { kernel, strategy })).tag(["a", "b"])).toEqual(["X", "X"]);
  });

  test("gives equal tokens their commonest tag, however high the cost", async () => {
    const sentences = [..."XYYZYXYYZY"].map((tag) => [["a", tag]]);
    const tagger = await fitSvm(sentences, { kernel, strategy, cost: 1000 });
    expect(tagger.tag(["a"])).toEqual(["Y"]);
  });
});

test("only a kernel of degree 2 learns an exclusive or", async () => {
  const sentences = ["00", "01", "10", "11"].map(([one, other]) => [
    [one, other, "-", one === other ? "S" : "D"],
  ]);
  const tagged = async (kernel) =>
    (await fitSvm(sentences, { kernel, template: COLUMNS, cost: 10 })).tagAll(fieldsOf(sentences));
  expect((await tagged("polynomial")).flat()).toEqual(["S", "D", "D", "S"]);
  expect((await tagged("pruned")).flat()).toEqual(["S", "D", "D", "S"]);
  expect((await tagged("linear")).flat()).not.toEqual(["S", "D", "D", "S"]);
});

test.each(["pruned", "polynomial"])(
  "previous tags carry through a long sentence, and not into the next, %s",
  async (kernel) => {
    const cycle = (length) => Array.from({ length }, (_, token) => ["a", "XXY"[token % 3]]);
    const tagger = await fitSvm([cycle(30), cycle(7)], { kernel, template: "U:%x[0,0]", cost: 1 });
    const sentences = [cycle(1000), cycle(5)];
    expect(tagger.tagAll(wordsOf(sentences))).toEqual(tagsOf(sentences));
  },
);

test("unlabelled tokens are context only", async () => {
  const sentences = ["xA", "yB", "xA", "yB"].map(([cue, tag]) => [
    [cue, null],
    ["word", tag],
  ]);
  const tagger = await fitSvm(sentences, { history: 1, cost: 1 });
  expect(tagger.labels).toEqual(["A", "B"]);
  expect(tagger.tagAll(wordsOf(sentences)).map((tags) => tags[1])).toEqual(["A", "B", "A", "B"]);
});

test("templates with the same name stay apart", async () => {
  const sentences = [[["a", "b", "X"]], [["b", "a", "Y"]]];
  const tagger = await fitSvm(sentences, { template: "U:%x[0,0]\nU:%x[0,1]" });
  expect(tagger.tagAll(fieldsOf(sentences))).toEqual([["X"], ["Y"]]);
});

test.each([{}, { kernel: "polynomial" }, { strategy: "pairwise" }])(
  "inspection finds the telling words, %o",
  async (options) => {
    const sentences = ["aX", "bY", "cZ"].map(([word, tag]) => [[word, tag]]);
    const { model } = (await fitSvm(sentences, { template: "U:%x[0,0]", ...options })).contents;
    const strongest = describeSvm(model, 3)
      .at(-1)
      .rows.map(([name, tag]) => `${name} ${tag}`);
    expect(strongest.sort()).toEqual(["U:a X", "U:b Y", "U:c Z"]);
  },
);

test("bad settings and oversized jobs are refused", async () => {
  const tiny = [[["a", "X"]]];
  await expect(fitSvm(tiny, { cost: 0 })).rejects.toThrow(/cost must be/);
  await expect(fitSvm(tiny, { history: 9 })).rejects.toThrow(/history must be 8 or less/);
  await expect(fitSvm(tiny, { kernel: "pruned", strategy: "pairwise" })).rejects.toThrow(/needs the kernel/);
  await expect(fitSvm(tiny, { template: "B" })).rejects.toThrow(/only U templates/);
  const manyTags = Array.from({ length: LIMITS.svmTokenLabels / 4000 + 1 }, (_, index) => [
    "a",
    `T${index % 4000}`,
  ]);
  await expect(fitSvm([manyTags])).rejects.toThrow(LimitError);
  const template = "U:%x[0,0]\n".repeat(1000);
  await expect(fitSvm([Array(1000).fill(["a", "X"])], { template })).rejects.toThrow(/use fewer templates/);
});
