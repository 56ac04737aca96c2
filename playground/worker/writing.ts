import { type FormatName, formatCorpus } from "tagloom";
import { drain, type Feed } from "../work/feed.ts";
import { isTagged, wordsOf } from "../work/sentences.ts";
import type { Sentence } from "../work/work.ts";
import { fromBase64 } from "./base64.ts";
import { toConllu } from "./conllu.ts";
import { heldModel, hintsOf } from "./model.ts";

export const rowsOf = ({ tokens }: Sentence): (string | undefined)[][] =>
  tokens.map(({ word, tag }) => [word, tag]);

/** Where no person gave a tag, the model's is written. */
export async function writeSentences(feed: Feed, format: FormatName, target: string): Promise<Blob> {
  const tagger = await heldModel();
  const sentences = (await drain(feed)).map((sentence) => {
    if (!tagger || isTagged(sentence.tokens)) return sentence;
    const tags = tagger.tag(wordsOf(sentence), { hints: hintsOf(tagger, sentence.tokens) });
    return {
      ...sentence,
      tokens: sentence.tokens.map((token, at) => ({ ...token, tag: token.tag ?? tags[at] })),
    };
  });
  if (format === "conllu") return new Blob([toConllu(sentences, target)]);
  // Without a byte-order mark, Excel would not read the file as UTF-8.
  return new Blob([format === "csv" ? "\ufeff" : "", formatCorpus(sentences.map(rowsOf), format)]);
}

export function writeModel(data: string): Blob {
  return new Blob([fromBase64(data)]);
}
