/** What a template file comes to on a corpus, without training. */

import { hasAttributes } from "../../corpus/attributes.ts";
import { type CorpusInput, toCorpus } from "../../corpus/builder.ts";
import { sentenceCount } from "../../corpus/corpus.ts";
import { normalizeCorpus } from "../../corpus/normalized.ts";
import { UsageError } from "../../errors.ts";
import { expanderOf } from "../../features/expand.ts";
import { FeatureSet } from "../../features/feature-set.ts";
import { indexFeatures } from "../../features/indexer.ts";
import { prepareTemplates } from "../../features/prepare-templates.ts";
import type { LanguagePack } from "../../morphology/pack.ts";
import { attributeFrequencies, seenFeatures, transitionFrequencies } from "../../training/shape.ts";
import { WordStore } from "../../words/store.ts";

export interface TemplatePreview {
  /** An attribute that several templates give is counted for only one of them. */
  templates: { template: string; line: number; attributes: number; weights: number }[];
  /** The chosen sentence's tokens. */
  tokens: { word: string; attributes: string[] }[];
}

export interface PreviewOptions {
  /** Which sentence to spell out, from 1. */
  sentence?: number;
  language?: LanguagePack;
}

export function previewTemplates(
  template: string,
  input: CorpusInput,
  { sentence = 1, language }: PreviewOptions = {},
): TemplatePreview {
  const corpus = normalizeCorpus(toCorpus(input));
  if (hasAttributes(corpus)) throw new UsageError("templates are for words, and this corpus has attributes");
  if (!Number.isInteger(sentence) || sentence < 1 || sentence > sentenceCount(corpus))
    throw new UsageError(`there is no sentence ${sentence}; the corpus has ${sentenceCount(corpus)}`);
  const { types, tokens, sentenceStarts, labelNames } = corpus;
  const { templates, functions } = prepareTemplates(template, corpus, language);
  const features = new FeatureSet(templates, [types.columns.length], functions);
  const index = indexFeatures(features, { sentenceStarts, groups: [corpus] });
  const examples = { ...corpus, ...index, labelCount: labelNames.length, mostRepeats: 1 };
  const { rowSizes } = seenFeatures(examples);
  const frequencies = [attributeFrequencies(examples), transitionFrequencies(examples)];

  const rows = templates.map(({ text, line, isTransition }) => {
    const row = { template: text, line, attributes: 0, weights: 0 };
    for (const run of isTransition ? index.pairRuns : index.runs) {
      if (run.template.line !== line) continue;
      for (let attribute = run.start; attribute < run.end; attribute++) {
        if (frequencies[Number(isTransition)][attribute] === 0) continue;
        row.attributes++;
        row.weights += isTransition ? labelNames.length ** 2 : rowSizes[attribute];
      }
    }
    return row;
  });
  const words = new WordStore();
  const chosen = tokens.subarray(sentenceStarts[sentence - 1], sentenceStarts[sentence]);
  return {
    templates: rows,
    tokens: expanderOf(
      words,
      features,
    )([words.internRows(types.columns, chosen)]).map((expansions, token) => ({
      word: types.columns[0][chosen[token]],
      attributes: expansions.map(({ name }) => name),
    })),
  };
}
