/** The SVM tagger of Patra et al., "Part of Speech (POS) Tagger for Kokborok", section 5.2.2. */

import * as v from "valibot";
import { type Corpus, UNLABELLED } from "../../corpus/corpus.ts";
import { LimitError, UsageError } from "../../errors.ts";
import { KERNEL_WORD_TEMPLATES } from "../../features/default-templates.ts";
import { indexFeatures } from "../../features/indexer.ts";
import { KOKBOROK_PRESETS } from "../../features/paper-templates.ts";
import { columnsRead, REACH } from "../../features/templates.ts";
import { binary } from "../../generated/svm-training.ts";
import { LIMITS } from "../../limits.ts";
import { createArena, instantiate } from "../../runtime/loader.ts";
import type { Trainer } from "../fitting/trainer.ts";
import { classifierTemplates } from "../history/templates.ts";
import { between, count, number, oneOf, schemaOf, text } from "../options/schema.ts";
import { examplesOf, supportVectorsOf } from "./examples.ts";
import { expandExamples } from "./expansion.ts";
import { separateFeatures } from "./features.ts";
import { featureCount, type SvmModel } from "./model.ts";
import { prunedWeightsOf } from "./pruned-weights.ts";
import { choosePairs, prunedColumns } from "./pruning.ts";
import { solveDuals } from "./solver.ts";

/** The default cost is this over the mean K(x, x), so that it suits either kernel and any number of templates. */
const RELATIVE_COST = 4;

const schema = schemaOf({
  template: v.optional(text("feature templates in CRF++'s language, in place of the default ones")),
  kernel: v.optional(
    oneOf(
      ["linear", "polynomial", "pruned"],
      "degree 1, degree 2, or degree 2 with only the common pairs of features",
      { usual: "pruned, or polynomial if pairwise" },
    ),
  ),
  strategy: v.optional(
    oneOf(["one-against-rest", "pairwise"], "a machine for each tag, or for each pair of tags"),
    "one-against-rest",
  ),
  cost: v.optional(
    v.pipe(
      number("the penalty C on margin errors", { usual: `${RELATIVE_COST} / K(x, x)` }),
      v.gtValue(0, "more than 0"),
    ),
  ),
  history: v.optional(between(0, REACH, count("how many previous tags are features")), 2),
  tolerance: v.optional(number("stop when no margin is further than this from optimal"), 0.1),
});

function checkSize({ labels, labelNames }: Corpus, features: number): void {
  const tokens = labels.reduce((count, label) => count + Number(label !== UNLABELLED), 0);
  const check = (count: number, things: string, limit: number, remedy: string): void => {
    if (tokens * count <= limit) return;
    const [first, second, most] = [tokens, count, limit].map((number) => number.toLocaleString("en"));
    throw new LimitError(
      `${first} tokens times ${second} ${things} is past the SVM's limit of ${most}; ${remedy}`,
    );
  };
  check(labelNames.length, "tags", LIMITS.svmTokenLabels, "use fewer sentences or another tagger");
  check(
    features,
    "features",
    LIMITS.svmTokenFeatures,
    "use fewer templates or sentences, or the linear kernel",
  );
}

export const svmTrainer: Trainer<SvmModel, typeof schema> = {
  summary: "support vector machines that tag from left to right",
  schema,
  presets: Object.fromEntries(
    Object.entries(KOKBOROK_PRESETS).map(([name, preset]) => [
      name,
      { ...preset, kernel: "polynomial", strategy: "pairwise" },
    ]),
  ),
  train(corpus, options, context) {
    const { history, tolerance } = options;
    const isPairwise = options.strategy === "pairwise";
    const { kernel = isPairwise ? "polynomial" : "pruned" } = options;
    if (isPairwise && kernel === "pruned")
      throw new UsageError("the pairwise strategy needs the kernel polynomial or linear, not pruned");
    const shape = { degree: kernel === "linear" ? 1 : 2, isPairwise, history };
    context.report({ stage: "features", fraction: 0 });
    const { templates, functions, knowledge } = classifierTemplates(
      options.template,
      corpus,
      context.language,
      KERNEL_WORD_TEMPLATES,
    );
    const slotCount = history + 1 + templates.length;
    checkSize(corpus, featureCount(slotCount, shape.degree));

    const features = separateFeatures(templates, corpus.types.columns.length, functions);
    const index = indexFeatures(features, { sentenceStarts: corpus.sentenceStarts, groups: [corpus] });
    const examples = examplesOf(corpus, index, templates.length, history);
    const instance = instantiate(binary, createArena(context.team.size));
    const pairs = kernel === "pruned" && choosePairs(examples);
    const columns = pairs
      ? prunedColumns(instance.arena, examples, pairs)
      : expandExamples(instance, examples, shape.degree);
    const diagonals = columns.diagonals.view;
    const meanDiagonal = diagonals.reduce((sum, diagonal) => sum + diagonal) / diagonals.length;
    const cost = options.cost ?? RELATIVE_COST / meanDiagonal;
    const alphas = solveDuals(
      instance,
      examples,
      columns,
      { isPairwise, cost, tolerance, seed: context.seed },
      context.team,
      (fraction) => context.report({ stage: "coordinate descent", fraction }),
    );
    const solution: Pick<SvmModel, "pruned" | "vectors"> = pairs
      ? { pruned: prunedWeightsOf(examples, alphas, index, pairs, columns, history) }
      : { vectors: supportVectorsOf(examples, alphas, index, shape) };
    return {
      model: {
        kind: "svm",
        labels: corpus.labelNames,
        columnCount: columnsRead(templates),
        templates: templates.map(({ text }) => text),
        knowledge,
        ...solution,
      },
      figures: { cost, ...(solution.vectors && { supportVectors: solution.vectors.labels.length }) },
    };
  },
};
