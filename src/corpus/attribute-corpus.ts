import { InputError } from "../errors.ts";
import { AttributePacker } from "./attribute-packer.ts";
import { type AttributeItem, addItem, placeInSentence } from "./attributes.ts";
import { CorpusBuilder, type CorpusInput, toCorpus } from "./builder.ts";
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
  const packer = new AttributePacker();
  for (const [sentence, items] of sentences.entries()) {
    if (!Array.isArray(items) || !Array.isArray(tags[sentence]) || items.length !== tags[sentence].length)
      throw new InputError(`sentence ${sentence + 1}: expected an array of tokens, and one of as many tags`);
    for (let token = 0; token < items.length; token++) {
      const tag: unknown = tags[sentence][token] ?? "";
      try {
        if (typeof tag !== "string") throw new InputError(`the tag is ${tag}; give a string`);
        addItem(packer, items[token]);
      } catch (error) {
        throw placeInSentence(error, sentence, token);
      }
      builder.addRow([packer.finish()], tag || undefined);
    }
    builder.endSentence();
  }
  return builder.finish();
}

/** Sentences of `[attributes, tag]` rows. */
export type AttributeRows = readonly (readonly (readonly [AttributeItem, string | null | undefined])[])[];

export type AnyCorpusInput = CorpusInput | AttributeRows;

/** As `toCorpus`, but it also takes rows whose token is a list or object of attributes. */
export function toAnyCorpus(input: AnyCorpusInput): Corpus {
  const first = Array.isArray(input) ? input.find((sentence) => sentence?.length > 0)?.[0] : undefined;
  if (first?.length !== 2 || typeof first[0] !== "object") return toCorpus(input as CorpusInput);
  const rows = input as AttributeRows;
  return attributeCorpus(
    rows.map((sentence) => sentence.map(([item]) => item)),
    rows.map((sentence) => sentence.map(([, tag]) => tag)),
  );
}
