/** JSON Lines with spans, in and out, and with integer tags. */
import fc from "fast-check";
import { findEntities, formatCorpus, load, parseCorpus, train } from "tagloom";
import { describe, expect, test } from "vitest";
import { scratchFolder, tagloom } from "../support/cli.ts";
import { read, readAsLines, tagged } from "../support/formats.ts";

const file = scratchFolder();
const lines = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
const recordsOf = (output) =>
  output
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const OPTIONS = { tagger: "baseline", threads: 1 };
const text = "😀 to New Delhi";

describe("labelled text", () => {
  test.each([
    ["doccano", { text, label: [[5, 14, "LOC"]] }],
    ["older doccano", { data: text, labels: [[5, 14, "LOC"]] }],
    [
      "doccano with relations",
      { text, entities: [{ id: 1, label: "LOC", start_offset: 5, end_offset: 14 }] },
    ],
    ["spaCy's pairs", [text, { entities: [[5, 14, "LOC"]] }]],
    ["spaCy's documents", { text, ents: [{ start: 5, end: 14, label: "LOC" }], tokens: [{ id: 0 }] }],
    ["Prodigy", { text, label: "news", spans: [{ start: 5, end: 14, label: "LOC" }], answer: "accept" }],
    ["Label Studio", { text, label: [{ start: 5, end: 14, text: "New Delhi", labels: ["LOC"] }] }],
    ["JavaScript's offsets", { text, entities: [{ text: "New Delhi", label: "LOC", start: 6, end: 15 }] }],
    ["a space at an edge", { text, label: [[4, 14, "LOC"]] }],
    ["a span given twice", { text, label: Array(2).fill([5, 14, "LOC"]) }],
  ])("is read from %s", (_, record) => {
    expect(readAsLines(lines(record))).toEqual(["😀/O to/O New/B-LOC Delhi/I-LOC"]);
  });

  test("has no entity if its list is empty, and no tags if it has none or was turned down", () => {
    const records = [{ text: "a", label: [] }, { text: "b" }, { text: "c", spans: [], answer: "reject" }];
    expect(readAsLines(lines(...records))).toEqual(["a/O", "b/", "c/"]);
  });

  test("keeps its spacing in CoNLL-U", () => {
    const input = lines({ text: "To (New  Delhi).", label: [[4, 14, "LOC"]] });
    const { stdout } = tagloom(["convert", "--to", "conllu"], { input });
    expect(stdout).toContain("# text = To (New  Delhi).\n");
    expect(stdout.match(/SpaceAfter=No/g)).toHaveLength(3);
  });

  test("is cut into sentences, but not within a span", () => {
    expect(readAsLines(lines({ text: "See Go! Team. It won.", label: [[4, 12, "ORG"]] }))).toEqual([
      "See/O Go/B-ORG !/I-ORG Team/I-ORG ./O",
      "It/O won/O ./O",
    ]);
  });

  test("is cut by the conventions of the pack that it is trained with, and scored so", () => {
    const corpus = file("khasi.jsonl", lines({ text: "ka jing-ap", label: [[3, 10, "X"]] }));
    tagloom(["train", corpus, "--lang", "kha", "--tagger", "baseline", "-o", file("khasi")]);
    const scores = JSON.parse(tagloom(["eval", corpus, "-m", file("khasi"), "--json"]).stdout);
    expect(scores).toMatchObject({ tokens: 2, accuracy: 1 });
  });

  test("yields to tags for each token, unless its key is named", () => {
    const both = lines({ text: "Agra", label: [[0, 4, "LOC"]], tokens: ["Agra"], tags: ["PROPN"] });
    expect([readAsLines(both), readAsLines(both, { column: "label" })]).toEqual([
      ["Agra/PROPN"],
      ["Agra/B-LOC"],
    ]);
  });

  test.each([
    [[3, 9, "X"], /runs from 3 to 9 in a text of 4/],
    [[2, 2, "X"], /runs from 2 to 2/],
    [[1, 2, "X"], /only white space/],
    [[0, 1], /not a start, an end and one label/],
    [["0", "1", "X"], /not a start/],
    [{ start: 0, end: 1, label: "X", text: "bc" }, /quotes "bc", but its offsets hold "a"/],
  ])("refuses the span %j with its line", (span, message) => {
    const input = lines({ text: "a", label: [] }, { text: "a bc", label: [span] });
    expect(() => parseCorpus(input)).toThrow(message);
    expect(() => parseCorpus(input)).toThrow(/^line 2: span 1 /);
  });

  test("counts overlaps and cut tokens in notices, and refuses them if strict or unheard", () => {
    const overlapping = {
      text: "Bank of India",
      label: [
        [8, 13, "LOC"],
        [0, 13, "ORG"],
      ],
    };
    const input = lines(overlapping, ...Array(12).fill({ text: "Indians", label: [[0, 5, "LOC"]] }));
    const notices = [];
    const onNotice = (notice) => notices.push(notice);
    expect(readAsLines(input, { onNotice }).slice(0, 2)).toEqual([
      "Bank/B-ORG of/I-ORG India/I-ORG",
      "India/B-LOC ns/O",
    ]);
    expect([...notices.slice(0, 2), ...notices.slice(11)]).toEqual([
      'line 1: the span "India" (LOC) overlaps "Bank of India" (ORG), and is left out',
      'line 2: the span "India" (LOC) cuts the token "Indians", which is split there',
      "spans left out as they overlap another: 1 in all",
      "spans that cut a token: 12 in all",
    ]);
    expect(() => parseCorpus(input, { onNotice, strict: true })).toThrow(/^line 1: .*--strict/);
    expect(() => parseCorpus(input)).toThrow(/^line 1: .*onNotice/);
  });

  test("gives each span as one chunk, and keeps every character", () => {
    const characters = fc.array(fc.constantFrom(..."aB😀𝒜क.! \n"), { minLength: 1, maxLength: 6 });
    const pieces = fc.array(fc.tuple(characters, fc.boolean()), { maxLength: 8 });
    fc.assert(
      fc.property(pieces, (parts) => {
        const [points, label, expected] = [["x"], [], []];
        for (const [piece, isSpan] of parts) {
          const held = piece.join("").replace(/\s/g, "");
          if (isSpan && held) {
            label.push([points.length, points.length + piece.length, "X"]);
            expected.push(held);
          }
          points.push(...piece);
        }
        const sentences = read(lines({ text: points.join(""), label }), { onNotice() {} });
        const chunks = [];
        for (const [word, tag] of sentences.flat()) {
          if (tag === "B-X") chunks.push(word);
          if (tag === "I-X") chunks[chunks.length - 1] += word;
        }
        expect(chunks).toEqual(expected);
        expect(sentences.filter(([[, tag]]) => tag === "I-X")).toEqual([]);
        expect(sentences.flatMap((rows) => rows.map(([word]) => word)).join("")).toBe(
          points.join("").replace(/\s/g, ""),
        );
      }),
      { seed: 15, numRuns: 500 },
    );
  });
});

