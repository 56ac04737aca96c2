import { type Corpus, load } from "tagloom";
import sampleText from "./sample.txt?raw";

export type Sentence = [word: string, tag: string | null][];

/** Only the words and tags, so that the model can tag typed text whatever other columns the file has. */
export function sentencesOf({ types, tokens, labels, labelNames, sentenceStarts }: Corpus): Sentence[] {
  return Array.from(sentenceStarts.subarray(1), (end, sentence) => {
    const start = sentenceStarts[sentence];
    return Array.from(tokens.subarray(start, end), (type, at): Sentence[number] => [
      types.columns[0][type],
      labelNames[labels[start + at]] ?? null,
    ]);
  });
}

export const textOf = (sentence: Sentence): string => sentence.map(([word]) => word).join(" ");

/** Sets every tenth sentence aside. Copies of a sentence stay together, or the test would flatter the model. */
export function holdOut(sentences: Sentence[]): { training: Sentence[]; test: Sentence[] } {
  const parts = { training: [] as Sentence[], test: [] as Sentence[] };
  const ranks = new Map<string, number>();
  for (const sentence of sentences) {
    const text = textOf(sentence);
    const rank = ranks.get(text) ?? ranks.size;
    ranks.set(text, rank);
    const isTagged = sentence.some(([, tag]) => tag !== null);
    (isTagged && rank % 10 === 9 ? parts.test : parts.training).push(sentence);
  }
  return parts;
}

/** A tiny corpus for visitors who have none. Its tags come from the English model. */
export async function sampleSentences(): Promise<Sentence[]> {
  const sentences = (await load("en")).tagText(sampleText);
  return sentences.map((tokens) => tokens.map(({ text, tag }) => [text, tag]));
}
