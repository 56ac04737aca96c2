/**
 * `tagText` beside wink-nlp, from an empty process to a tag for every token of English prose that does not repeat.
 * Usage: npx tsx bench/raw-text.ts
 *
 * Each run is a fresh process, which times importing the tool, opening its model and tagging, but not reading the text.
 */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { loadLanguage, tokenize } from "tagloom";
import { corpusPath, markdownTable, median, runProgram, scratchFolder } from "./support/measure.ts";

const RUNS = Number(process.env.RUNS ?? 7);
const TOKEN_COUNTS = [1000, 100_000, 1_000_000];
const DOCUMENT_LENGTH = 5000;

/** Each defines `tag`, which gives the number of tokens that it tagged in a text. */
const TOOLS = [
  `const tagger = await (await import("tagloom")).load("en");
   const tag = (text) => tagger.tagText(text).reduce((count, tokens) => count + tokens.length, 0);`,
  `const { default: winkNLP } = await import("wink-nlp");
   const nlp = winkNLP((await import("wink-eng-lite-web-model")).default, ["sbd", "pos"]);
   const tag = (text) => nlp.readDoc(text).tokens().out(nlp.its.pos).length;`,
];

function milliseconds(tool: string, file: string): number {
  const script = `const documents = JSON.parse((await import("node:fs")).readFileSync(${JSON.stringify(file)}));
    const start = performance.now();
    ${tool}
    for (const text of documents) if (tag(text) === 0) throw new Error("nothing was tagged");
    console.log(performance.now() - start);`;
  return Number(runProgram(process.execPath, ["--input-type=module"], { input: script }).stdout);
}

const prose = gunzipSync(readFileSync(corpusPath("english-raw/prose.txt.gz"))).toString();
const english = await loadLanguage("en");

/** The first `count` tokens, in documents that end at a line's end. */
function firstDocuments(count: number): string[] {
  const documents: string[] = [];
  for (let start = 0, left = count; left > 0; ) {
    const text = prose.slice(start, prose.indexOf("\n", start + DOCUMENT_LENGTH) + 1);
    const tokens = tokenize(text, english).flat();
    documents.push(text.slice(0, tokens[left]?.start));
    left -= tokens.length;
    start += text.length;
  }
  return documents;
}

const file = join(scratchFolder(), "documents.json");
const rows = TOKEN_COUNTS.map((count) => {
  writeFileSync(file, JSON.stringify(firstDocuments(count)));
  const turns = Array.from({ length: RUNS }, () => TOOLS.map((tool) => milliseconds(tool, file)));
  const [ours, theirs] = TOOLS.map((_, tool) => median(turns.map((turn) => turn[tool])));
  const cells = [ours, theirs].map((time) => `${time.toFixed(0)} ms`);
  return [count.toLocaleString("en"), ...cells, `${(theirs / ours).toFixed(2)}x`];
});
console.log(markdownTable(["Tokens", "tagloom", "wink-nlp", "Ratio"], rows));