describe("spans in output", async () => {
  const places = await train(parseCorpus(lines({ text: `${text} to .`, label: [[5, 14, "LOC"]] })), OPTIONS);
  const entity = (start, words = "New Delhi") => ({
    text: words,
    label: "LOC",
    start,
    end: start + words.length,
  });

  test("are within each sentence's text, as it was written or with spaces between its tokens", async () => {
    const [, prose] = recordsOf(await tagged(places, ["to.\n\n😀 to New  Delhi.\n"], { to: "jsonl" }));
    expect(prose).toMatchObject({ text: "😀 to New  Delhi.", entities: [entity(6, "New  Delhi")] });
    expect(prose.entities).toEqual(findEntities(places, prose.text));
    const [columns] = recordsOf(
      await tagged(places, ["to\nNew\nDelhi\n"], { format: "columns", to: "jsonl" }),
    );
    expect(columns).toMatchObject({ text: "to New Delhi", entities: [entity(3)] });
  });

  test("join a record of tokens only on request, and follow its own text", async () => {
    const record = { text: " to  New Delhi", tokens: ["to", "New", "Delhi"] };
    const tags = ["O", "B-LOC", "I-LOC"];
    expect(await tagged(places, [lines(record)])).toBe(lines({ ...record, tags }));
    const output = await tagged(places, [lines(record)], { to: "jsonl" });
    expect(output).toBe(lines({ ...record, tags, entities: [entity(5)] }));
  });

  test.each([[[]], [[{ type: "X", start: 0, end: 2 }]], [[entity(0, "to")]]])(
    "leave a record's own entities %j alone",
    async (entities) => {
      const record = { text: "to New Delhi", tokens: ["to", "New", "Delhi"], entities };
      const [output] = recordsOf(await tagged(places, [lines(record)], { to: "jsonl" }));
      expect(output).toMatchObject({ ...record, predicted_entities: [entity(3)] });
    },
  );

  test("are refused if a token is not in the record's text", async () => {
    const record = { tokens: ["to"], text: "at" };
    await expect(tagged(places, [lines(record)], { to: "jsonl" })).rejects.toThrow(/^line 1: .*"to" is not/);
  });

  test("--phrases writes the matches of each pattern, and has no place in other formats", () => {
    const run = (...args) =>
      tagloom(["tag", "--phrases", "NP: DET NOUN", ...args], { input: "The dog barked.\n" });
    expect(JSON.parse(run("--phrases", "VERB").stdout).phrases).toEqual([
      { text: "The dog", label: "NP", start: 0, end: 7 },
      { text: "barked", label: "PHRASE", start: 8, end: 14 },
    ]);
    expect(run("--to", "conllu")).toMatchObject({ status: 2, stdout: "" });
  });

  test("a model of several columns says how to get one for raw text, and that works", () => {
    const corpus = file("wide.tsv", "to\tTO\tO\nNew\tNNP\tB-LOC\nDelhi\tNNP\tI-LOC\n\n".repeat(3));
    const tagWith = (...args) => {
      tagloom(["train", corpus, "--tagger", "crf", "--threads", "1", "-o", file("model"), ...args]);
      return tagloom(["tag", "-m", file("model"), "--to", "jsonl"], { input: "to New Delhi, to.\n" });
    };
    expect(tagWith().stderr).toContain("train --words-only");
    expect(JSON.parse(tagWith("--words-only").stdout).entities[0]).toMatchObject({ start: 3, label: "LOC" });
  });
});

