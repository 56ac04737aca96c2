/**
 * The papers' experiments, beside their published figures.
 * Usage: npx tsx bench/papers.ts [khasi] [kokborok] [hindi] [gujarati] [comparison] [growing]
 */
import { type Corpus, compare, confusionChanges, evaluate, leastCertain, statistics, train } from "tagloom";
import { readCorpus } from "tagloom/node";
import { Random } from "../src/random.ts";
import { CURVES, HINDI_TAGS, KOKBOROK } from "./papers-figures.ts";
import { corpusPath, readSentences, type TaggedSentence, wordsOf } from "./support/corpora.ts";
import { runParts } from "./support/measure.ts";
import { type Cell, fillPlace, percent } from "./support/tables.ts";

function read(...path: string[]): Promise<Corpus> {
  return readCorpus(corpusPath(...path));
}

function headings(sources: string[], names: string[]): string[] {
  return sources.flatMap((source) => names.map((name) => `${source}: ${name}`));
}

async function khasi(): Promise<void> {
  const families = ["baseline", "ngram", "hmm", "hybrid"];
  const presets = families.map((family) => `${family}:khasi`);
  const gujarati = await read("gujarati");
  const runs = [
    await compare(gujarati, { taggers: presets }),
    await compare(gujarati, { taggers: families }),
    await compare(await read("khasi", "sample.txt"), { taggers: presets }),
  ];
  const lastPairs = runs.map(({ pairs }) => pairs[pairs.length - 1]);
  fillPlace(
    "khasi-accuracy",
    ["Tagger", "Paper", "Gujarati, `:khasi` presets", "Gujarati, defaults", "Khasi sample, `:khasi` presets"],
    [
      ...["84.05", "87.58", "93.39", "95.29"].map((published, index) => [
        `\`${families[index]}\``,
        published,
        ...runs.map(
          ({ results }) => `${percent(results[index].accuracy)} ± ${percent(results[index].deviation)}`,
        ),
      ]),
      ["Gain of `hybrid` over `hmm`", "1.90", ...lastPairs.map(({ gain }) => percent(gain))],
      ["p-value of the gain", "", ...lastPairs.map(({ pValue }) => String(pValue))],
    ],
  );
  const [, , hmm, hybrid] = runs[0].results.map(({ evaluation }) => evaluation);
  const changes = confusionChanges(hmm, hybrid);
  const published: [string, string, string, string][] = [
    ["N_NNP", "N_NN", "12.7", "88.9"],
    ["V_VM", "N_NN", "5.3", "1.7"],
    ["N_NN", "V_VM", "4.9", "0.6"],
    ["N_NN", "N_NNP", "3.7", "15.7"],
    ["JJ", "N_NN", "3.3", "21.8"],
    ["N_NN", "JJ", "1.6", "37.0"],
  ];
  fillPlace(
    "khasi-confusions",
    [
      "Gold",
      "Predicted",
      ...["% of HMM errors", "% removed by hybrid"].flatMap((name) => [
        `Paper: ${name}`,
        `Gujarati: ${name}`,
      ]),
    ],
    published.map(([gold, predicted, share, reduction]) => {
      const change = changes.find((each) => each.gold === gold && each.predicted === predicted);
      const ourShare = (change?.before ?? 0) / (hmm.tokens - hmm.correct);
      return [gold, predicted, share, percent(ourShare, 1), reduction, percent(change?.reduction, 1)];
    }),
  );
  const { tokens, tags, frequencyOfFrequencies, withoutPunctuation, zipf } = statistics(gujarati);
  const products = new Map(zipf.map(({ rank, frequency }) => [rank, rank * frequency]));
  fillPlace(
    "khasi-corpus",
    ["Measure", "Paper", "Gujarati"],
    [
      ["Tokens", 94_651, tokens],
      ["Tags", 33, tags],
      [
        "% of types seen once",
        "47.7",
        percent(frequencyOfFrequencies[0].types / withoutPunctuation.types, 1),
      ],
      ...[
        [1, 7212],
        [10, 11_020],
        [100, 10_800],
        [1000, 7000],
      ].map(([rank, product]) => [`Rank × frequency at rank ${rank}`, product, products.get(rank)]),
    ],
  );
}

async function kokborok(): Promise<void> {
  const taggers = KOKBOROK.map(([tagger]) => tagger);
  const run = async (language: string, sizes: number[]) =>
    compare(await read(language, "train.tsv"), { taggers, sizes, test: await read(language, "test.tsv") });
  const bengali = await run("bengali", [10_000, 20_000, 40_000]);
  const telugu = await run("telugu", []);
  fillPlace(
    "kokborok",
    [
      "Tagger",
      ...headings(["Paper", "Bengali"], ["10K", "20K", "40K"]),
      "Bengali: all 57K",
      "Telugu: all 8K",
    ],
    KOKBOROK.map(([tagger, ...published], index) => [
      `\`${tagger}\``,
      ...published,
      ...bengali.results[index].curve.map(({ accuracy }) => percent(accuracy)),
      percent(telugu.results[index].accuracy),
    ]),
  );
}

