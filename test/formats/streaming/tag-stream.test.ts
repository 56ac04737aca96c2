import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { formatCorpus, tagStream, UsageError } from "tagloom";
import { describe, expect, test } from "vitest";
import { read, SENTENCES, smallTagger, tagged, taggedOnThreads } from "../../support/formats.ts";

const tagger = await smallTagger();
const WORDS = SENTENCES.map((rows) => rows.map(([word]) => word));
const wrong = (sentences) => sentences.map((words) => words.map((word) => [word, "AUX"]));
const right = (sentences) =>
  tagger.tagAll(sentences).map((tags, at) => tags.map((tag, token) => [sentences[at][token], tag]));

function* cut(bytes, sizes) {
  for (let at = 0, turn = 0; at < bytes.length; at += sizes[turn++ % sizes.length])
    yield bytes.slice(at, at + sizes[turn % sizes.length]);
}

test.each([
  [
    "columns",
    "the\tX\r\ndog\tY\r\n\r\n\r\n# text = a\r\nfish\t\r\n",
    "the\tX\tDET\r\ndog\tY\tNOUN\r\n\r\n\r\n# text = a\r\nfish\t\tNOUN\r\n",
  ],
  ["bare words", "\ufeffthe\ndog", "the\tDET\ndog\tNOUN\n"],
  ["a header", "word tag\nthe X\ndog X\n", "word tag\tpredicted\nthe X\tDET\ndog X\tNOUN\n"],
  ["inline", "ID\tValue\n1\tthe\\AUX  किताब\\AUX\n", "ID\tValue\n1\tthe\\DET  किताब\\NOUN\n"],
  [
    "text",
    "the dog\nbarks. a cat sleeps.",
    "the/DET dog/NOUN barks/VERB ./PUNCT\na/DET cat/NOUN sleeps/VERB ./PUNCT\n",
  ],
  ["csv", 'word;tag\n"the";X\ndog\n', 'word;tag;predicted\n"the";X;DET\ndog;;NOUN\n'],
  [
    "jsonl",
    '{"id":7,"tokens":["the","dog"]}\n{"tokens":[]}\n',
    '{"id":7,"tokens":["the","dog"],"tags":["DET","NOUN"]}\n{"tokens":[],"tags":[]}\n',
  ],
  [
    "ssf",
    "<Sentence id='1'>\n1\t((\tNP\n1.1\tthe\tX\t<fs af='क'>\n1.2\tdog\t\t<fs>\n\t))\n</Sentence>\n",
    "<Sentence id='1'>\n1\t((\tNP\n1.1\tthe\tDET\t<fs af='क'>\n1.2\tdog\tNOUN\t<fs>\n\t))\n</Sentence>\n",
  ],
  ["nothing", "", ""],
])("the layout of %s is kept", async (_, input, output) =>
  expect(await tagged(tagger, [input])).toBe(output),
);

test("only the target column of CoNLL-U changes", async () => {
  const file = (a, b, c, d) =>
    `# text = x\n1-2\tthedog\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No\n1\tthe\tक\t${a}\t${b}\t_\t2\tdet\t_\tT=😀 é\n1.1\te\t_\tX\tX\t_\t_\t_\t_\t_\n2\tdog\t_\t${c}\t${d}\t_\t0\troot\t_\t_`;
  expect(await tagged(tagger, [file("_", "x", "OLD", "_")])).toBe(file("DET", "x", "NOUN", "_"));
  expect(await tagged(tagger, [file("_", "x", "OLD", "_")], { column: "XPOS" })).toBe(
    file("_", "DET", "OLD", "NOUN"),
  );
});