test.each([[[5, 0]], [["5", "0"]]])("the tags %j keep their type through a saved model", async (tags) => {
  const tokens = ["Agra", "votes"];
  const corpus = parseCorpus(lines({ tokens, ner_tags: tags }));
  expect(formatCorpus(corpus, "jsonl")).toBe(lines({ tokens, tags }));
  const tagger = await load((await train(corpus, { tagger: "hmm", threads: 1 })).save());
  expect(await tagged(tagger, [lines({ tokens })])).toBe(lines({ tokens, ner_tags: tags }));
  const [record] = recordsOf(await tagged(tagger, ["Agra votes\n"], { to: "jsonl", nbest: 1 }));
  expect([record.tags, record.nbest[0].tags]).toEqual([tags, tags]);
});

test("each of several targets keeps its type", async () => {
  const record = { tokens: ["Agra", "votes"], pos: ["1", "2"], ner_tags: [5, 0] };
  const tagger = await train(parseCorpus(lines(record), { column: "pos,ner_tags" }), {
    tagger: "hmm",
    threads: 1,
  });
  const [output] = recordsOf(await tagged(tagger, [lines({ tokens: record.tokens })]));
  expect(output).toEqual({ tokens: record.tokens, tags: ["1", "2"], ner_tags: [5, 0] });
});
