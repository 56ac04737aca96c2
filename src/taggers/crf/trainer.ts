import * as v from "valibot";
import { hasAttributes } from "../../corpus/attributes.ts";
import type { Corpus } from "../../corpus/corpus.ts";
import { StringInterner } from "../../corpus/interner.ts";
import { InputError, UsageError } from "../../errors.ts";
import { PAPER_PRESETS } from "../../features/paper-templates.ts";
import { type PreparedTemplates, prepareTemplates } from "../../features/prepare-templates.ts";
import { columnsRead, parseTemplate } from "../../features/templates.ts";
import { functionsWith } from "../../features/word-knowledge.ts";
import type { OptionsOf, Trained, Trainer, TrainingContext } from "../fitting/trainer.ts";
import { model, schemaWithAlgorithms, text } from "../options/schema.ts";
import { indexAttributes } from "./attribute-index.ts";
import { trainChain } from "./chain-trainer.ts";
import { fitWeights } from "./fit-weights.ts";
import { illegalTransitions } from "./legal-transitions.ts";
import type { CrfModel } from "./model.ts";
import { ALGORITHMS, SHAPE_OPTIONS } from "./options.ts";

/** Inherited weights have a corpus behind them already, so a few new sentences should not move them far. */
const C2_OF_CHANGES = 1;

const schema = schemaWithAlgorithms(
  {
    template: v.optional(text("feature templates in CRF++'s language, in place of the default ones")),
    from: v.optional(
      model(
        `carry on from this CRF, keeping its templates, tags and weights, with a c2 of ${C2_OF_CHANGES} unless given; -o may name the same file`,
        {
          needs: ["an algorithm other than margin", ({ algorithm }) => algorithm !== "margin"],
        },
      ),
    ),
    ...SHAPE_OPTIONS,
  },
  ALGORITHMS,
  "lbfgs",
);

type CrfOptions = OptionsOf<typeof schema>;

/** The model in `from`, once it is known to suit the corpus. */
function earlierModel({ from, template }: CrfOptions, corpus: Corpus): CrfModel | undefined {
  if (!from) return undefined;
  if (from.kind !== "crf")
    throw new UsageError(`only a crf can be carried on from, and this is a ${from.kind}`);
  if (template !== undefined)
    throw new UsageError("a model that is carried on from keeps its templates; give no template or preset");
  const earlier = from as CrfModel;
  if (earlier.weights.parts)
    throw new UsageError("a model whose tags share parts cannot be carried on from; train on both corpora");
  if (Boolean(earlier.input) !== hasAttributes(corpus)) {
    const [takes, has] = earlier.input ? ["attributes", "words"] : ["words", "attributes"];
    throw new InputError(`the model to carry on from takes ${takes}, but the corpus has ${has}`);
  }
  if (earlier.columnCount > corpus.types.columns.length) {
    throw new InputError(
      `the model to carry on from reads ${earlier.columnCount} columns, but the corpus has ${corpus.types.columns.length} before its tags`,
    );
  }
  return earlier;
}

function templatesOf({ templates, knowledge = {} }: CrfModel): PreparedTemplates {
  const functions = functionsWith(knowledge);
  return {
    templates: templates.map((text, at) => parseTemplate(text, at + 1, functions)),
    functions,
    knowledge,
  };
}

async function train(
  corpus: Corpus,
  options: CrfOptions,
  context: TrainingContext,
): Promise<Trained<CrfModel>> {
  const { template, from: _, ...given } = options;
  // A crf is what its templates say, and can be exported, unless more is asked for.
  const fitting = given.algorithm === "margin" ? { ...given, tagParts: given.tagParts ?? "off" } : given;
  const earlier = earlierModel(options, corpus);
  const labels = new StringInterner(corpus.labelNames);
  const inheritance = earlier && {
    weights: earlier.weights,
    labelIds: earlier.labels.map((label) => labels.add(label)),
  };
  const common = {
    kind: "crf" as const,
    labels: labels.strings,
    forbidden: earlier?.forbidden && illegalTransitions(labels.strings),
  };
  const labelling = { ...corpus, labelCount: labels.strings.length };
  if (hasAttributes(corpus)) {
    if (template !== undefined)
      throw new UsageError(
        "templates are for words, and this corpus has attributes; give no template or preset",
      );
    context.report({ stage: "features", fraction: 0 });
    const { weights, figures } = await fitWeights(
      indexAttributes(corpus),
      labelling,
      fitting,
      context,
      inheritance,
    );
    return { model: { ...common, input: "attributes", columnCount: 1, templates: [], weights }, figures };
  }
  const { knowledge, ...features } = earlier
    ? templatesOf(earlier)
    : prepareTemplates(template, corpus, context.language);
  const input = { ...labelling, groups: [corpus] };
  const { chain, figures } = await trainChain(features, input, fitting, context, inheritance);
  return { model: { ...common, columnCount: columnsRead(features.templates), knowledge, ...chain }, figures };
}

export const crfTrainer: Trainer<CrfModel, typeof schema> = {
  summary: "a conditional random field over feature templates or attributes",
  schema,
  presets: PAPER_PRESETS,
  implied: ({ from }) => (from ? { c2: C2_OF_CHANGES } : {}),
  train,
};
