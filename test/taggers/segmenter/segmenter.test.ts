import fc from "fast-check";
import { evaluateText, load, parseCorpus, train, UsageError } from "tagloom";
import { describe, expect, test } from "vitest";
import { trainHere } from "../../support/fit-here.ts";
import { chunksOf, tagged, taggedOnThreads } from "../../support/formats.ts";
import { PATTERNS, sentencesLike, treebankOf } from "../../support/made-up-treebank.ts";

const trainOn = (sentences, options, layout) =>
  trainHere(parseCorpus(treebankOf(sentences, layout)), { tagger: "hmm", ...options });
const wordsOf = (tagger, text) =>
  tagger.tagText(text).map((tokens) => tokens.map((token) => token.word ?? token.text).join("|"));
const streamed = (tagger, chunks, options) =>
  tagged(tagger, chunks, { format: "text", threads: 1, ...options });

const sentences = sentencesLike(PATTERNS, 300);
const tagger = await trainOn(sentences);

describe("a model that has learned to cut text", () => {
  test("is chosen where it beats the rules, and follows its corpus on new text", () => {
    const { tokenizer, learnedSentenceF1, rulesSentenceF1 } = tagger.contents.training;
    expect([tokenizer, learnedSentenceF1 > rulesSentenceF1]).toEqual(["learned", true]);
    const unseen = parseCorpus(treebankOf(sentencesLike(PATTERNS, 100, 2)));
    expect(evaluateText(tagger, unseen)).toMatchObject({ tokenF1: 1, sentenceF1: 1, wordF1: 1 });
  });

  test("gives each word of a multiword token its share of the text", () => {
    const multiword = { text: "Del", start: 1, end: 4 };
    expect(tagger.tagText(" Del gato")[0].slice(0, 2)).toEqual([
      { text: "De", word: "De", tag: "T2", start: 1, end: 3, multiword },
      { text: "l", word: "el", tag: "T2", start: 3, end: 4, multiword },
    ]);
  });

  test("splits a new token by rule, in any case and spelling", () => {
    expect(wordsOf(tagger, "Quiero Cantarlo, y el gato DEL bar")).toEqual([
      "Quiero|Cantar|lo|,|y|el|gato|DE|EL|bar",
    ]);
    const [[, verb]] = tagger.tagText("Quiero son\u0303arlo, y");
    expect([verb.text, verb.word]).toEqual(["son\u0303ar", "soñar"]);
  });

  test("keeps a token that holds a space, even across a line end", () => {
    const [tokens] = tagger.tagText("Un gato vive en Buenos\r\n  Aires.");
    expect(tokens[4]).toMatchObject({ text: "Buenos\r\n  Aires", word: "Buenos Aires" });
  });

  test("keeps addresses and emoji whole, though its corpus has none", () => {
    const [tokens] = tagger.tagText("El gato va https://example.org/a-b?c=1, ana@example.org 👩‍👩‍👧");
    expect(tokens.slice(3).map(({ text }) => text)).toEqual([
      "https://example.org/a-b?c=1",
      ",",
      "ana@example.org",
      "👩‍👩‍👧",
    ]);
  });

  test("splits no address, though it ends as a multiword token does", () => {
    expect(wordsOf(tagger, "Quiero http://example.org/cantarlo, y www.example.org/darlo va")).toEqual([
      "Quiero|http://example.org/cantarlo|,|y|www.example.org/darlo|va",
    ]);
  });

  test.each([..."?!।…"])("does not join %s to a word, as its corpus does with a full stop", (mark) => {
    expect(tagger.tagText("El sr. Gil va")[0][1].text).toBe("sr.");
    expect(
      tagger
        .tagText(`El sr${mark} Gil va`)
        .flat()
        .map(({ text }) => text),
    ).toEqual(["El", "sr", mark, "Gil", "va"]);
  });

  test("writes ranges in CoNLL-U, and words in word/TAG text", async () => {
    const text = "Va al\tgato del, en Buenos\nAires.";
    expect((await streamed(tagger, [text], { to: "conllu" })).replace(/\tT\d|\t_/g, "").split("\n")).toEqual([
      "# sent_id = 1",
      "# text = Va al gato del, en Buenos Aires.",
      ...[
        "1\tVa",
        "2-3\tal",
        "2\ta",
        "3\tel",
        "4\tgato",
        "5-6\tdel\tSpaceAfter=No",
        "5\tde",
        "6\tel",
        "7\t,",
      ],
      ...["8\ten", "9\tBuenos Aires\tSpaceAfter=No", "10\t.", "", ""],
    ]);
    expect((await streamed(tagger, [text])).replace(/\/T\d/g, "")).toBe(
      "Va a el gato de el , en Buenos\u00a0Aires .\n",
    );
  });

  const piece = fc.constantFrom(
    ..."El Del al gato sr. núm. Buenos Aires darlo . ; , ! - 1 中文 😀 \u0301 \ud800".split(" "),
  );
  const gap = fc.constantFrom(" ", " ", " ", " ", " ", " ", "", "", "\u00a0", "\n");
  const texts = fc
    .array(fc.tuple(piece, gap), { maxLength: 150, size: "max" })
    .map((items) => items.flat().join(""));

  test("gives tokens that slice back to the text, in order, and hold all of it but white space", () => {
    fc.assert(
      fc.property(texts, (text) => {
        const tokens = tagger.tagText(text).flat();
        for (const [at, { text: own, start, end }] of tokens.entries()) {
          expect(text.slice(start, end)).toBe(own);
          expect(start).toBeGreaterThanOrEqual(tokens[at - 1]?.end ?? 0);
        }
        expect(
          tokens
            .map((token) => token.text)
            .join("")
            .replace(/\s/g, ""),
        ).toBe(text.replace(/\s/g, ""));
      }),
      { seed: 1, numRuns: 200 },
    );
  });

  test("gives the same output wherever a stream is cut", async () => {
    await fc.assert(
      fc.asyncProperty(texts, fc.integer({ min: 1, max: 40 }), async (text, size) => {
        // The first line settles the layout, after which each sentence is answered as soon as it can be.
        const bytes = Buffer.from(`Va.\n\n${text.replaceAll("\n", " ")}`);
        expect(await streamed(tagger, chunksOf(bytes, size))).toBe(await streamed(tagger, [bytes]));
      }),
      { seed: 2, numRuns: 100 },
    );
  });

  test("cuts one long paragraph alike in a string, and in a stream on any number of threads", async () => {
    const text = fc
      .sample(texts, { seed: 3, numRuns: 400 })
      .join(" ")
      .replace(/[\n\ud800]/g, " ")
      .repeat(33);
    const lines = tagger
      .tagText(text)
      .map((tokens) =>
        tokens.map(({ text, word = text, tag }) => `${word.replaceAll(" ", "\u00a0")}/${tag}`).join(" "),
      );
    const expected = `${lines.join("\n")}\n`;
    expect((await streamed(tagger, [text])) === expected).toBe(true);
    expect((await taggedOnThreads(tagger, text, { format: "text", threads: 2 })) === expected).toBe(true);
  });

  test("keeps its segmenter when training carries on", async () => {
    const from = await trainOn(sentences, { tagger: "crf", maxPasses: 2 });
    const later = await train([[["gato", "T1"]]], { from, threads: 1 });
    expect(wordsOf(later, "El gato va al bar; El gato va.")).toEqual([
      "El|gato|va|a|el|bar|;",
      "El|gato|va|.",
    ]);
  });
});

