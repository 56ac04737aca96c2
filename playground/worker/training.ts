import { evaluate, load, parseCorpus, parseLanguage, type Tagger, train } from "tagloom";
import { drain, type Feed } from "../work/feed.ts";
import { wordsOf } from "../work/sentences.ts";
import type { Model, Score, Sentence } from "../work/work.ts";
import { fromBase64, toBase64 } from "./base64.ts";
import { toConllu } from "./conllu.ts";
import { rowsOf } from "./writing.ts";

/** One sentence in so many is kept for the test. */
const TEST_SHARE = 5;

export interface Recipe {
  family: string;
  target: string;
  /** A language pack's text. */
  yaml?: string;
}

type OnProgress = (fraction: number) => void;

/** It trains on the CoNLL-U that an export gives, so that the command makes the same model of that. */
async function fit(sentences: Sentence[], recipe: Recipe, onProgress: OnProgress): Promise<Tagger> {
  const { family, target, yaml } = recipe;
  return train(parseCorpus(toConllu(sentences, target), { format: "conllu", column: target }), {
    tagger: family,
    lang: yaml === undefined ? undefined : await parseLanguage(yaml),
    onProgress: ({ fraction }) => onProgress(fraction),
  });
}

/** Gives the model's file, in base 64. */
export async function trainModel(feed: Feed, recipe: Recipe, onProgress: OnProgress): Promise<string> {
  return toBase64((await fit(await drain(feed), recipe, onProgress)).save());
}

/** It goes by a hash of the words, so a sentence and its repeats stay on one side as the corpus grows. */
function isForTest(sentence: Sentence): boolean {
  let hash = 0;
  for (const character of wordsOf(sentence).join(" "))
    hash = Math.imul(hash ^ character.charCodeAt(0), 0x9e3779b1) >>> 1;
  return (hash >>> 8) % TEST_SHARE === 0;
}

/** Trains a trial model without the test sentences, and scores it on them. Too few sentences give nothing. */
export async function scoreFamily(
  feed: Feed,
  recipe: Recipe,
  rival: Model | undefined,
  onProgress: OnProgress,
): Promise<Score | undefined> {
  const sentences = await drain(feed);
  const test = sentences.filter(isForTest).map(rowsOf);
  const training = sentences.filter((sentence) => !isForTest(sentence));
  if (test.length < 2 || training.length === 0) return undefined;
  const trial = await fit(training, recipe, onProgress);
  const { tokens, accuracy, unknownAccuracy } = evaluate(trial, test, { maxErrors: 0 });
  const other = rival && evaluate(await load(fromBase64(rival.data)), test, { maxErrors: 0 });
  return {
    family: recipe.family,
    sentences: sentences.length,
    testedTokens: tokens,
    accuracy,
    unknownAccuracy,
    rival: other ? { name: rival.name, accuracy: other.accuracy } : null,
  };
}
