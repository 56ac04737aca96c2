import { InputError } from "../errors.ts";
import { type AttributeItem, addItem, packAttributes, placeInSentence } from "./attributes.ts";
import { CorpusBuilder } from "./builder.ts";
import type { Corpus } from "./corpus.ts";

/**
 * A corpus of tokens given as attributes, from the two lists that sklearn-crfsuite's `fit` takes: each
 * sentence's items, and each sentence's tags. A token whose tag is null or undefined is unlabelled.
 */
export function attributeCorpus(
  sentences: readonly (readonly AttributeItem[])[],
  tags: readonly (readonly (string | null | undefined)[])[],
): Corpus {
  if (!Array.isArray(sentences) || !Array.isArray(tags) || sentences.length !== tags.length)
    throw new InputError("expected an array of sentences, and an array of as many lists of tags");
  const builder = new CorpusBuilder();
  for (const [sentence, items] of sentences.entries()) {
    if (!Array.isArray(items) || !Array.isArray(tags[sentence]) || items.length !== tags[sentence].length)
      throw new InputError(`sentence ${sentence + 1}: expected an array of tokens, and one of as many tags`);
    for (let token = 0; token < items.length; token++) {
      const attributes = { names: [], values: [] };
      const tag: unknown = tags[sentence][token] ?? "";
      try {
        if (typeof tag !== "string") throw new InputError(`the tag is ${tag}; give a string`);
        addItem(attributes, items[token]);
      } catch (error) {
        throw placeInSentence(error, sentence, token);
      }
      builder.addRow([packAttributes(attributes)], tag || undefined);
    }
    builder.endSentence();
  }
  return builder.finish();
}