test("text without spaces is cut into words", async () => {
  const words = "我们 学生 喜欢 看 书 老师 今天 图书馆 去 很 高兴 ภาษา ไทย".split(" ");
  const made = fc.sample(fc.array(fc.constantFrom(...words), { minLength: 3 }), { seed: 1, numRuns: 200 });
  const model = await trainOn(
    made.map((items) => [...items, "。"].join(" ^")),
    {},
    { touchesAtEnd: true },
  );
  expect(wordsOf(model, "老师今天去图书馆。学生很喜欢ภาษาไทย。 我们看书。")).toEqual([
    "老师|今天|去|图书馆|。",
    "学生|很|喜欢|ภาษา|ไทย|。",
    "我们|看|书|。",
  ]);
});

test("tokens that meet within a stretch of letters are parted as tokens", async () => {
  const model = await trainOn(sentencesLike(["El N V ^bym ^.", "Un N V el N ^."], 100));
  const [tokens] = model.tagText("El gato cantabym.");
  expect(tokens.map(({ text, multiword }) => multiword ?? text)).toEqual(["El", "gato", "canta", "bym", "."]);
});

test("words with spaces are learned from a treebank that has a space after every token", async () => {
  const model = await trainOn(sentencesLike(["Học~sinh , N V thành~phố .", "Anh ( sinh~viên ) V N ."], 100));
  expect(wordsOf(model, "Học sinh, anh đi thành phố. Anh (sinh viên) đi học.")).toEqual([
    "Học sinh|,|anh|đi|thành phố|.",
    "Anh|(|sinh viên|)|đi|học|.",
  ]);
});

