import type { Trainer } from "../fitting/trainer.ts";
import { schemaOf } from "../options/schema.ts";
import { modelFromCorpus, modelFromPack } from "./induce.ts";
import type { RulesModel } from "./model.ts";

const schema = schemaOf({});

export const rulesTrainer: Trainer<RulesModel, typeof schema> = {
  summary: "dictionaries, affix rules and context rules, from a language pack or induced from a corpus",
  schema,
  needsNoCorpus: () => true,
  train(corpus, _, { language }) {
    const model = corpus.labelNames.length > 0 ? modelFromCorpus(corpus, language) : modelFromPack(language);
    const { roots, prefixes, suffixes, context } = model.morphology;
    return {
      model,
      figures: {
        roots: roots.length,
        prefixes: prefixes.length,
        suffixes: suffixes.length,
        rules: context.length,
      },
    };
  },
};
