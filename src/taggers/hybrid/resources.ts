/** What raw text, vectors and a word list say of words, as the columns of one table. */
import * as v from "valibot";
import type { Corpus } from "../../corpus/corpus.ts";
import { StringInterner } from "../../corpus/interner.ts";
import { listedTags } from "../../corpus/word-list.ts";
import { type Anchors, visitPredictions } from "../../words/embedding/classifier.ts";
import type { Embedding } from "../../words/embedding/embedding.ts";
import { visitNeighbours } from "../../words/embedding/neighbours.ts";
import { type Described, type Tabulated, tabulate } from "../../words/embedding/tabulate.ts";
import { lookUp, rankLabels } from "../counting/count-word-tags.ts";
import { corpus as corpusOption, file } from "../options/schema.ts";

/** An HMM takes raw text as its sentences, and this family as the embedding that was learned from them. */
type RawText = Corpus & { embedding?: Embedding };

export const RESOURCE_OPTIONS = {
  raw: v.optional(
    corpusOption(
      "untagged text, in a file or folder, to learn word classes from",
    ) as v.GenericSchema<RawText>,
  ),
  vectors: v.optional(
    file<Embedding>("word vectors as text, from GloVe, word2vec or fastText, commonest first"),
  ),
  dictionary: v.optional(corpusOption("a word list: on each line a word and its categories, in any scheme")),
};

interface Resources {
  raw?: RawText;
  vectors?: Embedding;
  dictionary?: Corpus;
}

/** The model that the table is for: its corpus, how it spells words, and whether it has the `fast` features. */
interface Purpose {
  corpus: Corpus;
  spell(text: string): string;
  isFast: boolean;
}

/** Of a word's nearest training words, the one of rank r, from 0, has the weight 1 / (RANK_OFFSET + r). */
const NEIGHBOURS = 20;
const RANK_OFFSET = 5;
/** A tag's share of the votes is graded by how many of these it is above. */
const SHARE_STEPS = [0.1, 0.2, 0.35, 0.5, 0.7, 0.9];
/** A word that has one tag this often in the corpus is likely to have it again. A rarer one would give away its own. */
const LIKELY_COUNT = 5;

function anchorsOf(words: readonly string[], corpus: Corpus): Anchors {
  const rowOfWord = new Map(words.map((word, row) => [word, row]));
  const rowOfType = corpus.types.columns[0].map((word) => rowOfWord.get(word.toLowerCase()) ?? -1);
  const { starts, labels, counts } = rankLabels(
    lookUp(rowOfType, corpus.tokens),
    corpus.labels,
    words.length,
  );
  const rows = [...words.keys()].filter((row) => starts[row] < starts[row + 1]);
  for (const row of rows) {
    const own = counts.subarray(starts[row], starts[row + 1]);
    const total = own.reduce((sum, count) => sum + count);
    own.set(own.map((count) => count / total));
  }
  return { rows, labelCount: corpus.labelNames.length, starts, labels, counts };
}

/** Takes the greatest of the labels' votes out, and gives its tag with a grade; or nothing if its share is small. */
function takeBest(votes: Float32Array | Float64Array, total: number, labelNames: readonly string[]): string {
  let best = 0;
  for (let label = 1; label < votes.length; label++) if (votes[label] > votes[best]) best = label;
  const grade = 1 + SHARE_STEPS.findLastIndex((step) => votes[best] > step * total);
  votes[best] = 0;
  return grade > 0 ? `${labelNames[best]} ${grade}` : "";
}

/** The commonest tag of each word's nearest training words. */
function neighbourTags(embedding: Embedding, anchors: Anchors, labelNames: readonly string[]): string[] {
  const { starts, labels, counts } = anchors;
  const tags = embedding.words.map(() => "");
  const votes = new Float64Array(labelNames.length);
  visitNeighbours(embedding, anchors.rows, NEIGHBOURS, (word, neighbours) => {
    let total = 0;
    votes.fill(0);
    for (let rank = 0; rank < neighbours.length; rank++) {
      const weight = 1 / (RANK_OFFSET + rank);
      for (let entry = starts[neighbours[rank]]; entry < starts[neighbours[rank] + 1]; entry++)
        votes[labels[entry]] += weight * counts[entry];
      total += weight;
    }
    tags[word] = takeBest(votes, total, labelNames);
  });
  return tags;
}

