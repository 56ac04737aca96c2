import fc from "fast-check";
import { SaxesParser } from "saxes";
import { formatCorpus, LIMITS, load, parseCorpus, train } from "tagloom";
import { describe, expect, test } from "vitest";
import { scratchFolder, tagloom } from "../../support/cli.ts";
import {
  cutAt,
  read,
  SENTENCES,
  smallTagger,
  tagged,
  taggedOnThreads,
  taggedWithNotices,
} from "../../support/formats.ts";

const path = scratchFolder();
const tagger = await smallTagger();

const withoutWords = (xml) => xml.replace(/<w pos="\w+"( part="[IMF]")?>|<\/w>/g, "");
/** The output with brackets for its new elements. */
const bracketed = async (xml, options) =>
  (await tagged(tagger, [xml], options))
    .replace(/<w pos="\w+"(?: part="(.)")?>/g, (_, part = "") => `[${part}`)
    .replaceAll("</w>", "]");
const sentencesOf = async (xml, options) =>
  (await tagged(tagger, [xml], { ...options, to: "inline" }))
    .replace(/\/[A-Z]+/g, "")
    .trimEnd()
    .split("\n");

const noticesOf = async (xml, options) => (await taggedWithNotices(tagger, xml, options)).notices;

describe("text is tagged in place", () => {
  test.for([
    ["<p>A cat &amp; a <hi>dog</hi>.</p>", "<p>[A] [cat] [&amp;] [a] <hi>[dog]</hi>[.]</p>"],
    ["<p>caf&#233; na&iuml;ve a&nbsp;b</p>", "<p>[caf&#233;] [na&iuml;ve] [a]&nbsp;[b]</p>"],
    ["<p><hi>C</hi>at do<b>g</b> f<!-- x -->ish</p>", "<p>[<hi>C</hi>at] [do<b>g</b>] [f<!-- x -->ish]</p>"],
    ["<p><i>a ca</i>t</p>", "<p><i>[a] [Ica]</i>[Ft]</p>"],
    ['<p>ca<lb break="no"/>t do<lb/>g</p>', '<p>[ca<lb break="no"/>t] [do]<lb/>[g]</p>'],
    [
      "<p><choice><sic>teh</sic><corr>the</corr></choice></p>",
      "<p><choice><sic>[teh]</sic><corr>[the]</corr></choice></p>",
    ],
    [
      "<TEI><teiHeader><p>No</p></teiHeader><head>Yes</head></TEI>",
      "<TEI><teiHeader><p>No</p></teiHeader><head>[Yes]</head></TEI>",
    ],
    [
      "<html><head>No</head><header>Yes<script>no</script></header></html>",
      "<html><head>No</head><header>[Yes]<script>no</script></header></html>",
    ],
    [
      "\ufeff<t:a xmlns:t=\"x\" b='>'>\r\ncat\r\n</t:a>",
      "\ufeff<t:a xmlns:t=\"x\" b='>'>\r\n[cat]\r\n</t:a>",
    ],
  ])("%s", async ([input, output]) => expect(await bracketed(input)).toBe(output));

  test("the options choose elements", async () => {
    const xml = "<b><h>a</h><v>b <n>c</n> d</v></b>";
    expect(await bracketed(xml, { elements: ["v"], skipElements: ["n"] })).toBe(
      "<b><h>a</h><v>[b] <n>c</n> [d]</v></b>",
    );
    expect(await noticesOf(xml, { elements: ["verse"] })).toEqual([
      expect.stringContaining("no element verse"),
    ]);
  });

  test("a declaration says what the output's encoding is", async () => {
    const bytes = Buffer.from('<?xml version="1.0" encoding="ISO-8859-1"?><p>café</p>', "latin1");
    expect(await bracketed(bytes, { encoding: "latin1" })).toBe(
      '<?xml version="1.0" encoding="UTF-8"?><p>[café]</p>',
    );
  });

  test("no entity is loaded or expanded, and what stays untagged is counted", async () => {
    const xml = `<!DOCTYPE p [<!ENTITY file SYSTEM "${path("secret.txt", "secret")}"><!ENTITY y "&#x21d;">
      <!ENTITY a "ha ha"><!ENTITY b "&a;&a;">]>\n<p>&file; &y;e &b;\n<![CDATA[a <cat>]]></p>`;
    expect(await bracketed(xml)).toBe(xml.replace("&y;e", "[&y;e]"));
    expect(await sentencesOf(xml)).toEqual(["ȝe a < cat >"]);
    expect(await noticesOf(xml)).toEqual([
      expect.stringMatching(/^line 3: an entity is not expanded.*2 times/),
      expect.stringMatching(/^line 4: a CDATA section.*once/),
    ]);
  });
});

