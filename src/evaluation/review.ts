/** Growing a corpus: finding the sentences of new text that are most worth a person's time. */

import { InputError, UsageError } from "../errors.ts";
import type { ColumnOptions, Tagger } from "../taggers/tagger.ts";
import { ColumnTagger, chooseTargets } from "../taggers/tagging/columns.ts";
import { checkSentence, engineOf, inBatches, takesAttributes } from "../taggers/tagging/engine.ts";
import { meanOf } from "./counting.ts";
import { inVariedOrder } from "./review-order.ts";

export interface ReviewedToken {
  text: string;
  tag: string;
  /** The model's probability for `tag`. */
  confidence: number;
  /** The likeliest other tag, or null if no other is possible. */
  alternative: string | null;
  /** For a model of several targets: the value of each after the first, by its name. */
  further?: Record<string, string>;
}

export interface ReviewedSentence {
  /** Its place in the input, from 1. */
  number: number;
  /** The mean of its tokens' confidence: the share of its tags that the model expects to be right. */
  confidence: number;
  tokens: ReviewedToken[];
}

/** `file` is the model's, for the message. */
export function checkReviewable({ contents }: Tagger, file?: string): void {
  if (contents.model.columnCount === 1 && !takesAttributes(contents)) return;
  throw new InputError(
    "the model reads several columns or attributes for each token; review needs one that reads only words",
    { file },
  );
}

/** The token's row of `marginals` begins at `start`. */
function reviewToken(
  text: string,
  tags: readonly string[],
  chosen: number,
  marginals: Float32Array,
  start: number,
): ReviewedToken {
  let alternative: string | null = null;
  for (let label = 0, best = 0; label < tags.length; label++) {
    if (label === chosen || marginals[start + label] <= best) continue;
    best = marginals[start + label];
    alternative = tags[label];
  }
  return { text, tag: tags[chosen], confidence: marginals[start + chosen], alternative };
}

/**
 * Tags sentences of words, and gives them least certain first, putting off those whose doubts an earlier one
 * would settle. A repeated sentence is given once. The doubts are about the first target.
 */
export function leastCertain(
  tagger: Tagger,
  sentences: readonly (readonly string[])[],
  { columns = "all" }: ColumnOptions = {},
): ReviewedSentence[] {
  checkReviewable(tagger);
  const numbers = new Map<string, number>();
  for (const [index, words] of sentences.entries()) {
    const key = JSON.stringify(checkSentence(words));
    if (words.length > 0 && !numbers.has(key)) numbers.set(key, index + 1);
  }
  const distinct = [...numbers.values()];
  const texts = distinct.map((number) => sentences[number - 1]);
  const engine = engineOf(tagger);
  const tags = tagger.labels;
  const further = new ColumnTagger(
    engine,
    chooseTargets(tagger.contents, columns).filter((name) => name !== tagger.targets[0]),
  );
  const reviewed: ReviewedSentence[] = [];
  const reviewBatch = (first: number, end: number): void => {
    const batch = engine.loadTokens(texts, first, end);
    const marginals = engine.decoder.marginals?.(batch);
    if (!marginals) {
      throw new UsageError(
        `this ${tagger.kind} model gives no probabilities, so it cannot say what is doubtful; train a hybrid, crf or hmm`,
      );
    }
    const labels = batch.copyOf(engine.decoder.decode(batch));
    const annotationOf = further.names.length > 0 ? further.annotate(batch, undefined, labels) : undefined;
    for (let sentence = first, token = 0; sentence < end; sentence++) {
      const tokens = texts[sentence].map((text): ReviewedToken => {
        const own = reviewToken(text, tags, labels[token], marginals, token * tags.length);
        const values = annotationOf?.(token, text);
        if (values)
          own.further = Object.fromEntries(
            further.names.map((name, at) => [name, values[further.places[at]]]),
          );
        token++;
        return own;
      });
      reviewed.push({
        number: distinct[sentence],
        confidence: meanOf(tokens, (each) => each.confidence),
        tokens,
      });
    }
  };
  inBatches(texts.length, (sentence) => texts[sentence].length, reviewBatch);
  return inVariedOrder(reviewed);
}
