/**
 * Records a small model of each family, with its answers, in test/fixtures/models/VERSION. Run it when the
 * stored forms change. Never change a released version's folder: later releases must open it whole.
 */
import { mkdirSync, writeFileSync } from "node:fs";
import { type CorpusInput, parseCorpus, type Token, type TrainOptions, train } from "tagloom";

const rows = (text: string): string[][][] =>
  text.split("; ").map((sentence) => sentence.split(" ").map((token) => token.split("/")));

const WORDS = rows(
  "the/D dog/N barks/V ./P; a/D dog/N walks/V ./P; the/D walks/N end/V ./P; Dogs/N bark/V ./P; the/D bark/N peeled/V ./P; " +
    "2/M dogs/N walked/V ./P; the/D end/N ./P; a/D walk/N ends/V ./P; लड़का/N walks/V ./P; the/D barks/N ended/V ./P",
);
const PROBES = ["the walks end .", "Cats barked .", "a bark walks", "7 लड़के bark .", "२ dogs bark ।"].map(
  (text) => text.split(" "),
);
const TEXT = "the cats walks! a dog barks!";
const CHUNKS = WORDS.map((sentence) =>
  sentence.map(([word, tag], at) => [
    word,
    tag,
    tag === "N" && at > 0 ? "I-NP" : "DMN".includes(tag) ? "B-NP" : "O",
  ]),
);
const CHUNK_TEMPLATES =
  "U0:%x[0,0]\nU1:%x[-1,1]/%x[0,1]/%x[1,1]\nU2:%x[-1,1]/%x[0,1]\nU3:%x[0,1]/%x[1,1]\nB\nB1:%x[0,1]";
/** The same words as a treebank, in which the last word and its full stop are one multiword token. */
const TREEBANK = WORDS.map((sentence) => {
  const lines = sentence.map(([word, tag], at) => {
    const [lemma, number] = word.endsWith("s") ? [word.slice(0, -1), "Plur"] : [word, "Sing"];
    return `${at + 1}\t${word}\t${lemma}\t${tag}\t${tag}${number[0]}\tNumber=${number}\t_\t_\t_\t_\n`;
  });
  const range = `${sentence.length - 1}-${sentence.length}\t${sentence.at(-2)?.[0]}!${"\t_".repeat(8)}\n`;
  return `${lines.toSpliced(-2, 0, range).join("")}\n`;
}).join("");
const VECTORS = [...new Set(WORDS.flat().map(([word]) => word)), "cats"]
  .map((word) => `${word} ${word.length} ${word.charCodeAt(0) % 7} ${Number(word.endsWith("s"))}\n`)
  .join("");
const attributesOf = (word: string): Token => ({ word, length: word.length });

const CASES: Record<string, [corpus: CorpusInput, options: TrainOptions, probes?: Token[][]]> = {
  ...Object.fromEntries(
    [
      "baseline",
      "ngram",
      "hmm",
      "hmm:khasi",
      "crf",
      "crf:kokborok",
      "hybrid",
      "svm:kokborok",
      "maxent",
      "memory",
      "tree",
      "lstm",
      "brill",
      "rules",
      "vote",
    ].map((tagger) => [tagger.replace(":", "-"), [WORDS, { tagger }]]),
  ),
  svm: [WORDS, { tagger: "svm", kernel: "polynomial" }],
  "svm-pruned": [WORDS, { tagger: "svm" }],
  "rules-pack": [[], { tagger: "rules", lang: "trp" }, [["Ang", "chakha", "."]]],
  "hmm-lexicon": [WORDS, { tagger: "hmm", lang: "en", lexicon: { walks: ["N"] } }],
  "hmm-raw": [WORDS, { tagger: "hmm", raw: PROBES, allPasses: true, maxPasses: 2 }],
  "hybrid-parts": [
    WORDS.map((sentence) => sentence.map(([word, tag]) => [word, `${tag}_${word.length % 2}`])),
    { tagParts: "on" },
  ],
  "hybrid-resources": [
    WORDS,
    { vectors: Buffer.from(VECTORS), dictionary: Buffer.from("cats\tnoun\ndogs\tnoun\nbark\tverb\n") },
  ],
  "hybrid-treebank": [parseCorpus(TREEBANK, { column: "all" }), { tokenizer: "learned" }],
  "crf-columns": [
    Array(20).fill(CHUNKS).flat(),
    { template: CHUNK_TEMPLATES },
    [
      [
        ["a", "D"],
        ["cat", "N"],
        ["ran", "V"],
      ],
    ],
  ],
  "crf-attributes": [
    WORDS.map((sentence) => sentence.map(([word, tag]) => [attributesOf(word), tag])) as CorpusInput,
    {},
    PROBES.map((words) => words.map(attributesOf)),
  ],
};

/** Where a model file has its format's version. */
const VERSION_AT = 8;
const anyModel = Buffer.from((await train(WORDS, { tagger: "baseline" })).save());
const folder = `test/fixtures/models/${anyModel.readUInt32LE(VERSION_AT)}`;
mkdirSync(folder, { recursive: true });
const answers: string[] = [];
for (const [name, [corpus, options, probes = PROBES]] of Object.entries(CASES)) {
  const trained = await train(corpus, options);
  const tagger = name === "crf-columns" ? trained.withLegalTransitions() : trained;
  const tags = tagger.tagAll(probes);
  const hasProbabilities = ["crf", "hybrid", "hmm", "maxent", "tree", "lstm"].includes(tagger.kind);
  const logProbabilities = hasProbabilities
    ? probes.map((tokens, at) => tagger.logProbability(tokens, tags[at]))
    : [];
  writeFileSync(`${folder}/${name}.tagloom`, tagger.save());
  const text = tagger.targets.length > 1 ? tagger.tagText(TEXT, { columns: "all" }) : undefined;
  answers.push(JSON.stringify({ name, probes, tags, logProbabilities, text: text && [TEXT, text] }));
}
writeFileSync(`${folder}/answers.jsonl`, `${answers.join("\n")}\n`);