test.for([
  ["<p>the <hi>dog</hi>\n<pb/>\n<odd>barks</odd> loudly</p>", ["the dog barks loudly"]],
  ["<p><odd>the dog</odd> barks</p>", ["the dog barks"]],
  ["<x><y>the dog</y> <z>a cat</z></x>", ["the dog", "a cat"]],
  ["<x><name>Rex</name><date>1990</date></x>", ["Rex 1990"]],
  ["<div>the dog<p>a cat</p>a fish\n\nthe can</div>", ["the dog", "a cat", "a fish", "the can"]],
  ["<text><s>A dog. A <note>cat</note></s><s>A fish</s></text>", ["A dog . A cat", "A fish"]],
])("the sentences of %j", async ([xml, sentences]) => expect(await sentencesOf(xml)).toEqual(sentences));

test("other formats say which elements a sentence was in", async () => {
  const xml = '<book id="b"><verse n="1">the dog</verse><verse n="2">a cat</verse></book>';
  const lines = (await tagged(tagger, [xml], { to: "jsonl" })).trim().split("\n");
  expect(lines.map((line) => JSON.parse(line).source)).toEqual([
    { book: "b", verse: "1" },
    { book: "b", verse: "2" },
  ]);
  expect(await tagged(tagger, [xml], { to: "vertical" })).toContain('<s book="b" verse="2">\na\tDET\n');
  expect(await tagged(tagger, [xml], { to: "conllu" })).toContain("# source_verse = 2\n# sent_id = 2");
});

test.for(
  [
    ["<a>\n<b>cat\n</a>", 3, "does not close <b> from line 2"],
    ["<a>\n<b>cat</b>\n", 2, "<a> from line 1 is never closed"],
    ["<a>\nR&D\nand;</a>", 2, "write it as &amp;"],
    ["<a>\n\n&#0;</a>", 3, "malformed character entity"],
    ["<a>\n1 < 2\n</a>", 2, "not well-formed"],
    ['<a>\n<b c="d&e">\ncat;</b></a>', 2, "not well-formed"],
    ["<!DOCTYPE html>\n<p>a<br>\n</p>", 3, "does not close <br>"],
    ['<?xml version="1.0"?>\n<a/>\n<b/>', 3, "only one root"],
    [`<a>\n${"<b>".repeat(LIMITS.xmlDepth)}`, 2, "nested more than 1000"],
    [`<a>\n${"<p>A cat.</p>\n".repeat(50_000)}<p>\0</p></a>`, 50_002, "disallowed character"],
  ].map(([xml, line, message]) => ({ xml, line, message })),
)("broken XML is refused at line $line: $message", async ({ xml, line, message }) => {
  const error = { line, message: expect.stringContaining(message) };
  await expect(tagged(tagger, [xml])).rejects.toMatchObject(error);
  expect(() => parseCorpus(xml)).toThrow(expect.objectContaining(error));
});

test.for(["<alice> hello there\n<bob> hi\n", "<b>Note</b> that this is prose.\n", "<3 you all\n"])(
  "%j is prose",
  async (text) => {
    expect(await tagged(tagger, [text])).toBe(await tagged(tagger, [text], { format: "text" }));
  },
);

