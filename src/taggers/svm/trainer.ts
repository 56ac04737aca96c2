/** The SVM tagger of Patra et al., "Part of Speech (POS) Tagger for Kokborok", section 5.2.2. */
import { type Corpus, UNLABELLED } from "../../corpus/corpus.ts";
import { InputError, LimitError, UsageError } from "../../errors.ts";
import { KERNEL_WORD_TEMPLATES } from "../../features/default-templates.ts";
import { indexFeatures } from "../../features/indexer.ts";
import { KOKBOROK_PRESETS } from "../../features/paper-templates.ts";
import { prepareTemplates } from "../../features/prepare-templates.ts";
import { columnsRead, REACH } from "../../features/templates.ts";
import { LIMITS } from "../../limits.ts";
import type { Trainer } from "../trainer.ts";
import { describeSvm } from "./describe.ts";
import { examplesOf, supportVectorsOf } from "./examples.ts";
import { featureCount } from "./expansion.ts";
import { separateFeatures } from "./features.ts";
import type { SvmModel, SvmOptions } from "./model.ts";
import { solveDuals } from "./solver.ts";

/** The default cost is this over K(x, x), so that it suits either kernel and any number of templates. */
const RELATIVE_COST = 4;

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

export const svmTrainer: Trainer<SvmModel, SvmOptions> = {
  summary: "support vector machines that tag from left to right",
  settings: {
    template: { type: "text", help: "feature templates in CRF++'s language, in place of the default ones" },
    kernel: {
      type: "string",
      choices: ["linear", "polynomial"],
      help: "the kernel; the polynomial has degree 2 (default: polynomial)",
    },
    strategy: {
      type: "string",
      choices: ["one-against-rest", "pairwise"],
      help: "a machine for each tag, or for each pair of tags (default: one-against-rest)",
    },
    cost: { type: "number", help: "the penalty C on margin errors (default: scaled to the kernel)" },
    history: { type: "integer", help: "how many previous tags are features (default: 2)" },
    tolerance: {
      type: "number",
      help: "stop when no margin is further than this from optimal (default: 0.1)",
    },
  },
  presets: Object.fromEntries(
    Object.entries(KOKBOROK_PRESETS).map(([name, preset]) => [
      name,
      { ...preset, kernel: "polynomial", strategy: "pairwise" },
    ]),
  ),
  train(corpus, options, context) {
    const { history = 2, tolerance = 0.1 } = options;
    if (history > REACH) throw new UsageError(`the option history must be ${REACH} or less, not ${history}`);
    if (options.cost === 0) throw new UsageError("the option cost must be more than 0");
    const shape = {
      degree: options.kernel === "linear" ? 1 : 2,
      isPairwise: options.strategy === "pairwise",
      history,
    };
    context.report({ stage: "features", fraction: 0 });
    const { functions, knowledge, ...prepared } = prepareTemplates(
      options.template,
      corpus,
      context.language,
      KERNEL_WORD_TEMPLATES,
    );
    // The previous tags do the work of B templates.
    const templates = prepared.templates.filter(({ isPair }) => !isPair);
    if (templates.length === 0) {
      throw new InputError("the SVM reads only U templates; write one, such as U00:%x[0,0]", {
        file: "template",
      });
    }
    const slotCount = history + 1 + templates.length;
    checkSize(corpus, featureCount(slotCount, shape.degree));

    const features = separateFeatures(templates, corpus.types.columns.length, functions);
    const index = indexFeatures(features, { sentenceStarts: corpus.sentenceStarts, streams: [corpus] });
    const examples = examplesOf(corpus, index, templates.length, history);
    const cost = options.cost ?? RELATIVE_COST / slotCount ** shape.degree;
    const alphas = solveDuals(
      examples,
      { ...shape, cost, tolerance, seed: context.seed },
      context.team,
      (fraction) => context.report({ stage: "coordinate descent", fraction }),
    );
    const vectors = supportVectorsOf(examples, alphas, index, shape);
    return {
      model: {
        kind: "svm",
        labels: corpus.labelNames,
        columnCount: columnsRead(templates),
        templates: templates.map(({ text }) => text),
        knowledge,
        vectors,
      },
      figures: { cost, supportVectors: vectors.labels.length },
    };
  },
  describe: describeSvm,
};
