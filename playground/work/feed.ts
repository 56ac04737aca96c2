/** Sentences cross between threads in slices, since copying thousands at once would stall the page. */
import { proxy } from "comlink";
import type { Sentence } from "./work.ts";

const SLICE = 200;

export type Feed = (start: number) => Sentence[] | Promise<Sentence[]>;

export function feedOf(sentences: readonly Sentence[]): Feed {
  return proxy((start: number) => sentences.slice(start, start + SLICE));
}

export async function drain(feed: Feed): Promise<Sentence[]> {
  const sentences: Sentence[] = [];
  for (let slice = await feed(0); slice.length > 0; slice = await feed(sentences.length))
    sentences.push(...slice);
  return sentences;
}
