import * as v from "valibot";
import type { Corpus } from "../../corpus/corpus.ts";
import { countWordTags } from "../counting/count-word-tags.ts";
import type { Trainer } from "../fitting/trainer.ts";
import { countTransitions } from "../hmm/transitions.ts";
import { number, schemaOf } from "../options/schema.ts";
import { growTree, type Trigram } from "./grow.ts";
import type { TreeModel } from "./model.ts";

const schema = schemaOf({
  minGain: v.optional(number("prune a test that saves fewer bits than this over the corpus"), 40),
});

/** The trigrams whose three tokens all have labels or, since a leaf needs one, else that of an empty sentence. */
function trigramsOf({ labels, labelNames, sentenceStarts }: Corpus): Trigram[] {
  const boundary = labelNames.length;
  const { parents, states, counts } = countTransitions(labels, sentenceStarts, boundary, 2);
  const trigrams = [...parents].flatMap((pair, gram): Trigram[] =>
    pair > boundary ? [{ labels: [states[gram], states[pair], parents[pair]], count: counts[gram] }] : [],
  );
  return trigrams.length > 0 ? trigrams : [{ labels: [boundary, boundary, boundary], count: 1 }];
}

export const treeTrainer: Trainer<TreeModel, typeof schema> = {
  summary: "a Markov model whose transitions come from a decision tree over the last two tags",
  schema,
  train(corpus, { minGain }) {
    const tree = growTree(trigramsOf(corpus), minGain);
    const { wordTags } = countWordTags(corpus);
    return {
      model: { kind: "tree", labels: corpus.labelNames, columnCount: 1, wordTags, tree },
      figures: { leaves: tree.starts.length - 1 },
    };
  },
};
