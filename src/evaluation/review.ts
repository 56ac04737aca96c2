/** Growing a corpus: finding the sentences of new text that are most worth a person's time. */

import { toCorpus } from "../corpus/builder.ts";
import { type Sentences, sentenceCount } from "../corpus/corpus.ts";
import { UsageError } from "../errors.ts";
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

/**
 * Sentences to correct, as CoNLL-U with the tags in the fourth column. A token less sure than `threshold` is
 * marked in the last column, which training ignores, so the corrected file needs no cleaning.
 */
export function formatReview(sentences: readonly ReviewedSentence[], threshold = 0.9): string {
  const oneLine = (text: string): string => text.replace(/[\t\n\r]/g, " ");
  const blocks = sentences.map(({ number, confidence, tokens }) => {
    const rows = tokens.map((token, index) => {
      const alternative = token.alternative === null ? "" : `|Or=${token.alternative.replaceAll("|", ";")}`;
      const mark = token.confidence < threshold ? `CHECK=${token.confidence.toFixed(2)}${alternative}` : "_";
      return [`${index + 1}`, token.text, "_", token.tag, "_", "_", "_", "_", "_", mark]
        .map(oneLine)
        .join("\t");
    });
    const text = oneLine(tokens.map((token) => token.text).join(" "));
    return `# sent_id = ${number}\n# confidence = ${confidence.toFixed(3)}\n# text = ${text}\n${rows.join("\n")}\n\n`;
  });
  return blocks.join("");
}
