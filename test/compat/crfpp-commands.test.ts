import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { CLI, scratchFolder, tagloom } from "../support/cli.ts";
import { openReference } from "../support/crfpp-reference.ts";
import { dataPath, hasData } from "../support/data.ts";
import { madeUpSentences } from "../support/made-up-language.ts";
import { toySentences } from "../support/toy-language.ts";

const scratch = scratchFolder();
const PROBABILITY = /\b[01]\.\d{6}\b/g;

/** Short enough to enumerate. The labels' byte order is neither their order here nor that of UTF-16. */
const RENAMED = { DET: "𝐃", NOUN: "Ｎ", VERB: "a" };
const rowsOf = (count, seed) =>
  toySentences(count, seed, 0.1).map((sentence) =>
    sentence.slice(0, 4).map(([word, tag]) => [word, word.at(-1), RENAMED[tag] ?? "Z"]),
  );
const columns = (sentences) =>
  sentences.map((rows) => `${rows.map((row) => row.join(" ")).join("\n")}\n\n`).join("");
const TRAINING = rowsOf(40, 1);
const TESTING = rowsOf(5, 2);
const TEMPLATE = "# words\nB01:%x[0,1]\nU00:%x[0,0]\nU01:%x[-1,0]/%x[1,1]\n\nU\nB\n";
const template = scratch("template", TEMPLATE);
const training = scratch("train.txt", columns(TRAINING));
const testing = scratch("test.txt", columns(TESTING));
const model = scratch("model");

function succeed(args, options) {
  const result = tagloom(args, options);
  expect(result.status, String(result.stderr)).toBe(0);
  return result.stdout;
}

const learn = (flags, path, inputs = [template, training]) =>
  succeed(["crf_learn", "-p1", ...flags, ...inputs, path]);
const lastObjective = (log) => Number([...log.matchAll(/obj=(\S+)/g)].at(-1)[1]);

function expectSameOutput(actual, expected) {
  expect(actual.replace(PROBABILITY, "P")).toBe(expected.replace(PROBABILITY, "P"));
  const wanted = expected.match(PROBABILITY) ?? [];
  const gaps = (actual.match(PROBABILITY) ?? []).map((text, index) => Math.abs(text - wanted[index]));
  expect(Math.max(0, ...gaps)).toBeLessThan(1e-4);
}

function expectedOutput(path, { verbose = 0, nbest = 0, factor = 1 } = {}) {
  const { labels, enumerate } = openReference(readFileSync(path));
  return TESTING.flatMap((rows) => {
    const paths = enumerate(rows, factor);
    const marginal = (token, tag) =>
      `${tag}/${paths.reduce((sum, { tags, probability }) => sum + (tags[token] === tag ? probability : 0), 0).toFixed(6)}`;
    return paths.slice(0, nbest || 1).map(({ tags, probability }, rank) => {
      const lines = rows.map((row, token) => {
        const shown = [tags[token], ...(verbose > 1 ? labels : [])];
        return [...row, ...shown.map((tag) => (verbose ? marginal(token, tag) : tag))].join("\t");
      });
      if (verbose || nbest) lines.unshift(`# ${nbest ? `${rank} ` : ""}${probability.toFixed(6)}`);
      return `${lines.join("\n")}\n\n`;
    });
  }).join("");
}

function negativeLogLikelihood({ enumerate }) {
  return TRAINING.reduce((sum, rows) => {
    const gold = enumerate(rows).find(({ tags }) => tags.every((tag, token) => tag === rows[token][2]));
    return sum - Math.log(gold.probability);
  }, 0);
}

let log = "";
beforeAll(() => {
  log = learn(["-c4", "--freq=2", "-t"], model);
});

