/** Bracketed trees, Penn's chunked files and word<TAG>. */
import fc from "fast-check";
import { formatCorpus, parseCorpus } from "tagloom";
import { describe, expect, test } from "vitest";
import { chunksOf, read, readAsLines, smallTagger, tagged } from "../support/formats.ts";

const tagger = await smallTagger();

function withNotices(text) {
  const notices = [];
  return {
    sentences: readAsLines(text, { format: "trees", onNotice: (notice) => notices.push(notice) }),
    notices,
  };
}

test.each([
  [
    "Penn's trees",
    "*x* A licence (1995) *x*\n\n( (S\n  (NP-SBJ (PRP We) )\n  (VP (VBD won)\n    (NP (-NONE- *T*-2) ))\n  (. !) ))\n( (X (-LRB- -LRB-) (# #) ))\n",
    ["We/PRP won/VBD !/.", "(/-LRB- #/#"],
  ],
  ["trees on one line", "(S (A a) (B b)) (S (C c))", ["a/A b/B", "c/C"]],
  ["trees with no indentation", "(S\n(NP\n(A a))\n(S\n(B\nb)))\n", ["a/A b/B"]],
  ["trees with lemmas", "(\n (S (sn *0*) (v vio ver) (Z 5% 5(100)) (F . .)))\n", ["vio/v 5%/Z ./F"]],
  ["trees whose lemma has a bracket", "(S (Z 5% 5(1) (F . .) (v vio ver)))\n", ["5%/Z ./F vio/v"]],
  ["trees with bare marks", "#1 Sim (ou :\n(S (adv Sim) (n ok) (.))\n", ["Sim/adv ok/n ./."]],
  ["named trees", "( (IP (N cyning) (V com)) (ID chron,12.3))\n", ["cyning/N com/V"]],
  [
    "Sinica's trees",
    "#1:1.[9] S(agent:NP(Head:Nh:你)|Head:VA:來)#。(PERIODCATEGORY)\n#2:2.[10] NP(Head:Na:貓)#\n",
    ["你/Nh 來/VA 。/PERIODCATEGORY", "貓/Na"],
  ],
  [
    "chunks",
    "\n=========\n\n[ We/PRP ]\nsent/VBD \n[ her/PRP ]\n\n[ 1\\/2/CD ]\n./. \n\n''/'' \n[ Rain/NN ]\n\n=========\n\n[ It/PRP ]\nfell/VBD\n\nGo/VB\n",
    ["We/PRP sent/VBD her/PRP 1\\/2/CD ./. ''/''", "Rain/NN", "It/PRP fell/VBD", "Go/VB"],
  ],
  ["angles", "\ufeffबन<NN>मा<POP> <<SYM> छ\n\ufeffहो<VB>\n", ["बन/NN मा/POP </SYM छ/", "हो/VB"]],
])("%s are recognised and read, with any line ends", (_, text, sentences) => {
  for (const end of ["\n", "\r\n", "\r"]) expect(readAsLines(text.replaceAll("\n", end))).toEqual(sentences);
});

test.each([
  "(See above (page 3) for more.) It was late.\n",
  "((laughs)) and then we left\n",
  "(define (square x) (* x x))\n",
  "List<T>\n",
  "[ a note ]\nand/or more\n",
])("%j is tagged as prose", async (text) => {
  expect(await tagged(tagger, [text])).toBe(await tagged(tagger, [text], { format: "text" }));
});

describe("a broken tree", () => {
  test("is counted with its line where the next tree's start is plain", () => {
    expect(withNotices("( (S (A a))\n( (S (B b))))\n# c\n(C c\n# d\n(S (D d))\n")).toEqual({
      sentences: ["a/A", "b/B", "c/C", "d/D"],
      notices: [
        "line 1: the tree that starts here is never closed, and is read as one sentence",
        'line 2: a ")" closes nothing, and is passed over',
        "line 4: the tree that starts here is never closed, and is read as one sentence",
        "unbalanced brackets: 3 in all",
      ],
    });
  });

  test.each([
    ["(S (A a))\n(S (B b)\n(S (C c))\n", /^line 2: .* never closed/],
    ["(S (A a) (B b))\n(S\n (A a) b)\n", /^line 3: "b" has no tag/],
    ["(S (A a) (B b))\n(S (NP the dog))\n", /^line 2: expected "\)" after "\(NP the"/],
    ["(S (A a))\nstray (S (A a))\n", /^line 2: "stray" is outside any tree/],
  ])("%j is refused", (text, message) => {
    expect(() => parseCorpus(text, { format: "trees", onNotice() {} })).toThrow(message);
  });
});

const word = fc.constantFrom("the", "dog", "can", "fish", "किताब", "😀", "#", "a\u00a0b");
const sentences = fc.array(fc.array(word, { minLength: 1, maxLength: 6 }), { minLength: 1, maxLength: 6 });
/** Each writes sentences of [word, tag] in one of several ways that `style` picks. */
const WRITERS = {
  trees(rows, style) {
    const leaves = rows.map(([word, tag], at) => (at % 2 ? `(${tag} ${word})` : `(NP (${tag} ${word}) )`));
    return [
      `( (S ${leaves.join("\n  ")} (-NONE- *)))\n`,
      `(S ${leaves.join("")}) `,
      `# a (\n(S\n${leaves.join("\n")})\n`,
    ][style];
  },
  chunked(rows, style) {
    const lines = rows.map(([word, tag], at) => (at % 3 < style ? `[ ${word}/${tag} ]` : `${word}/${tag} `));
    return `${lines.join("\n").replaceAll("]\n[", "]\n\n[")}\n${["\n", "\n\n", "\n=====\n"][style]}`;
  },
  angles: (rows, style) => `${rows.map(([word, tag]) => `${word}<${tag}>`).join(["", " ", "\t"][style])}\n`,
};

describe.each(Object.keys(WRITERS))("%s", (format) => {
  test("gets new tags and no other change, wherever its chunks end", async () => {
    const styles = fc.array(fc.nat(2), { minLength: 6, maxLength: 6 });
    const ends = fc.constantFrom("\n", "\r\n", "\r");
    await fc.assert(
      fc.asyncProperty(
        sentences,
        styles,
        ends,
        fc.integer({ min: 1, max: 40 }),
        async (texts, style, end, size) => {
          const write = (tags) => {
            const parts = texts.map((words, at) =>
              WRITERS[format](
                words.map((word, token) => [word, tags[at][token]]),
                style[at],
              ),
            );
            return `${parts.join("").replaceAll("\n", end)}\n`;
          };
          // The opening is taken whole, so the part to be cut comes after it.
          const opening = `${" ".repeat(33_000)}\n`;
          const bytes = Buffer.from(write(texts.map((words) => words.map(() => "OLD"))));
          const chunks = chunksOf(bytes, size);
          const output = await tagged(tagger, [opening, ...chunks], { format });
          expect(output.slice(opening.length)).toBe(write(tagger.tagAll(texts)));
        },
      ),
      { seed: 15, numRuns: 60 },
    );
  });

  test("is written so that it reads back", () => {
    const corpus = [
      [
        ["(", "PUNCT"],
        ["1/2", "NUM"],
        ["so", null],
      ],
      [["a", "DET"]],
    ];
    expect(read(formatCorpus(corpus, format), { format })).toEqual(corpus);
  });
});
