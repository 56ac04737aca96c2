import { InputError } from "../../errors.ts";
import { type Conventions, guessConventions } from "../../text/conventions.ts";
import { type TextToken, Tokenizer, type TokenMaker } from "../../text/tokenizer.ts";
import type { ModelContents } from "../contents.ts";
import { codeOf } from "../lazy-code.ts";
import type { Tagger } from "../tagger.ts";
import type { ColumnTagger } from "./columns.ts";
import { checkInputKind, type Engine, engineOf } from "./engine.ts";
import { decodeWithConfidence } from "./sentence-scores.ts";

export interface TaggedToken extends TextToken, FurtherValues {
  tag: string;
}

/** The targets after a model's first, each under its name in lower case. */
export interface FurtherValues {
  xpos?: string;
  feats?: string;
  lemma?: string;
}

const tokenizers = new WeakMap<Engine, Tokenizer>();

/** A model's rules follow its language pack or, where that is silent, its vocabulary. */
export function conventionsOf({ language, vocabulary }: ModelContents): Partial<Conventions> {
  return language?.tokenizer ?? guessConventions(vocabulary?.words);
}

function openTokenizer({ words, contents }: Engine): Tokenizer {
  const { segmenter, wholeWords } = contents;
  if (!segmenter) return new Tokenizer(words, conventionsOf(contents), wholeWords);
  return new (codeOf("segmenter").LearnedTokenizer)(words, segmenter, conventionsOf(contents), contents);
}

/** The tokenizer on an engine's store. */
export function tokenizerOf(engine: Engine): Tokenizer {
  const { model } = engine.contents;
  checkInputKind(engine.contents, false);
  if (model.columnCount > 1) {
    throw new InputError(
      `this model reads ${model.columnCount} columns for each token, and raw text has only words; give it tokens with their columns, or train a model for raw text on a corpus read with wordsOnly (train --words-only)`,
    );
  }
  const tokenizer = tokenizers.get(engine) ?? openTokenizer(engine);
  tokenizers.set(engine, tokenizer);
  return tokenizer;
}

/** With `hasConfidence`, each token also has the probability of its tag. */
export function tagText(
  tagger: Tagger,
  text: string,
  columns?: ColumnTagger,
  hasConfidence = false,
): TaggedToken[][] {
  const engine = engineOf(tagger);
  const { labels } = tagger;
  return tokenizerOf(engine).split(text, (batch): TokenMaker<TaggedToken & { confidence?: number }> => {
    engine.restrict(batch);
    const [ids, confidences] = hasConfidence
      ? decodeWithConfidence(engine, batch)
      : [batch.copyOf(engine.decoder.decode(batch))];
    const confidenceOf = (token: number): { confidence: number } | undefined =>
      confidences && { confidence: confidences[token] };
    if (columns) {
      const annotationOf = columns.annotate(batch, undefined, ids);
      return (text, start, end, token, word = text) =>
        columns.fill(
          { text, tag: labels[ids[token]], start, end, ...confidenceOf(token) },
          annotationOf(token, word),
        );
    }
    if (!confidences) return (text, start, end, token) => ({ text, tag: labels[ids[token]], start, end });
    return (text, start, end, token) => ({
      text,
      tag: labels[ids[token]],
      start,
      end,
      confidence: confidences[token],
    });
  });
}
