/** Growing a corpus: finding the sentences of new text that are most worth a person's time. */

import { toCorpus } from "../corpus/builder.ts";
import { type Sentences, sentenceCount } from "../corpus/corpus.ts";
import { CONLLU_COLUMNS } from "../corpus/targets.ts";
import { UsageError } from "../errors.ts";
import { conlluLines } from "../formats/conllu.ts";
import { engineOf } from "../taggers/engine.ts";
import type { Tagger } from "../taggers/tagger.ts";
import { meanOf } from "./comparison.ts";
import { wordsBetween } from "./contexts.ts";

export interface ReviewedToken {
  text: string;
  tag: string;
  /** The model's probability for `tag`. */
  confidence: number;
  /** The likeliest other tag, or null if no other is possible. */
  alternative: string | null;
}

export interface ReviewedSentence {
  /** Its place in the input, from 1. */
  number: number;
  /** The mean of its tokens' confidence: the share of its tags that the model expects to be right. */
  confidence: number;
  tokens: ReviewedToken[];
}

/** Probabilities are found for about this many tokens at a time, as there is one for every label. */
const BATCH_TOKENS = 5000;

function reviewBatch(tagger: Tagger, sentences: Sentences): ReviewedToken[] {
  const tags = tagger.labels;
  const engine = engineOf(tagger);
  const { decoder } = engine;
  const batch = engine.prepare(sentences);
  const marginals = decoder.marginals?.(batch);
  if (!marginals) {
    throw new UsageError(
      `this ${tagger.kind} model gives no probabilities, so it cannot say what is doubtful; train a hybrid, crf or hmm`,
    );
  }
  const labels = batch.copyOf(decoder.decode(batch));
  return wordsBetween(sentences, 0, labels.length).map((text, token) => {
    const row = marginals.subarray(token * tags.length, (token + 1) * tags.length);
    const chosen = labels[token];
    let runnerUp = -1;
    for (let label = 0; label < row.length; label++) {
      if (label !== chosen && row[label] > (runnerUp < 0 ? 0 : row[runnerUp])) runnerUp = label;
    }
    return { text, tag: tags[chosen], confidence: row[chosen], alternative: tags[runnerUp] ?? null };
  });
}

/** Tags sentences of words, and gives them least certain first. A repeated sentence is given once. */
export function leastCertain(tagger: Tagger, sentences: readonly (readonly string[])[]): ReviewedSentence[] {
  const numbers = new Map<string, number>();
  for (const [index, words] of sentences.entries()) {
    const key = JSON.stringify(words);
    if (words.length > 0 && !numbers.has(key)) numbers.set(key, index + 1);
  }
  const distinct = [...numbers.values()];
  const text = toCorpus(distinct.map((number) => sentences[number - 1].map((word) => [word, null])));
  const starts = text.sentenceStarts;
  const reviewed: ReviewedSentence[] = [];
  for (let first = 0, end = 1; first < sentenceCount(text); first = end++) {
    while (end < sentenceCount(text) && starts[end] - starts[first] < BATCH_TOKENS) end++;
    const sentenceStarts = starts.slice(first, end + 1).map((start) => start - starts[first]);
    const batch = {
      types: text.types,
      tokens: text.tokens.subarray(starts[first], starts[end]),
      sentenceStarts,
    };
    const all = reviewBatch(tagger, batch);
    for (let index = 0; index < end - first; index++) {
      const tokens = all.slice(sentenceStarts[index], sentenceStarts[index + 1]);
      const confidence = meanOf(tokens, (token) => token.confidence);
      reviewed.push({ number: distinct[first + index], confidence, tokens });
    }
  }
  return reviewed.sort((first, second) => first.confidence - second.confidence);
}

/** A sentence as CoNLL-U, with the names of its columns and the index of the one to fill. */
export interface ReviewSource {
  lines: string[];
  names: readonly string[];
  target: number;
}

/** What an earlier review added, and this one replaces. */
const EARLIER_MARK = /(^|\|)CHECK=\d\.\d\d(\|Or=[^|]*)?$/;
const EARLIER_NOTE = /^# (confidence = \d\.\d{3}$|token \d+ = CHECK=)/;

const oneLine = (text: string): string => text.replace(/[\t\n\r]/g, " ");

/** A sentence that came with no more than its words, and perhaps their spacing. */
export function sourceOf(
  words: string[],
  id: number | string,
  target: number,
  gaps: string[] = [],
): ReviewSource {
  const rows = words.map((word, token) => ({ fields: [oneLine(word)], tag: undefined, gap: gaps[token] }));
  return { lines: conlluLines(rows, id), names: CONLLU_COLUMNS, target };
}

function writeSentence(
  { confidence, tokens }: ReviewedSentence,
  source: ReviewSource,
  threshold: number,
): string {
  const [id, misc] = ["ID", "MISC"].map((name) => source.names.indexOf(name));
  const notes = [`# confidence = ${confidence.toFixed(3)}`];
  let next = 0;
  const rows = source.lines
    .map((line) => {
      const cells = line.split("\t");
      if (line[0] === "#" && (id === 0 || cells.length === 1)) return line;
      if (/[-.]/.test(cells[id] ?? "")) return line;
      const token = tokens[next++];
      cells[source.target] = oneLine(token.tag);
      const alternative =
        token.alternative === null ? "" : `|Or=${oneLine(token.alternative).replaceAll("|", ";")}`;
      const marks =
        token.confidence < threshold ? [`CHECK=${token.confidence.toFixed(2)}${alternative}`] : [];
      if (misc < 0 || misc === source.target) notes.push(...marks.map((mark) => `# token ${next} = ${mark}`));
      else {
        const kept = cells[misc].replace(EARLIER_MARK, "");
        cells[misc] = [...(kept === "_" || kept === "" ? [] : [kept]), ...marks].join("|") || "_";
      }
      return cells.join("\t");
    })
    .filter((line) => !EARLIER_NOTE.test(line));
  rows.splice(rows.findIndex((line) => /^# ?sent_id/.test(line)) + 1, 0, ...notes);
  return `${rows.join("\n")}\n\n`;
}

/**
 * Sentences to correct, as CoNLL-U. A token less sure than `threshold` is marked in the last column, which
 * training ignores, so the corrected file needs no cleaning. `sources` has the input's sentences, in order.
 */
export function formatReview(
  sentences: readonly ReviewedSentence[],
  threshold = 0.9,
  sources?: readonly ReviewSource[],
): string {
  const bare = ({ tokens, number }: ReviewedSentence): ReviewSource =>
    sourceOf(
      tokens.map(({ text }) => text),
      number,
      CONLLU_COLUMNS.indexOf("UPOS"),
    );
  return sentences
    .map((sentence) => writeSentence(sentence, sources?.[sentence.number - 1] ?? bare(sentence), threshold))
    .join("");
}
