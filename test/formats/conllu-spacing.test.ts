import { expect, test } from "vitest";
import { selectSentences } from "../../src/corpus/corpus.ts";
import { Flag, sentenceTexts, writtenTokens } from "../../src/corpus/spacing.ts";
import { CorpusParser, parseCorpus } from "../../src/formats/parse.ts";

const row = (id, form, misc = "_") => `${id}\t${form}\t_\tX\t_\t_\t_\t_\t_\t${misc}`;
const lines = [
  "# newdoc id = a",
  row(1, "Vamos"),
  row("2-3", "al"),
  row(2, "a"),
  row(3, "el"),
  row("3.1", "mismo"),
  row(4, "mar", "Gloss=sea|SpaceAfter=No"),
  row(5, "."),
  "",
  "# text = ¡Dámelo!",
  row(1, "¡"),
  row("2-4", "Dámelo"),
  row(2, "Da"),
  row(3, "me"),
  row(4, "lo"),
  row(5, "!"),
  "",
  "# newpar",
  "# text = another sentence's text",
  row(1, "10 000", "SpaceAfter=No"),
  row(2, "€"),
  "",
];
const expected = [
  { gap: "\n\n", text: "Vamos al mar." },
  { gap: " ", text: "¡Dámelo!" },
  { gap: "\n\n", text: "10 000€" },
];

test.each(["\n", "\r\n", "\r"])("the running text comes back, with lines that end in %j", (end) => {
  expect(sentenceTexts(parseCorpus(lines.join(end)))).toEqual(expected);
});

test("it comes back from many blocks, and from a selection", () => {
  const corpus = parseCorpus(`${lines.join("\n")}\n`.repeat(1500));
  expect(sentenceTexts(corpus)).toEqual(new Array(1500).fill(expected).flat());
  expect(sentenceTexts(selectSentences(corpus, [4498, 2]))).toEqual(expected.slice(1));
});

test("a range that its sentence cannot fill says nothing", () => {
  const corpus = parseCorpus([row("1-3", "abc"), row(1, "a"), row(2, "b"), "", row(1, "c"), ""].join("\n"));
  expect(writtenTokens(corpus, 0).map(({ text }) => text)).toEqual(["a", "b"]);
});

test("a file with a space after every token records no spacing, nor does another format", () => {
  const parser = new CorpusParser();
  parser.add("yes\tX\n.\tX\n");
  parser.add(["# text = no .", row(1, "no"), row(2, "."), ""].join("\n"));
  parser.add(["# text = no.", row(1, "no"), row(2, "."), ""].join("\n"));
  const recorded = Array.from(parser.finish().spacing.flags, (flags) => Boolean(flags & Flag.isRecorded));
  expect(recorded).toEqual([false, false, false, false, true, true]);
});