describe("word elements", () => {
  const xml = `<text><head>Title</head>
    <s><w type="DT" lemma='the'>The</w> <name><w type="NP" lemma="Rio">Rio  Grande</w></name><c type="PUN">.</c></s>
    <s><mw pos="MD *">cannot </mw><mw><w type="A">of</w> <w type="B">course</w></mw> <t word="so" pos="RB"/>!</s></text>`;

  test("are a corpus", () => {
    const notices = [];
    expect(read(xml, { onNotice: (notice) => notices.push(notice) })).toEqual([
      [
        ["The", "DT"],
        ["Rio Grande", "NP"],
        [".", "PUN"],
      ],
      [
        ["cannot", "MD *"],
        ["of", "A"],
        ["course", "B"],
        ["so", "RB"],
        ["!", null],
      ],
    ]);
    expect(notices).toEqual([
      expect.stringMatching(/^line 3: "!" has no tag/),
      expect.stringMatching(/^line 1: text that has no word.*once/),
    ]);
    expect(read(xml, { column: "LEMMA" })[0].map(([, lemma]) => lemma)).toEqual(["the", "Rio", null]);
    expect(() => read(xml, { column: "FEATS" })).toThrow("has the attribute feats");
  });

  test("gain the model's attribute, and keep the others", async () => {
    const output = await tagged(tagger, [xml.replaceAll(" pos=", " ana=")]);
    expect(output.match(/ pos=/g)).toHaveLength(9);
    expect(output.replace(/<w pos="\w+">(Title|!)<\/w>| pos="\w+"/g, "$1")).toBe(
      xml.replaceAll(" pos=", " ana="),
    );
  });

  test("have the model's own tags replaced, and no other tagset's", async () => {
    const words = (first, second) =>
      `<s><w n=' pos="x"' POS = '${first}'>the</w> <w pos="${second}" >dog</w></s>`;
    expect(await tagged(tagger, [words("NOUN", "VERB")])).toBe(words("DET", "NOUN"));
    expect(await tagged(tagger, [words("NOUN", "VERB")], { hints: true })).toBe(words("NOUN", "VERB"));
    await expect(tagged(tagger, [words("DT", "NN")])).rejects.toThrow(
      "pos holds tags that are not the model's",
    );
  });

  test("hold each of a model's targets", async () => {
    const sentence = (rows) =>
      rows.map(([word, tag]) => `<w pos="${tag}" lemma="${word.replace(/s$/, "")}">${word}</w>`).join(" ");
    const corpus = parseCorpus(
      `<text>${SENTENCES.map((rows) => `<s>${sentence(rows)}</s>`)
        .join("")
        .repeat(5)}</text>`,
      { column: "all" },
    );
    const model = await train(corpus, { tagger: "hmm", threads: 1 });
    const expected = `<s>${sentence(SENTENCES[0].slice(0, 3))}</s>`;
    expect(await tagged(model, ["<s>the dog barks</s>"], { format: "xml" })).toBe(expected);
    expect(await tagged(model, ["the dog barks"], { to: "xml" })).toContain(expected);
    const vertical = await tagged(model, ["the dog barks"], { to: "vertical" });
    expect(read(vertical, { column: "lemma" })).toEqual([
      [
        ["the", "the"],
        ["dog", "dog"],
        ["barks", "bark"],
      ],
    ]);
    expect(await tagged(model, ["id,text\n1,barks\n"], { textColumn: "text" })).toMatch(
      /word,tag,lemma\n.*,barks,VERB,bark\n/,
    );
    expect(JSON.parse(await tagged(model, ['{"text":"barks"}']))).toMatchObject({
      tags: ["VERB"],
      lemma: ["bark"],
    });
  });

  test("are what convert writes", () => {
    const sentences = [
      [
        ["<a> & b", 'X"&'],
        ["]]>", null],
      ],
      [["c", "Y"]],
    ];
    expect(read(formatCorpus(sentences, "xml"))).toEqual(sentences);
  });

  test("are needed for training", () => {
    const { status, stderr } = tagloom(["train", path("plain.xml", "<p>A cat.</p>"), "-o", path("model")]);
    expect([status, stderr]).toEqual([1, expect.stringContaining("plain.xml: this XML holds no tags")]);
  });
});