describe("crf_learn", () => {
  test("writes CRF++'s layout, and logs the objective that its weights have", () => {
    const reference = openReference(readFileSync(model));
    expect(reference.labels).toEqual(["Z", "a", "Ｎ", "𝐃"]);
    expect(reference.templates).toEqual(["U00:%x[0,0]", "U01:%x[-1,0]/%x[1,1]", "U", "B01:%x[0,1]", "B"]);
    const penalty = reference.weights.reduce((sum, weight) => sum + weight ** 2, 0) / (2 * 4);
    expect(lastObjective(log)).toBeCloseTo(negativeLogLikelihood(reference) + penalty, 2);
  });

  test("keeps the features that fire often enough", () => {
    const { templates, expand, weights } = openReference(readFileSync(model));
    const firings = TRAINING.flatMap((rows) =>
      rows.flatMap((_, token) =>
        templates.filter((text) => token > 0 || text[0] === "U").map((text) => expand(text, rows, token)),
      ),
    );
    const kept = new Set(firings.filter((name, index) => firings.indexOf(name) < index));
    const count = [...kept].reduce((sum, name) => sum + (name[0] === "U" ? 4 : 16), 0);
    expect(weights.length).toBe(count);
    expect(log).toContain(`Number of sentences: 40\nNumber of features:  ${count}\nNumber of thread(s): 1\n`);
    expect(log).toMatch(/^iter=0 terr=0\.\d{5} serr=0\.\d{5} act=\d+ obj=\d+\.\d{5} diff=1\.00000$/m);
  });

  test("CRF-L1 penalises by 1/C", () => {
    const reached = lastObjective(learn(["-a", "crf-l1", "-c", "2"], scratch("l1")));
    const reference = openReference(readFileSync(scratch("l1")));
    const penalty = reference.weights.reduce((sum, weight) => sum + Math.abs(weight), 0) / 2;
    expect(reached).toBeCloseTo(negativeLogLikelihood(reference) + penalty, 2);
  });

  test("MIRA fits the training data", () => {
    learn(["-a", "MIRA", "-H5"], scratch("mira"));
    const { enumerate } = openReference(readFileSync(scratch("mira")));
    const right = TRAINING.flatMap((rows) =>
      enumerate(rows)[0].tags.filter((tag, at) => tag === rows[at][2]),
    );
    expect(right.length / TRAINING.flat().length).toBeGreaterThan(0.9);
  });

  test("MIRA's step is CRF++'s, which is shorter the further the wrong path leads", () => {
    const inputs = [scratch("word.template", "U:%x[0,0]\n"), scratch("two.txt", "a Y\n\na X\n")];
    learn(["-a", "MIRA", "-m1"], scratch("two"), inputs);
    expect([...openReference(readFileSync(scratch("two"))).weights]).toEqual([-0.5, 0.5]);
  });

  // The `obj=` of each pass of CRF++ 0.59 on the same files.
  test.each([
    [[], "2.52346 3.23062 3.41948 3.54541 3.68361 3.68361 3.68361"],
    [["-c0.1", "-H2"], "2.52346 3.07159 3.10873 3.10873 3.10873"],
  ])("MIRA with %j follows CRF++ pass by pass", (flags, objectives) => {
    const rows = madeUpSentences(1, 60).map((sentence) =>
      sentence.map(([word, tag]) => [word, word.at(-1), tag]),
    );
    const lines = "U0:%x[1,0]\nU1:%x[0,1]\nU2:%x[-1,0]/%x[0,0]\nU3:%x[0,0]\nU4:%x[-1,1]\nB\nB1:%x[0,1]\n";
    const inputs = [scratch("chain.template", lines), scratch("chain.txt", columns(rows))];
    const passes = learn(["-a", "MIRA", ...flags], scratch("chain"), inputs);
    expect(passes.match(/(?<=obj=)\S+/g).join(" ")).toBe(objectives);
  });

  test("-m caps the passes", () => {
    expect(lastObjective(learn(["-c4", "-f2", "-m2"], scratch("short")))).toBeGreaterThan(lastObjective(log));
  });

  test("the text model lists features in byte order, converts, and tags like the binary one", () => {
    const text = readFileSync(`${model}.txt`, "utf8");
    const names = text.split("\n\n")[3].replace(/^\d+ /gm, "").split("\n");
    expect(names).toEqual(names.toSorted());
    const windows = scratch("windows.txt", `\ufeff${text.replaceAll("\n", "\r\n")}`);
    succeed(["crf_learn", "-C", windows, scratch("converted")]);
    const expected = expectedOutput(model, { verbose: 2 });
    expect(expectedOutput(scratch("converted"), { verbose: 2 })).toBe(expected);
    expectSameOutput(succeed(["crf_test", "-v2", "-m", `${model}.txt`, testing]), expected);
  });

  test("files as people save them give the same model", () => {
    const untidy = (text) =>
      `\ufeff${text
        .trimEnd()
        .replace(/^(?=.)/gm, " ")
        .replaceAll("\n", "\r\n")}`;
    const inputs = [
      scratch("untidy-template", untidy(TEMPLATE)),
      scratch("untidy.txt", untidy(columns(TRAINING))),
    ];
    learn(["-c4", "-f2"], scratch("untidy"), inputs);
    expect(readFileSync(scratch("untidy")).equals(readFileSync(model))).toBe(true);
  });

  test("a line that CRF++ passes over is named", () => {
    const noted = scratch("noted", `${TEMPLATE}// a note\n`);
    expect(tagloom(["crf_learn", noted, training, scratch("noted.model")])).toMatchObject({
      status: 0,
      stderr: expect.stringContaining("noted:8: passed over"),
    });
  });

  test("compares bytes, in any encoding", () => {
    const words = [
      Buffer.from("\u095c"),
      Buffer.from("\u0921\u093c"),
      Buffer.of(0xa4, 0xa0),
      Buffer.of(0xa0),
    ];
    const rows = words.map((word, index) => `${word.toString("latin1")}\t\xe9${index}`);
    const data = scratch("bytes.txt", Buffer.from(rows.join("\n\n"), "latin1"));
    learn([], scratch("bytes"), [scratch("word", "U:%x[0,0]"), data]);
    expect(succeed(["crf_test", "-m", scratch("bytes"), data], { encoding: "latin1" })).toBe(
      rows.map((row, index) => `${row}\t\xe9${index}\n\n`).join(""),
    );
  });

  test("one label gives a trivial model", () => {
    const data = scratch("one.txt", "a X\nb X\n");
    learn([], scratch("one"), [scratch("word", "U:%x[0,0]"), data]);
    expect(succeed(["crf_test", "-m", scratch("one"), data])).toBe("a\tX\tX\nb\tX\tX\n\n");
  });

  test.each([
    [[scratch("far", "U\nUक:%x[-9,0]"), training], 1, "far:2: %x[-9,0] looks too far"],
    [[scratch("label", "Uक:%x[0,2]"), training], 1, "label:1: Uक:%x[0,2] reads column 2"],
    [[scratch("suffix", "U:%suffix[0,0,2]"), training], 1, "CRF++ has only %x"],
    [[template, scratch("ragged.txt", "a b X\nc Y\n")], 1, "ragged.txt:2: this row has 2 columns"],
    [[template, scratch("absent.txt")], 1, "no such file"],
    [["-c0", template, training], 2, "above 0"],
    [["-a", "SVM", template, training], 2, "CRF-L1"],
    [[template], 2, "TEMPLATE TRAIN MODEL"],
  ])("refusal %# writes no model", (args, status, message) => {
    const result = tagloom(["crf_learn", "-p1", ...args, scratch("refused")]);
    expect(result).toMatchObject({ status, stderr: expect.stringContaining(message) });
    expect(existsSync(scratch("refused"))).toBe(false);
  });

  test("never replaces its input", () => {
    expect(tagloom(["crf_learn", "-t", template, training, scratch("train")]).stderr).toContain(
      "is an input",
    );
  });
});