describe("the rules", () => {
  test("are kept where a learned tokenizer leads only in a few sentences", async () => {
    const plain = sentencesLike(["El N V ^.", "Un N V el N ^!"], 120);
    const quirky = plain.map((sentence, at) => (at % 30 === 5 ? "El gato va ^;" : sentence));
    const { training } = (await trainOn(quirky)).contents;
    expect(training.learnedSentenceF1).toBeGreaterThan(training.rulesSentenceF1);
    expect(training).toMatchObject({ tokenizer: "rules", heldOutSentences: 120 });
  });

  test("lose on a small corpus in which they are often wrong", async () => {
    expect((await trainOn(sentences.slice(0, 40))).contents.training.tokenizer).toBe("learned");
  });

  test("stay where they do as well, or when they are asked for", async () => {
    const plain = await trainOn(sentencesLike(["El N V ^.", "Un N ^, el N V ^!"], 100));
    expect([plain.contents.training.tokenizer, plain.contents.segmenter]).toEqual(["rules", undefined]);
    expect(wordsOf(await trainOn(sentences, { tokenizer: "rules" }), "Va al bar; El")).toEqual([
      "Va|al|bar|;|El",
    ]);
    await expect(train([[["a", "X"]]], { tokenizer: "best" })).rejects.toThrow(UsageError);
  });

  test("stay for a treebank that has lost its spacing, whose multiword tokens are still learned", async () => {
    const model = await trainOn(sentences.map((sentence) => sentence.replace(/[~^]/g, "")));
    expect(model.contents.training).toMatchObject({ tokenizer: "rules", spacedSentences: 0 });
    expect(wordsOf(model, "El sr. Gil va al bar, y va.")).toEqual(["El|sr.|Gil|va|a|el|bar|,|y|va|."]);
  });

  test("keep the multiword tokens of an earlier model, and the whole words of both corpora", async () => {
    const from = await trainOn(["Va del=de+el Sra. Gil ^."], { tagger: "crf" });
    const later = await trainOn(["Va EE.UU. hoy ^."], { tagger: "crf", from });
    expect(wordsOf(later, "Va del Sra. Gil EE.UU. hoy")).toEqual(["Va|de|el|Sra.|Gil|EE.UU.|hoy"]);
  });

  test("keep whole the words of a corpus, unless it mostly has them cut", async () => {
    const lines = [
      "Sr. Gil vive en Castilla-La Mancha y EE.UU. hoy .",
      "no. 5 no .",
      "yo no .",
      "es el fin.",
    ];
    const filler = Array.from({ length: 200 }, (_, index) => String(index));
    const corpus = [...lines, ...filler].map((line) => line.split(" ").map((word) => [word, "X"]));
    const model = await load((await train(corpus, { tagger: "baseline" })).save());
    expect(wordsOf(model, "(Sr. Gil, de Castilla-La Mancha-Sur, EE.UU.) no. El fin. Ya")).toEqual([
      "(|Sr.|Gil|,|de|Castilla-La|Mancha|-|Sur|,|EE.UU.|)|no|.",
      "El|fin|.",
      "Ya",
    ]);
  });
});
