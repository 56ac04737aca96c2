/** Training a model that is to be kept: its taggers, and then its way of cutting raw text. */

import * as v from "valibot";
import { hasAttributes } from "../../corpus/attributes.ts";
import type { Corpus } from "../../corpus/corpus.ts";
import { UsageError } from "../../errors.ts";
import type { Team } from "../../runtime/team.ts";
import type { ModelContents } from "../contents.ts";
import { loadCodeFor } from "../lazy-code.ts";
import { oneOf, schemaOf } from "../options/schema.ts";
import { conventionsOf } from "../tagging/text-tagger.ts";
import { contextOf } from "./context.ts";
import { commonSchema, type FitOptions, fit } from "./fit.ts";
import { during } from "./progress.ts";
import type { GivenTo, Progress } from "./trainer.ts";

export const tokenizerSchema = schemaOf({
  tokenizer: v.optional(
    oneOf(["rules", "learned"], "how the model cuts raw text", {
      usual: "learned from CoNLL-U, if that beats the rules on held-out sentences",
    }),
  ),
});

export type TokenizerOptions = GivenTo<typeof tokenizerSchema>;

/** About the share of the time that goes to the taggers, where segmentation is learned too. */
const TAGGERS_SHARE = 0.75;

export async function fitWhole(
  corpus: Corpus,
  { tokenizer: asked, ...options }: FitOptions & TokenizerOptions,
  team: Team,
  onProgress?: (progress: Progress) => void,
): Promise<ModelContents> {
  const { tokenizer } = tokenizerSchema.parse({ tokenizer: asked });
  if (tokenizer === "learned" && corpus.tokens.length === 0)
    throw new UsageError("a tokenizer is learned from a tagged corpus; give one, or leave the option out");
  if (tokenizer === "learned" && (hasAttributes(corpus) || corpus.types.columns.length > 1))
    throw new UsageError(
      "a tokenizer is learned from a corpus of words alone, with no other input columns; read it with wordsOnly (train --words-only), or leave the option out",
    );
  const earlier = tokenizer ? undefined : options.from;
  const mayLearn = tokenizer ? tokenizer === "learned" : corpus.spacing !== undefined && !earlier;
  const share = mayLearn ? TAGGERS_SHARE : 1;
  const contents = await fit(corpus, options, team, during(onProgress, 0, share));
  if (!contents.vocabulary || contents.model.columnCount > 1) return contents;
  if (earlier?.segmenter?.boundaries) return { ...contents, segmenter: earlier.segmenter };

  const { trainSegmenter } = await import("../segmenter/trainer.ts");
  const setup = { seed: commonSchema.parse(options).seed, normalization: contents.normalization };
  const context = contextOf(setup, team, during(onProgress, share, 1));
  const {
    segmenter = earlier?.segmenter,
    figures,
    ...found
  } = await trainSegmenter(corpus, mayLearn ? tokenizer : "rules", conventionsOf(contents), context);
  await loadCodeFor(segmenter);
  const wholeWords = [...new Set([...(earlier?.wholeWords ?? []), ...found.wholeWords])];
  return {
    ...contents,
    ...(segmenter && { segmenter }),
    ...(wholeWords.length > 0 && { wholeWords }),
    ...(mayLearn && { training: { ...contents.training, ...figures } }),
  };
}
