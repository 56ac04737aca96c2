import * as v from "valibot";
import type { Corpus } from "../../corpus/corpus.ts";
import { Random } from "../../random.ts";
import { threadsFor } from "../../runtime/team.ts";
import { runEpochs } from "../../training/online.ts";
import { splitLabels } from "../crf/split-labels.ts";
import type { OptionsOf, Trained, Trainer, TrainingContext } from "../fitting/trainer.ts";
import { count, number, schemaOf } from "../options/schema.ts";
import { Examples } from "./examples.ts";
import { Learner } from "./learner.ts";
import { DIRECTION_SIZE, GATES, type LstmModel, SOURCES, STEPS, UNITS } from "./model.ts";

/** Unless their number is given, the passes together read about this many tokens. */
const PASSES = { tokens: 1_600_000, least: 8, most: 30 };
/** Adam's rate for the network and AdaGrad's for the embeddings. Both fall steadily to 0. */
const RATE = 0.004;
const EMBEDDING_RATE = 0.15;
const FEATURE_DROPOUT = 0.4;
/** The network's weights start within this of 0, and the embeddings at 0. */
const FIRST_WEIGHTS = 0.1;
/** Most of a step is one job for each direction. */
const MOST_THREADS = 2;

const schema = schemaOf({
  maxPasses: v.optional(
    count("stop after this many passes over the corpus", {
      usual: `${PASSES.least} to ${PASSES.most}, more for a smaller corpus`,
    }),
  ),
  dropout: v.optional(
    v.pipe(number("the share of inputs and outputs hidden at random"), v.ltValue(1, "less than 1")),
    0.3,
  ),
});

/** Small random weights, with the forget gates open so that gradients reach far from the start. */
function initialise(weights: Float32Array, random: Random): void {
  for (let at = 0; at < weights.length; at++) weights[at] = FIRST_WEIGHTS * (2 * random.next() - 1);
  for (const end of [DIRECTION_SIZE, 2 * DIRECTION_SIZE])
    weights.fill(1, end - GATES + UNITS, end - GATES + 2 * UNITS);
}

/** Adding 0 turns -0 into 0, which compresses better. */
function rounded(weights: Float32Array): Float32Array {
  return weights.map((weight) => Math.round(STEPS * weight) / STEPS + 0);
}

function train(
  corpus: Corpus,
  options: OptionsOf<typeof schema>,
  context: TrainingContext,
): Trained<LstmModel> {
  const { labelNames: labels, tokens } = corpus;
  const usualPasses = Math.max(
    PASSES.least,
    Math.min(PASSES.most, Math.round(PASSES.tokens / tokens.length)),
  );
  const epochs = Math.max(1, options.maxPasses ?? usualPasses);
  const threads = Math.min(MOST_THREADS, threadsFor(tokens.length), context.team.size);
  const random = new Random(context.seed);
  context.report({ stage: "features", fraction: 0 });
  const examples = new Examples(corpus);
  const { featureNames: features, segmentCount, mostTokens } = examples;
  const design = {
    featureCount: features.length,
    parts: splitLabels(corpus).tagParts,
    mostTokens,
    dropout: options.dropout,
    featureDropout: FEATURE_DROPOUT,
  };
  const learner = new Learner(design, random, threads);
  initialise(learner.weights.view, random);
  let tokensLeft = epochs * tokens.length;
  const figures = context.team.lend(learner.instance, threads, (crew) => {
    learner.update(crew, 0, 0);
    return runEpochs({ stage: "backpropagation", segmentCount, epochs }, context, (order) => {
      let objective = 0;
      for (const minibatch of examples.minibatches(order, FEATURE_DROPOUT, random)) {
        objective += learner.findGradient(crew, minibatch, random.next());
        const left = tokensLeft / (epochs * tokens.length);
        learner.update(crew, RATE * left, EMBEDDING_RATE * left);
        tokensLeft -= minibatch.labels.length;
      }
      return { objective };
    });
  });
  const padded = learner.outputs.view;
  const stride = padded.length / (SOURCES * UNITS);
  const outputs = new Float32Array(SOURCES * UNITS * labels.length).map(
    (_, at) => padded[Math.floor(at / labels.length) * stride + (at % labels.length)],
  );
  return {
    model: {
      kind: "lstm",
      labels,
      columnCount: 1,
      features,
      embeddings: rounded(learner.embeddings.view),
      directions: rounded(learner.weights.view.subarray(0, 2 * DIRECTION_SIZE)),
      outputs: rounded(outputs),
    },
    figures,
  };
}

export const lstmTrainer: Trainer<LstmModel, typeof schema> = {
  summary: "a small two-way recurrent network over words and their spelling",
  schema,
  train,
};
