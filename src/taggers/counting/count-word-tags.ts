import { type Corpus, UNLABELLED } from "../../corpus/corpus.ts";
import { StringInterner } from "../../corpus/interner.ts";
import { PairTable } from "../../corpus/pair-table.ts";
import { type PseudoWords, pseudoWordOf, type WordTags } from "../../words/word-tags.ts";

export interface WordMapping {
  rareCount: number;
  pseudoWords: PseudoWords;
}

type RankedLabels = Pick<WordTags, "starts" | "labels" | "counts">;

function countPairs(
  groups: Int32Array,
  labels: Int32Array,
  groupCount: number,
  pairs: PairTable,
): Int32Array {
  const counts = new Int32Array(groups.length);
  // A group mostly repeats its last label, which spares the look-up.
  const lastPairs = new Int32Array(groupCount).fill(-1);
  for (let token = 0; token < groups.length; token++) {
    const group = groups[token];
    if (group < 0 || labels[token] === UNLABELLED) continue;
    if (lastPairs[group] < 0 || pairs.seconds[lastPairs[group]] !== labels[token])
      lastPairs[group] = pairs.add(group, labels[token]);
    counts[lastPairs[group]]++;
  }
  return counts;
}

/** For each group, its labels and their counts: commonest first, with ties in order of appearance. */
export function rankLabels(groups: Int32Array, tokenLabels: Int32Array, groupCount: number): RankedLabels {
  const pairs = new PairTable(1.5 * groupCount);
  const pairCounts = countPairs(groups, tokenLabels, groupCount, pairs);
  const starts = new Int32Array(groupCount + 1);
  for (let pair = 0; pair < pairs.size; pair++) starts[pairs.firsts[pair] + 1]++;
  for (let group = 0; group < groupCount; group++) starts[group + 1] += starts[group];
  const ends = starts.slice();
  const labels = new Uint16Array(pairs.size);
  const counts = new Float32Array(pairs.size);
  for (let pair = 0; pair < pairs.size; pair++) {
    const group = pairs.firsts[pair];
    let entry = ends[group]++;
    for (; entry > starts[group] && counts[entry - 1] < pairCounts[pair]; entry--) {
      labels[entry] = labels[entry - 1];
      counts[entry] = counts[entry - 1];
    }
    labels[entry] = pairs.seconds[pair];
    counts[entry] = pairCounts[pair];
  }
  return { starts, labels, counts };
}

/** The distinct words, and [token] → word. */
function spellingsOf({ types: { columns }, tokens }: Corpus): {
  spellings: string[];
  ids: Int32Array;
} {
  if (columns.length === 1) return { spellings: columns[0], ids: tokens };
  const interner = new StringInterner();
  return {
    ids: lookUp(
      columns[0].map((word) => interner.add(word)),
      tokens,
    ),
    spellings: interner.strings,
  };
}

/** [token] → table[ids[token]]. */
export function lookUp(table: ArrayLike<number>, ids: Int32Array): Int32Array {
  const found = new Int32Array(ids.length);
  for (let token = 0; token < ids.length; token++) found[token] = table[ids[token]];
  return found;
}

/** How often each id below `count` occurs with a label. */
export function countLabelled(ids: Int32Array, labels: Int32Array, count: number): Int32Array {
  const frequencies = new Int32Array(count);
  for (let token = 0; token < ids.length; token++)
    if (labels[token] !== UNLABELLED) frequencies[ids[token]]++;
  return frequencies;
}

/** Fills the last row, which is empty, with the totals of the others. */
function withOverallRow({ starts, labels, counts }: RankedLabels): RankedLabels {
  const totals: number[] = [];
  for (let entry = 0; entry < labels.length; entry++)
    totals[labels[entry]] = (totals[labels[entry]] ?? 0) + counts[entry];
  const ranked = [...totals.keys()]
    .filter((label) => totals[label])
    .sort((first, second) => totals[second] - totals[first]);
  const size = labels.length + ranked.length;
  const whole = {
    starts: starts.with(-1, size),
    labels: new Uint16Array(size),
    counts: new Float32Array(size),
  };
  whole.labels.set(labels);
  whole.labels.set(ranked, labels.length);
  whole.counts.set(counts);
  whole.counts.set(
    ranked.map((label) => totals[label]),
    labels.length,
  );
  return whole;
}

/** Counts a corpus's tags by word. `rows` is [token] → row. */
export function countWordTags(
  corpus: Corpus,
  { rareCount, pseudoWords: classes }: WordMapping = { rareCount: 0, pseudoWords: [] },
): { wordTags: WordTags; rows: Int32Array } {
  const { spellings, ids } = spellingsOf(corpus);
  const frequencies = countLabelled(ids, corpus.labels, spellings.length);
  const classOf = spellings.map((word, id) => (frequencies[id] > 0 ? pseudoWordOf(word, classes) : -1));
  const pseudoWords = classes.filter((_, index) => classOf.includes(index));
  const isKept = (id: number): boolean => classOf[id] < 0 && frequencies[id] > rareCount;
  const words = spellings.filter((_, id) => isKept(id));
  const unknownRow = words.length + pseudoWords.length;
  let nextRow = 0;
  const rowOfSpelling = classOf.map((found, id) => {
    if (isKept(id)) return nextRow++;
    return found < 0 ? unknownRow : words.length + pseudoWords.indexOf(classes[found]);
  });
  const rows = lookUp(rowOfSpelling, ids);
  const ranked = rankLabels(rows, corpus.labels, unknownRow + 1);
  // If no word was rare enough to stand for unknown ones, all of them do.
  const hasRareWords = ranked.starts[unknownRow] < ranked.labels.length;
  return { wordTags: { words, pseudoWords, ...(hasRareWords ? ranked : withOverallRow(ranked)) }, rows };
}
