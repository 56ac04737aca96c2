import { sumOf, type TagCount } from "../evaluation/counting.ts";
import type { CorpusStatistics } from "../evaluation/statistics.ts";
import { type Chart, countBars } from "./charts.ts";
import { contextsOf } from "./contexts.ts";
import { counted, percent, type Report, type Section, shareOf } from "./report.ts";

/** Where each row of the frequency of frequencies starts, as in the Khasi paper. */
const FREQUENCY_BANDS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 11, 31, 101];

function listTags(tags: TagCount[]): string {
  return tags.map(({ tag, count }) => `${tag} ${count}`).join(", ");
}

function frequencySection({ frequencyOfFrequencies, withoutPunctuation }: CorpusStatistics): Section {
  const rows = FREQUENCY_BANDS.map((least, band) => {
    const most = (FREQUENCY_BANDS[band + 1] ?? Number.POSITIVE_INFINITY) - 1;
    const count = sumOf(frequencyOfFrequencies, ({ frequency, types }) =>
      frequency >= least && frequency <= most ? types : 0,
    );
    const name =
      least === most ? `${least}` : Number.isFinite(most) ? `${least} to ${most}` : `over ${least - 1}`;
    return [name, count, shareOf(count / withoutPunctuation.types)];
  });
  return {
    id: "frequencies",
    title: "Frequency of frequencies",
    columns: ["Occurrences", "Types", "Of types %"],
    rows: rows.filter(([, count]) => count !== 0),
  };
}

function zipfChart({ frequencyOfFrequencies, zipf }: CorpusStatistics): Chart {
  let rank = 0;
  // Words of one frequency make a level run, so its two ends draw it.
  const points = frequencyOfFrequencies.toReversed().flatMap(({ frequency, types }) => {
    rank += types;
    return [rank - types + 1, rank].map((x) => ({ x, y: frequency }));
  });
  const products = zipf.map((row) => row.rank * row.frequency).sort((first, second) => first - second);
  const median = products[products.length >> 1];
  const law = [1, rank].map((x) => ({ x, y: median / x }));
  return {
    kind: "lines",
    x: { title: "Rank", logarithmic: true },
    y: { title: "Frequency", logarithmic: true },
    series: [
      { name: "This corpus", colour: 0, points },
      { name: `Rank × frequency = ${median}`, colour: 1, points: law },
    ],
  };
}

export function statisticsReport(stats: CorpusStatistics, title: string): Report {
  const { ambiguous, inconsistencies } = stats;
  const tagged = stats.tokens - stats.unlabelled;
  const tagRows = stats.tagFrequencies.map(({ tag, count }) => [tag, count, shareOf(count / tagged)]);
  const { types } = stats.withoutPunctuation;
  const partOfWords = ({ length }: unknown[]): string | undefined =>
    length < types ? `${length} of ${counted(types, "type")}` : undefined;
  const suspectContexts = contextsOf(stats.suspectTags.map(({ first }) => first));
  const oddContexts = contextsOf(inconsistencies.map(({ odd }) => odd));
  const lines = [
    `Words with more than one tag are ${percent(ambiguous.typeShare)}% of types and ${percent(ambiguous.tokenShare)}% of tokens.`,
  ];
  const merged = stats.types - stats.normalizedTypes;
  if (merged > 0)
    lines.push(`Taggers see ${counted(merged, "type")} fewer, as they merge spellings that look the same.`);
  const sections: Section[] = [
    {
      id: "counts",
      title: "Counts",
      columns: ["Of", "Count"],
      rows: [
        ["Sentences", stats.sentences],
        ["Tokens", stats.tokens],
        ["Tokens without punctuation", stats.withoutPunctuation.tokens],
        ["Unlabelled tokens", stats.unlabelled],
        ["Types", stats.types],
        ["Types without punctuation", stats.withoutPunctuation.types],
        ["Ambiguous types", ambiguous.types],
        ["Tags", stats.tags],
      ],
    },
    {
      id: "tag-frequencies",
      title: "Tag frequencies",
      columns: ["Tag", "Tokens", "Of tagged tokens %"],
      rows: tagRows,
      ranked: true,
      chart: countBars("Tokens", tagRows),
    },
    {
      id: "words",
      title: "Commonest words",
      part: partOfWords(stats.commonestWords),
      columns: ["Word", "Count", "Tags"],
      rows: stats.commonestWords.map(({ word, count, tags }) => [word, count, listTags(tags)]),
      ranked: true,
    },
    frequencySection(stats),
    {
      id: "zipf",
      title: "Zipf's law",
      part: partOfWords(stats.zipf),
      names: [1],
      columns: ["Rank", "Word", "Frequency", "Rank × frequency"],
      rows: stats.zipf.map(({ rank, word, frequency }) => [rank, word, frequency, rank * frequency]),
      chart: zipfChart(stats),
    },
    {
      id: "suspect-tags",
      title: "Suspect tags: rare tags that resemble common ones",
      columns: ["Tag", "Count", "Resembles", "Its count", "First in sentence", "Context"],
      rows: stats.suspectTags.map(({ tag, count, resembles, first }, index) => [
        tag,
        count,
        resembles.tag,
        resembles.count,
        first.sentence,
        suspectContexts[index],
      ]),
      ranked: true,
    },
    {
      id: "inconsistencies",
      title: "Suspect tags: the same three words with different tags on the middle one",
      columns: ["Tags", "Rarest in sentence", "Token", "Context"],
      rows: inconsistencies.map(({ tags, odd }, index) => [
        listTags(tags),
        odd.sentence,
        odd.token,
        oddContexts[index],
      ]),
      ranked: true,
    },
  ];
  return { title, lines, sections };
}
