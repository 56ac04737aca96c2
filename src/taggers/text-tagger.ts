import { InputError } from "../errors.ts";
import { guessConventions } from "../text/conventions.ts";
import { type TextToken, Tokenizer } from "../text/tokenizer.ts";
import type { ModelContents } from "./contents.ts";
import type { Tagger } from "./tagger.ts";

export interface TaggedToken extends TextToken {
  tag: string;
}

/** A tokenizer that follows a model's language pack or, where that is silent, its vocabulary. */
export function tokenizerFor({ model, language, vocabulary }: ModelContents): Tokenizer {
  if (model.columnCount > 1) {
    throw new InputError(
      `this model reads ${model.columnCount} columns for each token, and raw text has only words; give it tokens with their columns`,
    );
  }
  return new Tokenizer(language?.tokenizer ?? guessConventions(vocabulary?.words));
}

export class TextTagger {
  readonly #tagger: Tagger;
  readonly #tokenizer: Tokenizer;

  constructor(tagger: Tagger) {
    this.#tagger = tagger;
    this.#tokenizer = tokenizerFor(tagger.contents);
  }

  tag(text: string): TaggedToken[][] {
    const { types, tokens, sentenceStarts, starts } = this.#tokenizer.scan(text);
    const ids = this.#tagger.decode({ types, tokens, sentenceStarts });
    const { labels } = this.#tagger;
    const words = types.columns[0];
    const sentences = new Array<TaggedToken[]>(sentenceStarts.length - 1);
    for (let sentence = 0, token = 0; sentence < sentences.length; sentence++) {
      const tagged = new Array<TaggedToken>(sentenceStarts[sentence + 1] - token);
      for (let index = 0; index < tagged.length; index++, token++) {
        const word = words[tokens[token]];
        const start = starts[token];
        tagged[index] = { text: word, tag: labels[ids[token]], start, end: start + word.length };
      }
      sentences[sentence] = tagged;
    }
    return sentences;
  }
}