/** The two likeliest tags of each word, by a classifier of its vector. */
function predictedTags(embedding: Embedding, anchors: Anchors, labelNames: readonly string[]): string[][] {
  const columns = [embedding.words.map(() => ""), embedding.words.map(() => "")];
  visitPredictions(embedding, anchors, (word, probabilities) => {
    for (const column of columns) column[word] = takeBest(probabilities, 1, labelNames);
  });
  return columns;
}

/** No column tells a word's own tags in the corpus, so none needs a jackknife. */
function describeEmbedded(name: string, embedding: Embedding, { corpus, spell, isFast }: Purpose): Described {
  const words = embedding.words.map((word) => spell(word).toLowerCase());
  const anchors = anchorsOf(words, corpus);
  // A class's name opens with two digits for its broad class.
  const classNames = Array.from(embedding.broadClasses, (broad, own) => `${10 + broad}.${own}`);
  const columns = {
    [`${name}Tag`]: neighbourTags(embedding, anchors, corpus.labelNames),
    [`${name}Class`]: Array.from(embedding.classes, (own) => classNames[own]),
  };
  if (!isFast)
    [columns[`${name}First`], columns[`${name}Second`]] = predictedTags(
      embedding,
      anchors,
      corpus.labelNames,
    );
  return { words, columns };
}

/** A word's set of categories, and the first three of them one by one, which tells something even of a rare set. */
function describeListed(dictionary: Corpus, corpus: Corpus): Described {
  const listed = new Map<string, Set<string>>();
  for (const [word, tags] of listedTags(dictionary, corpus.labelNames)) {
    const lower = word.toLowerCase();
    listed.set(lower, new Set([...(listed.get(lower) ?? []), ...tags]));
  }
  const sets = [...listed.values()].map((tags) => [...tags].sort());
  const one = (at: number): string[] => sets.map((tags) => tags[at] ?? "");
  return {
    words: [...listed.keys()],
    columns: {
      listed: sets.map((tags) => tags.join("|")),
      listed1: one(0),
      listed2: one(1),
      listed3: one(2),
    },
  };
}

/** A stand-in for a base tagger that costs nothing: a common word's commonest tag, and otherwise its neighbours'. */
function describeLikely({ types, tokens, labels, labelNames }: Corpus, embedded?: Described): Described {
  const words = new StringInterner();
  const ids = types.columns[0].map((word) => words.add(word.toLowerCase()));
  const ranked = rankLabels(lookUp(ids, tokens), labels, words.strings.length);
  const { starts } = ranked;
  const common = [...words.strings.keys()].filter(
    (id) => starts[id] < starts[id + 1] && ranked.counts[starts[id]] >= LIKELY_COUNT,
  );
  const graded = embedded?.columns.rawTag ?? embedded?.columns.vectorTag ?? [];
  const own = common.map((id) => labelNames[ranked.labels[starts[id]]]);
  return {
    words: common.map((id) => words.strings[id]).concat(embedded?.words ?? []),
    columns: { likely: own.concat(graded.map((tag) => tag.replace(/ \d$/, ""))) },
  };
}

export function tabulateResources(
  { raw, vectors, dictionary }: Resources,
  purpose: Purpose,
): Tabulated | undefined {
  const embedded = [
    ...(raw ? [describeEmbedded("raw", raw.embedding as Embedding, purpose)] : []),
    ...(vectors ? [describeEmbedded("vector", vectors, purpose)] : []),
  ];
  const sources = [
    ...(purpose.isFast ? [describeLikely(purpose.corpus, embedded[0])] : []),
    ...(dictionary ? [describeListed(dictionary, purpose.corpus)] : []),
    ...embedded,
  ];
  return sources.length > 0 ? tabulate(sources) : undefined;
}