test("many tokenised lines are recognised, and not split again", async () => {
  expect(await tagged(tagger, ["the dog's fish .\n".repeat(20)])).toMatch(
    /^(the\/DET dog's\/\w+ fish\/\w+ \.\/PUNCT\n){20}$/,
  );
});

test.each([
  "Text, class, and more.\n",
  "The word POS\nis here\n",
  "I/O and/or TCP/IP\n",
  "Word, tag, go!\nIt is on.\n",
])("%j is prose, though it resembles a corpus", async (text) =>
  expect(await tagged(tagger, [text])).toBe(await tagged(tagger, [text], { format: "text" })),
);

test("tokens keep their lines, the empty ones too", async () => {
  expect(await tagged(tagger, ["the dog\n\na cat\n"], { format: "tokens" })).toBe(
    "the/DET dog/NOUN\n\na/DET cat/NOUN\n",
  );
});

describe.each(["columns", "conllu", "inline", "ssf", "csv", "jsonl", "text"])("%s", (format) => {
  // Longer than the sample, so that the rest really is cut as it comes.
  const sentences = Array(format === "conllu" ? 60 : 500)
    .fill(WORDS)
    .flat();
  const text = formatCorpus(wrong(sentences), format).replaceAll("\n\n", format === "text" ? "\n" : "\n\n");

  test("gets the library's tags wherever the chunks end", async () => {
    const whole = await tagged(tagger, [text]);
    expect(
      read(whole, format === "csv" ? { column: "predicted" } : {}).map((rows) =>
        rows.map((row) => [row[0], row.at(-1)]),
      ),
    ).toEqual(right(sentences));
    const sizes = fc.array(fc.integer({ min: 20, max: 300 }), { minLength: 3 });
    const property = fc.asyncProperty(sizes, fc.constantFrom("\n", "\r\n", "\r"), async (sizes, lineEnd) => {
      const output = await tagged(
        tagger,
        cut(Buffer.from(text.replaceAll("\n", lineEnd)), [1, 1, 2, ...sizes]),
      );
      expect(output.replace(/\r\n?/g, "\n")).toBe(whole);
    });
    await fc.assert(property, { seed: 4, numRuns: 4 });
  });

  test("is answered before the input ends, if it is named", async () => {
    async function* source() {
      yield formatCorpus(wrong(WORDS.slice(0, 2)), format);
      await new Promise(() => {});
    }
    let output = "";
    for await (const chunk of tagStream(tagger, source(), { format })) {
      output += Buffer.from(chunk);
      if (output.includes("PUNCT")) break;
    }
    expect(output).toMatch(/DET.*NOUN.*VERB/s);
  });
});

test("awkward prose and quoted rows are cut nowhere that matters", async () => {
  const prose = fc.array(
    fc.constantFrom("the", "Dog", "Mr.", ".", "!", ")", '"', "😀", "5", " ", " ", "\n", "\r\n"),
    { minLength: 30, maxLength: 60 },
  );
  const lead = "The dog barks.\n".repeat(2300);
  const isSame = async (lead, rest, format) =>
    void expect(await tagged(tagger, [lead, ...rest.split("")], { format })).toBe(
      await tagged(tagger, [lead + rest], { format }),
    );
  await fc.assert(
    fc.asyncProperty(prose, (parts) => isSame(lead, parts.join(""), "text")),
    { seed: 5, numRuns: 60 },
  );
  await isSame(`word,tag\n${"the,X\n\n".repeat(5000)}`, 'a,X\n"can\n\nfish",X\n5",X\n\nthe,X\n', "csv");
});

test("a slow trickle is recognised as the whole is", async () => {
  async function* trickle(text) {
    for (const line of text.split(/(?<=\n)/)) yield await sleep(60, line);
  }
  for (const text of [
    "the\ndog\n\n",
    "the DT\ndog NN\n\n",
    "word,tag\nthe,X\n",
    "I can't re-use it .\n".repeat(25),
  ])
    expect(await tagged(tagger, trickle(text))).toBe(await tagged(tagger, [text]));
});

describe("on several threads", () => {
  const block = (turn) => `the\tX\nw${turn}\tX\ncan\tX\nfish\t${"X".repeat(100)}\n\n`;
  const text = Array.from({ length: 130_000 }, (_, turn) => block(turn)).join("");

  test("the output is one thread's, also after the table of words is renewed", async () => {
    const output = await taggedOnThreads(tagger, text, { threads: 3 });
    expect(output === (await tagged(tagger, [text], { threads: 1 }))).toBe(true);
    const last = tagger.tag(["the", "w129999", "can", "fish"]);
    expect(read(output.slice(output.lastIndexOf("the")))[0].map((row) => row[2])).toEqual(last);
  });

  test("sentences are numbered in order, whichever thread wrote them", async () => {
    const output = await taggedOnThreads(tagger, text, { threads: 2, to: "csv" });
    const numbers = output.match(/^\d+(?=,)/gm);
    expect(numbers.length).toBe(4 * 130_000);
    expect(numbers.every((number, row) => Number(number) === Math.floor(row / 4) + 1)).toBe(true);
  });

  test("an error has its line in the whole input", async () => {
    const input = `${text}a\tb\tc\n\n${text.slice(0, 1e6)}`;
    await expect(taggedOnThreads(tagger, input, { threads: 2, file: "f" })).rejects.toThrow(/^f:650001: /);
  });

  test("a worker takes its share of XML that has a declaration", async () => {
    const xml = `<?xml version="1.0"?>\n<text>${`<p n="${"0".repeat(1000)}">the dog barks</p>\n`.repeat(4000)}</text>\n`;
    expect((await taggedOnThreads(tagger, xml, { threads: 2 })).match(/<w /g).length).toBe(12_000);
  });

  test("a worker that dies fails the run", async () => {
    // It is ready for blocks once it has answered for the model.
    const killed = new Promise((resolve) =>
      process.once("worker", (worker) => worker.once("message", () => resolve(worker.terminate()))),
    );
    async function* input() {
      yield text.slice(0, 5_000_000);
      await killed;
      yield text.slice(5_000_000);
    }
    await expect(tagged(tagger, input(), { threads: 2 })).rejects.toThrow(/a worker thread died/);
  });
});

test("it reads only a bounded way ahead of its consumer, and lets the source go", async () => {
  let bytes = 0;
  let isClosed = false;
  function* endless() {
    try {
      for (const chunk = "the dog barks\n".repeat(5000); ; bytes += chunk.length) yield chunk;
    } finally {
      isClosed = true;
    }
  }
  const stream = tagStream(tagger, endless(), { format: "tokens" });
  await stream.next();
  await sleep(200);
  expect(bytes).toBeLessThan(2 ** 20);
  await stream.return();
  await sleep(10);
  expect(isClosed).toBe(true);
});

test("a signal ends a stream that is waiting", async () => {
  const silent = { [Symbol.asyncIterator]: () => ({ next: () => new Promise(() => {}) }) };
  await expect(tagged(tagger, silent, { signal: AbortSignal.timeout(20) })).rejects.toThrow(/abort/);
});

test("a sentence with no end is refused", async () => {
  function* endless() {
    for (const chunk = `${"a".repeat(999)}\tX\n`.repeat(200); ; ) yield chunk;
  }
  await expect(tagged(tagger, endless())).rejects.toThrow(/^line 1: the sentence that starts here is longer/);
});

test("another encoding is read across chunks, and its faults have a line", async () => {
  const bytes = Buffer.from("\ufeffthe\nकिताब\n", "utf16le");
  const options = { encoding: "utf-16le" };
  expect(await tagged(tagger, cut(bytes, [3]), options)).toBe("the\tDET\nकिताब\tNOUN\n");
  const broken = [bytes, Buffer.from("a\n\udc00\n", "utf16le")];
  await expect(tagged(tagger, broken, options)).rejects.toThrow(/^line 4: this is not valid UTF-16LE/);
});

test("hints fix and restrict tags", async () => {
  const hints = { hints: true };
  expect(await tagged(tagger, ["the fish/VERB\n"], hints)).toBe("the/DET fish/VERB\n");
  expect(await tagged(tagger, ["the\t_\nfish\tVERB|PUNCT\n"], hints)).toBe(
    "the\t_\tDET\nfish\tVERB|PUNCT\tVERB\n",
  );
  await expect(tagged(tagger, ["the\tDET\ndog\tNN\n"], hints)).rejects.toThrow(/^line 2: "NN" is not one of/);
});

test("output can be in another format", async () => {
  for (const to of ["columns", "conllu", "inline", "ssf", "csv", "jsonl"]) {
    const output = await tagged(tagger, [formatCorpus(SENTENCES, "tokens")], { format: "tokens", to });
    expect(output).toBe(formatCorpus(right(WORDS), to));
  }
  await expect(tagged(tagger, ["a"], { to: "tokens" })).rejects.toThrow(UsageError);
});

test("probabilities are written where the model has them", async () => {
  const crf = await smallTagger("crf");
  // In a sentence of one token, the path's probability is the token's marginal.
  const record = JSON.parse(await tagged(crf, ["fish"], { marginals: true, probability: true, to: "jsonl" }));
  expect(record.marginals[0]).toBeCloseTo(record.probability, 4);
  expect(Math.log(record.probability)).toBeCloseTo(record.logProbability, 4);
  expect(await tagged(crf, ["fish"], { marginals: true })).toMatch(
    new RegExp(`^fish\t${record.tags[0]}\t0\\.\\d{6}\n\n$`),
  );
  const { nbest } = JSON.parse(await tagged(crf, ["fish"], { nbest: 99, to: "jsonl" }));
  expect(nbest.map(({ tags }) => tags[0]).sort()).toEqual([...crf.labels].sort());
  expect(nbest.reduce((sum, { probability }) => sum + probability, 0)).toBeCloseTo(1, 4);
  await expect(tagged(await smallTagger("baseline"), ["a"], { nbest: 2 })).rejects.toThrow(
    /cannot give --nbest/,
  );
});
