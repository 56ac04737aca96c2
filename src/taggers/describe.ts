import type { Table } from "../table.ts";
import type { BaselineModel } from "./baseline/model.ts";
import { describeBrill } from "./brill/describe.ts";
import type { BrillModel } from "./brill/model.ts";
import type { ModelContents } from "./contents.ts";
import { describeWordTags } from "./counting/describe-word-tags.ts";
import { describeChain } from "./crf/describe.ts";
import type { CrfModel } from "./crf/model.ts";
import { describeHmm } from "./hmm/describe.ts";
import type { HybridModel } from "./hybrid/model.ts";
import { describeLstm } from "./lstm/describe.ts";
import { describeMaxent } from "./maxent/describe.ts";
import type { MaxentModel } from "./maxent/model.ts";
import { describeMemory } from "./memory/describe.ts";
import type { Model } from "./model.ts";
import { describeNgram } from "./ngram/describe.ts";
import { describeRules } from "./rules/describe.ts";
import { describeSvm } from "./svm/describe.ts";
import type { Tagger } from "./tagger.ts";
import { describeFurther } from "./targets/describe.ts";
import { describeTree } from "./tree/describe.ts";
import type { VoteModel } from "./vote/model.ts";

/** Each family's tables. They are apart from the trainers, so that describing a model loads none of those. */
const DESCRIBERS: Record<string, (model: never, top: number) => Table[]> = {
  baseline: ({ wordTags, labels }: BaselineModel, top) => [describeWordTags(wordTags, labels, top)],
  ngram: describeNgram,
  hmm: describeHmm,
  crf: (model: CrfModel, top) => describeChain(model, model.labels, top),
  hybrid: (model: HybridModel, top) => [
    ...describeChain(model, model.labels, top),
    ...(model.base ? describeModel(model.base, top) : []),
  ],
  svm: describeSvm,
  maxent: describeMaxent,
  memory: describeMemory,
  tree: describeTree,
  lstm: describeLstm,
  brill: (model: BrillModel, top) => [describeBrill(model, top), ...describeModel(model.initial, top)],
  rules: describeRules,
  vote: ({ voters }: VoteModel, top) =>
    voters.flatMap((voter, index) =>
      describeModel(voter, top).map((table) => ({
        ...table,
        title: `Voter ${index + 1}, ${voter.kind}: ${table.title}`,
      })),
    ),
};

export function describeModel(model: Model, top: number): Table[] {
  return DESCRIBERS[model.kind](model as never, top);
}

/** The training run's settings and figures. It counted the weights before the zero and small ones were dropped. */
function figuresOf({ model, training }: ModelContents): ModelContents["training"] {
  const { weights: trained, ...others } = training ?? {};
  if (trained === undefined) return others;
  const { weights, history } = model as Model & Partial<MaxentModel>;
  const kept = (weights?.values.length ?? 0) + (history?.values.length ?? 0);
  return { ...others, "weights trained": trained, "weights kept": kept };
}

/** A model's settings and tags, then its family's own tables with at most `top` rows in a ranked one. */
export function describeTagger({ contents, targets }: Tagger, top = 20): Table[] {
  const { model, normalization, language, vocabulary, lexicon, credit, further } = contents;
  const facts = {
    kind: model.kind,
    targets: contents.target && targets.join(", "),
    ...figuresOf(contents),
    columns: model.columnCount,
    normalization: typeof normalization === "string" ? normalization : "standard",
    language: language?.name,
    "known words": vocabulary?.words.length,
    "lexicon entries": lexicon?.length,
    credit,
  };
  const descriptions = new Map(language?.tagset.map(({ tag, description }) => [tag, description]));
  return [
    {
      title: "Model",
      columns: ["Setting", "Value"],
      rows: Object.entries(facts).flatMap(([name, value]) =>
        value === undefined ? [] : [[name, String(value)]],
      ),
    },
    {
      title: "Tags",
      columns: ["Tag", "Description"],
      rows: model.labels.map((tag) => [tag, descriptions.get(tag) ?? ""]),
    },
    ...describeModel(model, top),
    ...(further ? describeFurther(targets[0], further, top, (joined) => describeModel(joined, top)) : []),
  ];
}