async function hindi(): Promise<void> {
  const tagger = await train((await readSentences("hindi", "train.tsv")).slice(0, 1000), {
    tagger: "crf:hindi",
  });
  const { tags, macro, accuracy } = evaluate(tagger, await read("hindi", "test.tsv"));
  fillPlace(
    "hindi",
    ["Tag", ...headings(["Paper", "Ours"], ["precision", "recall", "F1", "TP/(TP+FP+FN)"])],
    [
      ...HINDI_TAGS.map(([name, ourName, ...published]) => {
        const rates = ourName ? tags.find(({ tag }) => tag === ourName) : macro;
        const ours = [rates?.precision, rates?.recall, rates?.f1, rates?.jaccard].map((rate) =>
          percent(rate),
        );
        return [ourName && ourName !== name ? `${name} (${ourName})` : name, ...published, ...ours];
      }),
      ["Overall accuracy", "", "", "", "54.16", "", "", "", percent(accuracy)],
    ],
  );
}

async function gujarati(): Promise<void> {
  const test = await read("gujarati", "test.tsv");
  const { results } = await compare(await read("gujarati", "train.tsv"), {
    taggers: ["hmm:gujarati", "hmm"],
    test,
  });
  fillPlace(
    "gujarati",
    ["Tagger", "Test tokens", "Errors", "Accuracy", "Within the main category"],
    [
      ["Paper", 351, 25, "92.87", "97.4"],
      ...results.map(({ tagger, evaluation: { tokens, correct, accuracy, coarseAccuracy } }) => [
        `\`${tagger}\``,
        tokens,
        tokens - correct,
        percent(accuracy),
        percent(coarseAccuracy),
      ]),
    ],
  );
}

const CURVE_TAGGERS = ["ngram:unigram", "ngram:bigram", "hmm", "brill"];
const CURVE_COLUMNS = headings(["Paper", "Ours"], ["unigram", "bigram", "HMM", "Brill"]);

/** The main category of a Bengali tag is its first letter, but postpositions and punctuation are not pronouns. */
function coarsen(sentences: TaggedSentence[]): TaggedSentence[] {
  return sentences.map((rows) =>
    rows.map(([word, tag]) => [word, ["PP", "PU"].includes(tag) ? tag : tag[0]]),
  );
}

async function comparison(): Promise<void> {
  for (const { name, corpus, coarse, points } of CURVES) {
    const parts = [await readSentences(corpus, "train.tsv"), await readSentences(corpus, "test.tsv")];
    const [training, test] = coarse ? parts.map(coarsen) : parts;
    const sizes = points.map(([size]) => size);
    const { results } = await compare(training, { taggers: CURVE_TAGGERS, test, sizes, maxErrors: 0 });
    const ours = (size: number | null): string[] =>
      results.map(({ curve }) => percent(curve.find((point) => point.size === size)?.accuracy, 1));
    fillPlace(
      name,
      ["Training tokens", ...CURVE_COLUMNS],
      [
        ...points.map(([size, ...published]) => [
          size,
          ...published.map((figure) => figure?.toFixed(1)),
          ...ours(size),
        ]),
        [`all ${training.flat().length.toLocaleString("en")}`, "", "", "", "", ...ours(null)],
      ],
    );
  }
  const [training, test] = [
    await readSentences("bengali", "train.tsv"),
    await readSentences("bengali", "test.tsv"),
  ];
  const rows: Cell[][] = [];
  for (const [name, data, ...published] of [
    ["The training file", training, "56.9", "55.5", "63.6", "69.6"],
    ["With the test file", [...training, ...test], "74.4", "73.2", "92.9", "83.0"],
  ] as const) {
    const { results, overlap } = await compare(data, { taggers: CURVE_TAGGERS, test });
    rows.push([
      name,
      ...published,
      ...results.map(({ accuracy }) => percent(accuracy, 1)),
      overlap.sentences,
    ]);
  }
  fillPlace("overlap", ["Training data", ...CURVE_COLUMNS, "Test sentences in training"], rows);
}

/** Grows a corpus in rounds, with the gold tags standing in for a person's corrections. */
async function growing(): Promise<void> {
  const [ROUND_TOKENS, ROUNDS] = [2000, 5];
  const columns = ["Tokens corrected"];
  const rows: Cell[][] = Array.from({ length: ROUNDS }, (_, round) => [ROUND_TOKENS * (round + 1)]);
  for (const language of ["bengali", "gujarati"]) {
    const test = await read(language, "test.tsv");
    for (const isGuided of [false, true]) {
      columns.push(`${language}: ${isGuided ? "least certain first" : "at random"}`);
      const all = await readSentences(language, "train.tsv");
      let pool = Array.from(new Random(1).permutation(all.length), (sentence) => all[sentence]);
      const corrected: TaggedSentence[] = [];
      for (const [round, row] of rows.entries()) {
        while (corrected.flat().length < ROUND_TOKENS * (round + 1)) corrected.push(...pool.splice(0, 1));
        const tagger = await train(corrected, { tagger: "crf" });
        row.push(percent(evaluate(tagger, test).accuracy));
        if (!isGuided) continue;
        const words = wordsOf(pool);
        pool = leastCertain(tagger, words).map(({ number }) => pool[number - 1]);
      }
    }
  }
  fillPlace("growing", columns, rows);
}

await runParts({ khasi, kokborok, hindi, gujarati, comparison, growing });