describe("crf_test", () => {
  test.each([
    [[], {}],
    [["-v1"], { verbose: 1 }],
    [["--verbose=2", "-c", "0.5"], { verbose: 2, factor: 0.5 }],
    [["-n3"], { nbest: 3 }],
    [["-n", "2", "-v1"], { nbest: 2, verbose: 1 }],
  ])("%j agrees with enumeration", (flags, options) => {
    expectSameOutput(succeed(["crf_test", testing, "-m", model, ...flags]), expectedOutput(model, options));
  });

  test("long, untidy input and several files give what their clean sentences do", () => {
    const untidy = columns(TESTING)
      .replaceAll(" ", " \t")
      .replaceAll("\n\n", "\n \n\n")
      .replaceAll("\n", "\r\n");
    const long = scratch("long.txt", `\ufeff${untidy.repeat(2000).trimEnd()}`);
    succeed(["crf_test", "-m", model, "-o", scratch("out"), long, testing]);
    expect(readFileSync(scratch("out"), "utf8") === expectedOutput(model).repeat(2001)).toBe(true);
  });

  test("too many taggings are refused at once", () => {
    const result = tagloom(["crf_test", "-m", model, "-n", "100000000", testing]);
    expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining("past the limit") });
  });

  test("a short row is an error with its line", () => {
    const good = columns(TESTING).repeat(2000);
    const result = tagloom(["crf_test", "-m", model], { input: `${good}alone\n` });
    expect(result.status).toBe(1);
    expect(result.stderr).toContain(`standard input:${good.split("\n").length}: the model reads 2 columns`);
  });

  test("answers a sentence while its input is still open", async () => {
    const child = spawn(process.execPath, [CLI, "crf_test", "-m", model]);
    child.stdin.write(columns(TESTING.slice(0, 1)));
    const [answer] = await once(child.stdout, "data");
    child.stdin.end();
    expect(String(answer)).toBe(`${expectedOutput(model).split("\n\n")[0]}\n\n`);
  });

  test("runs a tagloom model, whose export CRF++ would read alike", () => {
    const [own, exported] = [scratch("own.tagloom"), scratch("exported")];
    const loose = scratch("loose", "u00:%X[ +0, 0 ]\nU01:%x[-1,1]\nb");
    succeed(["train", training, "--template", loose, "--threads", "1", "-o", own]);
    succeed(["export", own, "--to", "crfpp", "-o", exported]);
    expectSameOutput(
      succeed(["crf_test", "-v1", "-m", own, testing]),
      expectedOutput(exported, { verbose: 1 }),
    );
  });
});

