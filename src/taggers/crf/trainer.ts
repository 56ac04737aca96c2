import { defaultTemplates } from "../../features/default-templates.ts";
import { BUILT_IN_FUNCTIONS } from "../../features/functions.ts";
import { columnsRead, parseTemplates } from "../../features/templates.ts";
import type { Trainer } from "../trainer.ts";
import { FITTING_SETTINGS, trainChain } from "./chain-trainer.ts";
import { describeChain } from "./describe.ts";
import type { CrfModel, CrfOptions } from "./model.ts";

export const crfTrainer: Trainer<CrfModel, CrfOptions> = {
  summary: "a conditional random field over feature templates",
  settings: {
    template: { type: "text", help: "feature templates in CRF++'s language, in place of the default ones" },
    ...FITTING_SETTINGS,
  },
  train(corpus, { template, ...fitting }, context) {
    const columnCount = corpus.types.columns.length;
    const templates = parseTemplates(
      template ?? defaultTemplates(columnCount),
      columnCount,
      BUILT_IN_FUNCTIONS,
    );
    const { labels, labelNames, sentenceStarts } = corpus;
    const input = { sentenceStarts, streams: [corpus], labels, labelCount: labelNames.length };
    const { chain, figures } = trainChain(templates, input, fitting, context);
    return {
      model: { kind: "crf", labels: labelNames, columnCount: columnsRead(templates), ...chain },
      figures,
    };
  },
  describe: (model, top) => describeChain(model, model.labels, top),
};