describe("taking the new elements away gives back the input", () => {
  const text = fc.constantFrom(
    ..."the|dog|A|cat|can't|किताब|😀|.|. |,| | | |\n|\r\n|\n\n|&amp;|&#x915;|&nbsp;|>|\"".split("|"),
  );
  const other = fc.constantFrom(
    "<!-- <p> & -->",
    "<?a b>?>",
    "<![CDATA[ ]]>",
    "<lb/>",
    '<lb break="no" />',
    "<script>x y</script>",
  );
  const { content } = fc.letrec((tie) => ({
    content: fc
      .array(
        fc.oneof({ maxDepth: 4 }, { arbitrary: text, weight: 6 }, other, {
          arbitrary: tie("element"),
          weight: 2,
        }),
        { maxLength: 12 },
      )
      .map((parts) => parts.join("")),
    element: fc
      .tuple(
        fc.constantFrom("p", "hi", "b", "odd", "s", "sup", "पद"),
        fc.constantFrom("", ' n="é>"\n'),
        tie("content"),
      )
      .map(([name, rest, inner]) => `<${name}${rest}>${inner}</${name}>`),
  }));

  /** The text that is within a `<w>`, and the text that should have been. */
  function sortText(xml) {
    const parser = new SaxesParser();
    const [open, found] = [[], { inside: "", outside: "" }];
    parser.ENTITIES.nbsp = " ";
    parser.on("opentag", ({ name }) => open.push(name));
    parser.on("closetag", () => open.pop());
    parser.on("text", (text) => {
      if (!open.includes("script"))
        found[open.includes("w") ? "inside" : "outside"] += text.replace(/\s/g, "");
    });
    parser.write(xml).close();
    return found;
  }

  test("for any document, cut anywhere", async () => {
    await fc.assert(
      fc.asyncProperty(content, fc.array(fc.nat()), async (inner, cuts) => {
        const xml = `<?xml version="1.0"?>\n<text>${inner}</text>`;
        const output = await tagged(tagger, [xml]);
        expect(withoutWords(output)).toBe(xml);
        expect(await tagged(tagger, cutAt(xml, cuts), { format: "xml" })).toBe(output);
        const { inside, outside } = sortText(output);
        expect(outside).toBe("");
        if (inside === "") return;
        expect(
          read(output)
            .flat()
            .map(([word]) => word)
            .join(""),
        ).toBe(inside);
        expect(await tagged(tagger, cutAt(output, cuts), { format: "xml", hints: true })).toBe(output);
      }),
      { seed: 15, numRuns: 300 },
    );
  });

  test.for([
    [
      "many elements",
      (parts) =>
        parts
          .map((inner) => `<p>${inner}</p>`)
          .join("")
          .repeat(150),
    ],
    [
      "one long passage",
      () => "The <hi>c</hi>an rusts &amp; a cat can fish.<lb/><b>A</b> dog barks. ".repeat(50_000),
    ],
  ])("on any number of threads, for %s", async ([, write]) => {
    const english = await load("en");
    const xml = `<text>${write(fc.sample(content, { seed: 15, numRuns: 200 }))}</text>\n`;
    let blocks = 0;
    const output = await tagged(english, [xml], { threads: 1, onProgress: () => blocks++ });
    expect(blocks).toBeGreaterThan(4);
    expect(withoutWords(output) === xml).toBe(true);
    expect((await taggedOnThreads(english, xml, { threads: 2 })) === output).toBe(true);
  });
});

test.each(["elements", "skipElements"])("%s on input that is not XML gets a notice", async (option) => {
  const notices = await noticesOf("Say <q>so</q>.", { [option]: ["q"] });
  expect(notices).toEqual([expect.stringContaining("no elements are chosen or skipped")]);
});