describe.skipIf(!hasData)("CRF++'s recorded results", () => {
  const recorded = (name) => dataPath("compat", "crfpp", name);

  test.each([
    ["model", "test.txt", ["-v0"], "test.v0.out"],
    ["model", "test.txt", ["-v1"], "test.v1.out"],
    ["model", "test.txt", ["-v2"], "test.v2.out"],
    ["model", "test.txt", ["-n3", "-v1"], "test.n3v1.out"],
    ["model.txt", "test.txt", ["-v2"], "test.v2.out"],
    ["third-party-hindi.model", "third-party-hindi.txt", ["-v1"], "third-party-hindi.v1.out"],
  ])("%s on %s with %j", (name, input, flags, output) => {
    const actual = succeed(["crf_test", ...flags, "-m", recorded(name), recorded(input)]);
    expectSameOutput(actual, readFileSync(recorded(output), "utf8"));
  });

  test("crf_learn has the same features, and reaches the same objective", () => {
    const inputs = [recorded("template"), recorded("train.txt")];
    const text = learn(["-f2", "-c4", "-e1e-7", "-t"], scratch("hindi"), inputs);
    expect(text).toContain("Number of features:  115192\n");
    expect(Math.abs(lastObjective(text) / 417.54517 - 1)).toBeLessThan(1e-4);
    const [ours, theirs] = [scratch("hindi.txt"), recorded("model.txt")].map((path) =>
      readFileSync(path, "utf8").replace(/^\d+ /gm, "").split("\n\n", 4),
    );
    expect(ours).toEqual(theirs);
  });
});
