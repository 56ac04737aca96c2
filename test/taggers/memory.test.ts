import fc from "fast-check";
import { expect, test } from "vitest";
import { describeMemory } from "../../src/taggers/memory/describe.ts";
import { buildTree, weightOf } from "../../src/taggers/memory/igtree.ts";
import { fitHere } from "../support/fit-here.ts";
import { sentencesOf } from "../support/toy-language.ts";

/** Quinlan's fourteen Saturday mornings ("Induction of Decision Trees", 1986), a letter for each value. */
const column = (letters) => Int32Array.from(letters, (letter) => letter.charCodeAt(0));
const MORNINGS = new Map([
  ["outlook", column("ssorrrossrsoor")],
  ["temperature", column("hhhmcccmcmmmhm")],
  ["humidity", column("hhhhnnnhnnnhnh")],
  ["windy", column("ftfffttfffttft")],
]);
const CLASSES = column("NNPPPNPNPPPPPN");

test.each([
  ["information-gain", [0.247, 0.029, 0.152, 0.048]],
  ["gain-ratio", [0.156, 0.019, 0.152, 0.049]],
])("the mornings have their known %s", (weighting, expected) => {
  const weights = [...MORNINGS.values()].map((values) => weightOf(values, CLASSES, weighting));
  expect(weights.map((weight) => Number(weight.toFixed(3)))).toEqual(expected);
});

/** Each node as its path and its label. */
function spell({ parents, values, labels }) {
  const pathOf = (node) => (node > 0 ? pathOf(parents[node]) + String.fromCharCode(values[node]) : "");
  return Array.from(labels, (label, node) => `${pathOf(node)}:${String.fromCharCode(label)}`).sort();
}

test("the mornings' tree keeps only the exceptions", () => {
  const tree = buildTree(MORNINGS, CLASSES, "information-gain", 1);
  expect(tree.features).toEqual(["outlook", "humidity", "windy", "temperature"]);
  // Most are P. Sunny ones are N unless of normal humidity, and rainy ones are N if windy.
  expect(spell(tree)).toEqual([":P", "r:P", "rh:P", "rht:N", "rn:P", "rnt:N", "s:N", "sn:P"]);
  // Only the three sunny and humid mornings lead by more than one case.
  expect(spell(buildTree(MORNINGS, CLASSES, "information-gain", 2))).toEqual([":P", "s:P", "sh:N"]);
});

test("a tree gives a commonest label of the cases that share most of a query's first values", () => {
  const values = fc.array(fc.nat(2), { minLength: 3, maxLength: 3 });
  const cases = fc.array(fc.tuple(values, fc.nat(3)), { minLength: 1, maxLength: 40, size: "max" });
  fc.assert(
    fc.property(cases, values, (base, query) => {
      const features = new Map(
        [0, 1, 2].map((at) => [String(at), Int32Array.from(base, ([own]) => own[at])]),
      );
      const tree = buildTree(
        features,
        Int32Array.from(base, ([, label]) => label),
        "gain-ratio",
        1,
      );
      let [node, nearest] = [0, base];
      for (const name of tree.features) {
        const nearer = nearest.filter(([own]) => own[name] === query[name]);
        if (nearer.length === 0) break;
        nearest = nearer;
      }
      for (const name of tree.features) {
        const child = tree.parents.findIndex(
          (parent, at) => parent === node && tree.values[at] === query[name],
        );
        if (child < 0) break;
        node = child;
      }
      const votes = [0, 1, 2, 3].map((label) => nearest.filter(([, own]) => own === label).length);
      expect(votes[tree.labels[node]]).toBe(Math.max(...votes));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("it reads the last tag, the next word's ambiguity class, and an unknown word's ending", async () => {
  const common = ["the/D run/N", "we/P run/V", "that/D cat/N", "that/C we/P"].flatMap((text) =>
    Array(6).fill(text),
  );
  const rare = ["ably/R", "idly/R", "oddly/R", "ended/V", "iced/V", "oiled/V"];
  const tagger = await fitHere(sentencesOf(...common, ...rare), { tagger: "memory" });
  const probes = ["the run", "we run", "that cat", "that we", "aptly", "asked"].map((text) =>
    text.split(" "),
  );
  expect(tagger.tagAll(probes).join(" ")).toBe("D,N P,V D,N C,P R V");
  const [known] = describeMemory(tagger.contents.model, 5);
  expect(known.rows.map(([name]) => name).sort()).toEqual(["class", "class+1", "tag-1", "tag-2"]);
});
