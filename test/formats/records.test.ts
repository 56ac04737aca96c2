import { parse } from "csv-parse/sync";
import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import { LIMITS, train } from "tagloom";
import { describe, expect, test } from "vitest";
import { cutAt, read, smallTagger, tagged, taggedOnThreads, taggedWithNotices } from "../support/formats.ts";

const tagger = await smallTagger();
const ADDED = "record,sentence,start,end,word,tag";
const texts = fc
  .array(
    fc.constantFrom(
      ..."the|dog|A|cat|किताब|😀|\ufffd|. |,|;|\t| | | |\u00a0|\n|\r\n|\f|\"|\\|=1|-|'".split("|"),
    ),
    { maxLength: 14 },
  )
  .map((parts) => parts.join(""));
const squeezed = (text) => text.replace(/\s/g, "");

describe("a table", () => {
  test("has a row for each token, with the other fields as they were written", async () => {
    const output = await tagged(tagger, ['id,text,note\r\n007,"the dog, ""a cat""","x"\r\n\r\n008,,1.50']);
    expect(output.replace(/",[A-Z]+\r/g, '",TAG\r')).toBe(
      [
        `\ufeffid,text,note,${ADDED}`,
        '007,"the dog, ""a cat""","x",1,1,0,3,the,DET',
        '007,,"x",1,1,4,7,dog,NOUN',
        '007,,"x",1,1,7,8,",",TAG',
        '007,,"x",1,1,9,10,"""",TAG',
        '007,,"x",1,1,10,11,a,DET',
        '007,,"x",1,1,12,15,cat,NOUN',
        '007,,"x",1,1,15,16,"""",TAG',
        "",
        "008,,1.50,2,,,,,",
      ].join("\r\n"),
    );
  });

  test.for([
    ["text\tlabel\nthe dog\tgood\n", {}, "\tgood\t1\t1\t4\t7\tdog\tNOUN"],
    ['text\tlabel\n"a\tgood\n"the" dog\tbad\n', {}, "\tbad\t2\t1\t6\t9\tdog\tNOUN"],
    ["My reviews\n\nId;Review\n1;the dog\n", { textColumn: "review" }, "1;;1;1;4;7;dog;NOUN"],
    ["sep=;\nid;Text\n1;the dog\n", {}, "1;;1;1;4;7;dog;NOUN"],
    ["10:01\tA\tthe dog\n", { textColumn: 3 }, "10:01\tA\t\t1\t1\t4\t7\tdog\tNOUN"],
    ['id, text\n1, "a, the dog"\n', {}, "1,,1,1,7,10,dog,NOUN"],
    ["```csv\nid,text\n1,the dog\n```\n", {}, "1,,1,1,4,7,dog,NOUN\n```"],
    ["text,tag\nthe dog,x\n", {}, "word,predicted_tag"],
  ])("%j is read", async ([input, options, row]) =>
    expect(await tagged(tagger, [input], options)).toContain(`${row}\n`),
  );

  test("runs no formula from the text", async () => {
    const rows = parse(await tagged(tagger, ["id,text\n1,=SUM(A1) @cat +a\n"]), { bom: true });
    expect(rows.flat().filter((cell) => /^[=@+-]./.test(cell))).toEqual([]);
    expect(rows[1][1]).toBe("'=SUM(A1) @cat +a");
  });

  test("reads back as a corpus, sentence by sentence", async () => {
    const output = await tagged(tagger, ['id,text\n1,the dog\n2,\n3,"A cat,\nA fish. A can"\n']);
    expect(read(output).map((rows) => rows.map(([word]) => word).join(" "))).toEqual([
      "the dog",
      "A cat , A fish .",
      "A can",
    ]);
  });

  test("with no column called text is prose, and a notice names the column", async () => {
    expect((await taggedWithNotices(tagger, "id,review\n1,the dog barks\n")).notices).toEqual([
      expect.stringContaining('--text-column "review"'),
    ]);
    expect((await taggedWithNotices(tagger, "Well, the dog barks.\nYes, a cat can fish.\n")).notices).toEqual(
      [],
    );
    await expect(tagged(tagger, ["id,review\n1,a\n"], { textColumn: "body" })).rejects.toThrow(
      "one of id, review",
    );
  });

  test.for(
    [
      ['id,text\n1,a\n2,"a cat\n3,a dog\n', 3, "does not close"],
      ['id,text\n1,"a\nb"\n2,a cat, a dog\n', 4, "has 3 columns"],
      [
        `id,text\n${"x".repeat(2 ** 16)},${"a b c".repeat(LIMITS.recordBytes / 2 ** 16 + 1)}\n`,
        2,
        "over 256 MB",
      ],
    ].map(([input, line, message]) => ({ input, line, message })),
  )("is refused at line $line: $message", async ({ input, line, message }) => {
    await expect(tagged(tagger, [input])).rejects.toMatchObject({
      line,
      message: expect.stringContaining(message),
    });
  });

  /** Checks the output against the records with another parser, and that its first rows are the input. */
  function expectRecords(output, records, delimiter) {
    const [, ...rows] = parse(output, { bom: true, delimiter, record_delimiter: ["\r\n", "\n"] });
    const bare = (cell, isProtected) => (isProtected ? cell.slice(1) : cell);
    let at = 0;
    for (const [index, [before, text, after]] of records.entries()) {
      let words = "";
      expect(bare(rows[at][1], rows[at][1].length > text.length)).toBe(text);
      for (; rows[at]?.[3] === String(index + 1); at++) {
        const [first, , last, , , start, end, word] = rows[at];
        const own = bare(word, word.length > end - start);
        if (first !== before || last !== after || own !== text.slice(start, end))
          expect.fail(JSON.stringify(rows[at]));
        words += own;
      }
      expect(words).toBe(squeezed(text));
    }
    expect(at).toBe(rows.length);
  }
  const write = (records, delimiter, record_delimiter = "\n") =>
    stringify([["a", "text", "b"], ...records], { delimiter, record_delimiter, quoted_match: /[\r\n]/ });
  const record = fc.tuple(fc.constantFrom("007", "é, 1", 'x"'), texts, texts);

  test("loses nothing, wherever it is cut", async () => {
    const ends = fc.constantFrom("\n", "\r\n");
    await fc.assert(
      fc.asyncProperty(
        fc.array(record),
        fc.constantFrom(",", ";", "\t"),
        ends,
        fc.array(fc.nat()),
        async (given, delimiter, end, cuts) => {
          // Between tabs, a field that has both a tab and a line end is taken for two rows.
          const records = given.map((fields) =>
            fields.map((field) => (delimiter === "\t" ? field.replaceAll("\t", "") : field)),
          );
          const input = write(records, delimiter, end);
          const output = await tagged(tagger, [input], { textColumn: "text" });
          expectRecords(output, records, delimiter);
          expect(await tagged(tagger, cutAt(input, cuts), { format: "csv", textColumn: "text" })).toBe(
            output,
          );
        },
      ),
      { seed: 15, numRuns: 200 },
    );
  });

  test("loses nothing on several threads", async () => {
    const records = Array(300)
      .fill(
        fc
          .sample(record, { seed: 15, numRuns: 50 })
          .map(([id, text, rest]) => [id, `${text} ${"x".repeat(200)}`, rest]),
      )
      .flat();
    expectRecords(await taggedOnThreads(tagger, write(records, ","), { threads: 2 }), records, ",");
  });
});

describe("a JSON record", () => {
  test("gains keys, and keeps the rest as it was written", async () => {
    const own = '{"id": 1234567890123456789, "n": 1.50, "text": "😀 the dog. A cat"';
    const output = await tagged(tagger, [`${own} }\r\n`]);
    expect(output.replace(/"tags":\[.*?\]/, "TAGS")).toBe(
      `${own},"tokens":["😀","the","dog",".","A","cat"],TAGS,"offsets":[[0,2],[3,6],[7,10],[10,11],[12,13],[14,17]],"sentenceStarts":[0,4] }\r\n`,
    );
    expect(await tagged(tagger, [`${own}}`], { to: "vertical" })).toContain(
      '<s id="1234567890123456789" n="1.50">',
    );
  });

  test("keeps its own tags, and one without text is copied and counted", async () => {
    const { output, notices } = await taggedWithNotices(
      tagger,
      '{"text":"the","tags":["news"]}\n{"text":null}\n{"id":3}\n',
    );
    expect(JSON.parse(output.split("\n")[0])).toMatchObject({ tags: ["news"], predicted_tags: ["DET"] });
    expect(output).toContain('\n{"text":null}\n{"id":3}\n');
    expect(notices).toEqual([
      expect.stringMatching(/^line 1: .*"predicted_tags"/),
      expect.stringMatching(/^line 2: .*2 times/),
    ]);
  });

  test("has its text under any key that is named", async () => {
    const input = '{"id":"a","body":"the"}\n';
    expect(JSON.parse(await tagged(tagger, [input], { textColumn: "body" })).tags).toEqual(["DET"]);
    await expect(tagged(tagger, [input])).rejects.toThrow("--text-column (id, body)");
    await expect(tagged(tagger, [`${input}{"body":\n`], { textColumn: "body" })).rejects.toMatchObject({
      line: 2,
    });
  });

  test("gains entities, phrases and probabilities", async () => {
    const names = await train(
      Array(5).fill([
        ["to", "O"],
        ["New", "B-LOC"],
        ["Delhi", "I-LOC"],
      ]),
      { tagger: "hmm", threads: 1 },
    );
    const { entities } = JSON.parse(await tagged(names, ['{"text":"to New\\nDelhi"}']));
    expect(entities).toEqual([{ text: "New\nDelhi", label: "LOC", start: 3, end: 12 }]);
    const { phrases, scores } = JSON.parse(
      await tagged(tagger, ['{"text":"the dog barks"}'], { phrases: "NP: DET NOUN", marginals: true }),
    );
    expect(phrases).toEqual([{ text: "the dog", label: "NP", start: 0, end: 7 }]);
    expect(scores[0].marginals).toHaveLength(3);
  });

  function expectRecords(output, input) {
    expect(output.replace(/,"tokens":\[.*"sentenceStarts":\[[\d,]*\]/g, "") === input).toBe(true);
    for (const line of new Set(output.split("\n").filter((line) => line.trim()))) {
      const { text, tokens, tags, offsets } = JSON.parse(line);
      expect([offsets.map((span) => text.slice(...span)), tokens.join(""), tags.length]).toEqual([
        tokens,
        squeezed(text),
        tokens.length,
      ]);
    }
  }
  const line = fc
    .tuple(
      texts,
      fc.constantFrom("", "\ud83d", " \u0001"),
      fc.constantFrom("}\n", " }\r\n", ',"b":{"c":[1e3]}}\n\n'),
    )
    .map(([text, odd, end]) => `{"a":1.0,"text":${JSON.stringify(text + odd)}${end}`);

  test("loses nothing, wherever it is cut", async () => {
    await fc.assert(
      fc.asyncProperty(fc.array(line, { minLength: 1 }), fc.array(fc.nat()), async (lines, cuts) => {
        const output = await tagged(tagger, [lines.join("")]);
        expectRecords(output, lines.join(""));
        expect(await tagged(tagger, cutAt(lines.join(""), cuts), { format: "jsonl" })).toBe(output);
      }),
      { seed: 15, numRuns: 200 },
    );
  });

  test("loses nothing on several threads", async () => {
    const input = fc.sample(line, { seed: 15, numRuns: 200 }).join("").repeat(500);
    expectRecords(await taggedOnThreads(tagger, input, { threads: 2 }), input);
  });
});
