import { train } from "tagloom";
import { describe, expect, test } from "vitest";
import { exportModel } from "../../../src/compat/export.ts";
import { toCorpus } from "../../../src/corpus/builder.ts";
import { ModelError } from "../../../src/errors.ts";
import { partsOfLabel } from "../../../src/lattice/tag-parts.ts";
import { load } from "../../../src/load.ts";
import { packFile, unpackFile } from "../../../src/model/file.ts";
import { choosePartsFor } from "../../../src/taggers/crf/choose-parts.ts";
import { explain } from "../../../src/taggers/crf/explain.ts";
import { describeTagger } from "../../../src/taggers/describe.ts";
import { fitHere } from "../../support/fit-here.ts";
import { asFeatures, inflectedSentences } from "../../support/parts.ts";
import { accuracyOf, wordsOf } from "../../support/toy-language.ts";

const choose = (sentences, tagParts) =>
  choosePartsFor(toCorpus(sentences), { algorithm: "margin", tagParts });
const sentences = inflectedSentences(1, 120, asFeatures);
const unseen = inflectedSentences(2, 200, asFeatures);
const tagger = await fitHere(sentences, {});
const CRF = { tagger: "crf", algorithm: "margin", runs: 1 };

describe("finding parts", () => {
  test.each([
    ["features", asFeatures, ["Case=5", "Gender=M", "Number=P", "Pos=N"]],
    ["positions", (c, g, n, k) => `${"NAPD"[c]}${"MFN"[g]}-${"SP"[n]}${k}`, ["1:N", "2:M", "4:P", "5:5"]],
    [
      "separators",
      (c, g, n, k) => `${"NAPD"[c]}_${"mfn"[g]}.${["sing", "pl"][n]}+${k}`,
      ["N", "m", "pl", "5"],
    ],
    [
      "codes",
      (c, g, n, k) => `${"NAPD"[c]}${"mfn"[g]}${k}${["", "p"][n]}`,
      ["1:N", "N 2:m", "N 3:5", "N 4:p"],
    ],
    [
      "cells",
      (c, g, n, k) => `${"NAPD"[c]}\t${"mfn"[g]}\tCase=${k}|Number=${n}`,
      ["N", "m", "Case=5", "Number=1"],
    ],
  ])("in %s", (_, spell, expected) => {
    const corpus = inflectedSentences(1, 600, spell);
    const parts = choose(corpus);
    const label = toCorpus(corpus).labelNames.indexOf(spell(0, 0, 1, 5));
    const names = Array.from(partsOfLabel(parts, label), (part) => parts.names[part]);
    expect(names[0]).toBe(expected[0]);
    expect(names).toEqual(expect.arrayContaining(expected));
  });

  test.each([
    ["a small tagset", (c, g) => `${c}_${g}`],
    ["arbitrary numbers", (c, g, n, k) => `T${(((c * 3 + g) * 2 + n) * 6 + k + 7) ** 3 % 1013}`],
    ["chunk tags", (c, g, n, k) => `${"BI"[n]}-${c}.${g}.${k}`],
  ])("are not used for %s unless asked for", (_, spell) => {
    const corpus = inflectedSentences(1, 600, spell);
    expect(choose(corpus)).toBeUndefined();
    expect(choose(corpus, "on")).toBeDefined();
  });

  test("tells apart tags with the same pieces, however rare", () => {
    const rare = [
      [
        ["x", "A_B_C"],
        ["y", "A_C_B"],
      ],
    ];
    const common = inflectedSentences(1, 600, (c, g, n, k) => `${"ABCD"[c]}_${g}_n${n}_k${k}`);
    const parts = choose([...rare, ...common]);
    expect([...partsOfLabel(parts, 0)].sort()).not.toEqual([...partsOfLabel(parts, 1)].sort());
  });
});

describe("a tagger with parts", () => {
  test("makes fewer errors than one of whole tags", async () => {
    const whole = await fitHere(sentences, { tagParts: "off" });
    expect(whole.contents.model.weights.parts).toBeUndefined();
    expect(1 - accuracyOf(tagger, unseen)).toBeLessThan(0.8 * (1 - accuracyOf(whole, unseen)));
  });

  test("gives the same answers once saved, and keeps to a lexicon", async () => {
    const loaded = await load(tagger.save());
    const [words] = wordsOf(unseen);
    expect(loaded.nBest(words, 3)).toEqual(tagger.nBest(words, 3));
    for (const tag of tagger.labels.slice(0, 5))
      expect(loaded.withLexicon({ [words[1]]: [tag] }).tag(words)[1]).toBe(tag);
  });

  test("explains a tag by the score that changing it would lose", () => {
    const [words] = wordsOf(unseen);
    const tags = tagger.tag(words);
    for (const [token, { runnerUp, margin }] of explain(tagger, words).entries()) {
      const changed = tags.map((tag, at) => (at === token ? runnerUp.tag : tag));
      expect(margin).toBeCloseTo(
        tagger.logProbability(words, tags) - tagger.logProbability(words, changed),
        3,
      );
    }
  });

  test("names parts among its strongest features", () => {
    const { rows } = describeTagger(tagger, 200).find(({ title }) => title === "Strongest features");
    expect(rows.some(([attribute, part]) => attribute === "Uprefix1:b" && part === "Pos=N")).toBe(true);
  });

  test("learns from sentences of one token, and from partly tagged ones", async () => {
    const single = sentences.flat().map((token) => [token]);
    const partial = sentences.map((sentence) =>
      sentence.map(([word, tag], at) => [word, at === 1 ? null : tag]),
    );
    for (const corpus of [single, partial]) {
      const trained = await fitHere(corpus, { ...CRF, tagParts: "on" });
      expect(accuracyOf(await load(trained.save()), unseen)).toBeGreaterThan(0.5);
    }
  });

  test("has the same bytes on 1 and 3 threads", async () => {
    const large = inflectedSentences(3, 2600, asFeatures);
    const one = await fitHere(large, { maxPasses: 2 });
    const three = await train(large, { maxPasses: 2, threads: 3 });
    expect(one.contents.model.weights.parts).toBeDefined();
    expect(Buffer.from(one.save()).equals(three.save())).toBe(true);
  });

  test("refuses what needs whole tags, which a crf has unless asked", async () => {
    expect(exportModel(await fitHere(sentences, CRF), "crfsuite").length).toBeGreaterThan(0);
    const options = { ...CRF, tagParts: "on" };
    const shared = await fitHere(
      [
        [
          ["a", "B-X"],
          ["b", "I-X"],
        ],
      ],
      options,
    );
    expect(() => exportModel(shared, "crfpp")).toThrow(/cannot share weights/);
    expect(() => shared.withLegalTransitions().tag(["a"])).toThrow(/tagParts off/);
    await expect(fitHere(sentences, { from: shared.contents })).rejects.toThrow(/cannot be carried on/);
    await expect(fitHere(sentences, { ...options, template: "U%x[0,0]\nB%x[0,0]" })).rejects.toThrow(
      /bare B/,
    );
  });

  test.each([
    ["parts out of bounds", ({ weights }) => weights.tagParts.parts.fill(60_000, -1)],
    ["a tag without parts", ({ weights }) => weights.tagParts.starts.fill(0, 0, 2)],
    ["too few parts", ({ weights }) => weights.tagParts.names.pop()],
    ["transitions that vary", ({ templates }) => templates.push("B%x[0,0]")],
  ])("with %s is refused as it is loaded", async (_, damage) => {
    const stored = await unpackFile(tagger.save());
    damage(stored.model);
    await expect(load(packFile(stored))).rejects.toThrow(ModelError);
  });
});
