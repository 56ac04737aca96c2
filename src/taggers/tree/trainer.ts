import * as v from "valibot";
import type { Corpus } from "../../corpus/corpus.ts";
import { countWordTags } from "../count-word-tags.ts";
import { countTransitions } from "../hmm/transitions.ts";
import { number, schemaOf } from "../schema.ts";
import type { Trainer } from "../trainer.ts";
import { growTree, type Trigram } from "./grow.ts";
import type { TreeModel } from "./model.ts";

const schema = schemaOf({
  minGain: v.optional(number("prune a test that saves fewer bits than this over the corpus"), 40),
});

/** The trigrams whose three tokens all have labels. */
function trigramsOf({ labels, labelNames, sentenceStarts }: Corpus): Trigram[] {
  const { parents, states, counts } = countTransitions(labels, sentenceStarts, labelNames.length, 2);
  return [...parents].flatMap((pair, gram): Trigram[] =>
    pair > labelNames.length
      ? [{ labels: [states[gram], states[pair], parents[pair]], count: counts[gram] }]
      : [],
  );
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
