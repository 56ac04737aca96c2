import { parseCorpus, train } from "tagloom";
import { expect, test } from "vitest";
import { tagged } from "../../support/formats.ts";
import { PATTERNS, sentencesLike, treebankOf } from "../../support/made-up-treebank.ts";

const corpus = parseCorpus(treebankOf(sentencesLike(PATTERNS, 300)));
const tagger = await train(corpus, { tagger: "hmm", threads: 1 });
const tagXml = (xml, options) => tagged(tagger, [xml], { format: "xml", ...options });

test("a multiword token keeps a tag for each word when it is tagged again", async () => {
  const once = await tagXml("<p>Del gato</p>\n");
  expect(once).toContain('<w pos="T2+T2">Del</w>');
  expect(await tagXml(once.replace(/ pos="[^"]*"/g, ""))).toBe(once);
  expect(await tagXml(once)).toBe(once);
});

test.each(["T2+T0", "T0"])("the hint %s on a multiword token is kept", async (tag) => {
  const xml = `<p><w pos="${tag}">Del</w> <w pos="T0">gato</w></p>\n`;
  expect(await tagXml(xml, { hints: true })).toBe(xml);
});

test.each(['pos="T0"', 'lemma="whole"'])(
  "a lone %s on a multiword token moves no later hint",
  async (own) => {
    const treebank = parseCorpus(treebankOf(sentencesLike(PATTERNS, 300)), { column: "UPOS,LEMMA" });
    const annotator = await train(treebank, { tagger: "hmm", threads: 1 });
    const rest = '<w pos="T0" lemma="first">gato</w> <w pos="T1" lemma="second">gato</w>';
    const output = await tagged(annotator, [`<p><w ${own}>Del</w> ${rest}</p>\n`], { hints: true });
    expect(output).toContain(own);
    expect(output).toContain(rest);
  },
);
