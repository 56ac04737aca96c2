import { expect, test } from "vitest";
import { ModelError } from "../../src/errors.ts";
import { spellNames } from "../../src/features/names.ts";
import { load } from "../../src/load.ts";
import { packFile, unpackFile } from "../../src/model/file.ts";
import { attributeNames } from "../../src/taggers/svm/describe.ts";
import { MOST_COMMON } from "../../src/taggers/svm/model.ts";
import { fitHere } from "../support/fit-here.ts";
import { dice, range, sumOf } from "../support/numbers.ts";

const template = "U0:%x[0,0]\nU1:%x[0,1]\nU2:%x[-1,1]/%x[0,1]";
const fieldsOf = (sentences) => sentences.map((rows) => rows.map((row) => row.slice(0, -1)));

function madeUp(seed, count, words, tags) {
  const { below, chance } = dice(seed);
  return range(count).map(() =>
    range(1 + below(9)).map(() => {
      const [word, mark] = [below(chance(0.5) ? 12 : words), below(4)];
      return [`w${word}`, `m${mark}`, `T${chance(0.2) ? below(tags) : (word + mark) % tags}`];
    }),
  );
}

function attributesAt(rows, token, tags) {
  const [word, mark] = rows[token];
  const earlier = [1, 2].map((back) => `tag-${back}:${tags[token - back] ?? "(start)"}`);
  return [
    ...earlier,
    "(constant)",
    `U0:${word}`,
    `U1:${mark}`,
    `U2:${rows[token - 1]?.[1] ?? "_B-1"}/${mark}`,
  ];
}

/** The stored weights, read one at a time. It gives [label] → score for some attributes. */
function scorerOf({ labels, pruned }) {
  const { singles, unnamed, names, firsts, seconds, rows } = pruned;
  const all = attributeNames(labels, pruned);
  const common = [
    ...Array.from(unnamed, (attribute) => all[attribute]),
    ...all.slice(-spellNames(names).length),
  ];
  const weights = new Map();
  const signed = Int8Array.from(rows);
  const pairs = Array.from(firsts, (first, row) => [common[first], common[seconds[row]]].sort().join());
  const alone = all.filter((name) => !name.startsWith("U")).map((name) => `${name},${name}`);
  for (const [row, name] of [...pairs, ...alone].entries()) {
    for (const label of labels.keys())
      weights.set(`${name} ${label}`, signed[row * labels.length + label] / 64);
  }
  let at = 0;
  for (const [attribute, numbered] of spellNames(singles.names).entries()) {
    const name = numbered.split(" ")[1];
    for (const end = at + singles.rowSizes[attribute]; at < end; at++)
      weights.set(`${name},${name} ${singles.labels[at]}`, singles.values[at]);
  }
  return (attributes) => {
    const present = attributes
      .toSorted()
      .flatMap((one, at, own) => own.slice(at).map((other) => `${one},${other}`));
    return labels.map((_, label) => sumOf(present, (pair) => weights.get(`${pair} ${label}`) ?? 0));
  };
}

// 27 tags take two passes of the kernel, and the words are more than can be common.
test("tags as its weights say, within the hints", async () => {
  const tagger = await fitHere(madeUp(1, 520, 5000, 27), { tagger: "svm", template });
  const { model } = tagger.contents;
  expect(model.pruned.singles.rowSizes.length).toBeGreaterThan(MOST_COMMON);
  const scoresOf = scorerOf(model);
  const { chance } = dice(3);
  const fresh = [[], ...fieldsOf(madeUp(2, 20, 5000, 27)), fieldsOf(madeUp(3, 70, 5000, 27)).flat()];
  const hints = fresh.map((rows) => rows.map(() => (chance(0.2) ? ["T3", "T1", "T26"] : undefined)));
  for (const [sentence, found] of tagger.tagAll(fresh, { hints }).entries()) {
    for (const [token, tag] of found.entries()) {
      const scores = scoresOf(attributesAt(fresh[sentence], token, found));
      const choices = hints[sentence][token] ?? model.labels;
      const scoreOf = (choice) => scores[model.labels.indexOf(choice)];
      expect(choices).toContain(tag);
      expect(scoreOf(tag)).toBe(Math.max(...choices.map(scoreOf)));
    }
  }
});

test("its weights are those of the plain dual solution for its kernel", async () => {
  const [sentences, cost] = [madeUp(4, 16, 20, 3), 0.01];
  const { model } = (await fitHere(sentences, { tagger: "svm", template, cost, tolerance: 1e-4 })).contents;
  const tags = sentences.flat().map((row) => row[2]);
  const examples = sentences.flatMap((rows) =>
    rows.map((_, token) =>
      attributesAt(
        rows,
        token,
        rows.map((row) => row[2]),
      ),
    ),
  );
  const countOf = (...names) => sumOf(examples, (own) => Number(names.every((name) => own.includes(name))));
  // Among so few examples every attribute is common, and only the pairs that one of their attributes implies are left out.
  const kept = examples.map((own) =>
    own
      .flatMap((one, at) => own.slice(at + 1).map((other) => [one, other]))
      .filter(([one, other]) => countOf(one, other) < Math.min(countOf(one), countOf(other))),
  );
  const kernel = examples.map((own, at) =>
    examples.map(
      (other) =>
        12 * own.filter((name) => other.includes(name)).length +
        2 * kept[at].filter((pair) => pair.every((name) => other.includes(name))).length,
    ),
  );
  const expected = model.labels.flatMap((label) => {
    const decisions = examples.map(() => 0);
    const alphas = examples.map(() => 0);
    for (let step = 0; step < 500 * examples.length; step++) {
      const at = step % examples.length;
      const sign = tags[at] === label ? 1 : -1;
      const next = Math.min(cost, Math.max(0, alphas[at] + (1 - sign * decisions[at]) / kernel[at][at]));
      for (let other = 0; other < examples.length; other++)
        decisions[other] += sign * (next - alphas[at]) * kernel[at][other];
      alphas[at] = next;
    }
    return decisions;
  });
  const scores = examples.map(scorerOf(model));
  const found = model.labels.flatMap((_, label) => scores.map((row) => row[label]));
  const scale = sumOf(expected, Math.abs) / sumOf(found, Math.abs);
  for (const [at, score] of found.entries()) expect(scale * score).toBeCloseTo(expected[at], 1);
});

test("a previous tag counts even where it settles every token, so that no pair is kept", async () => {
  const cycle = (length) => range(length).map((token) => ["a", "XYZ"[token % 3]]);
  const tagger = await fitHere(Array(50).fill(cycle(6)), { tagger: "svm", template: "U:%x[0,0]" });
  expect(tagger.contents.model.pruned.firsts).toHaveLength(0);
  expect(tagger.tag(Array(5).fill("a"))).toEqual([..."XYZXY"]);
});

test.each([
  ["no weights", (model) => delete model.pruned],
  ["too few rows", ({ pruned }) => (pruned.rows = pruned.rows.slice(1))],
  ["a pair of missing attributes", ({ pruned }) => pruned.seconds.fill(MOST_COMMON - 1)],
  ["a previous tag beyond its history", ({ pruned }) => (pruned.history = 0)],
])("a model with %s is refused", async (_, damage) => {
  const stored = await unpackFile((await fitHere(madeUp(5, 5, 20, 3), { tagger: "svm", template })).save());
  damage(stored.model);
  await expect(load(packFile(stored))).rejects.toThrow(ModelError);
});
