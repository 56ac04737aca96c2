/** The model that this worker holds, and what is asked of it. */
import {
  leastCertain,
  load,
  measureSpeed,
  type Speed,
  type Tagger,
  type TextToken,
  tagStream,
  UsageError,
} from "tagloom";
import { drain, type Feed } from "../work/feed.ts";
import { wordsOf } from "../work/sentences.ts";
import { joinTagsets, undescribed } from "../work/tagset.ts";
import type { Tag, Token } from "../work/work.ts";
import { fromBase64 } from "./base64.ts";

const MOST_CHOICES = 5;
/** Drawing typed text costs far more than tagging it. */
const MOST_TYPED_TOKENS = 400;

export interface ModelFacts {
  kind: string;
  tagset: Tag[];
  hasProbabilities: boolean;
  target?: string;
  credit?: string;
}

export interface Guess {
  tag: string;
  /** Absent if the model gives no probabilities. */
  probability?: number;
}

export interface Suggestion {
  /** [token] → its likeliest tag, given the tags that a person gave. */
  guesses: Guess[];
  /** The likeliest tags of one token, whatever a person gave it. */
  choices: Guess[];
}

export interface TypedText {
  sentences: { tokens: Token[]; guesses: Guess[] }[];
  /** Those that were left out, for their number. */
  furtherTokens: number;
  isForeign: boolean;
}

export interface Ranking {
  ids: number[];
  /** Whether the model knows almost none of the text's letters. */
  isForeign: boolean;
}

let held: Promise<Tagger | undefined> = Promise.resolve(undefined);

export const heldModel = (): Promise<Tagger | undefined> => held;

function hasProbabilities(tagger: Tagger): boolean {
  try {
    return tagger.marginals(["a"]).length > 0;
  } catch (error) {
    if (error instanceof UsageError) return false;
    throw error;
  }
}

/** It throws for a model that needs more than words. */
export function factsOf(tagger: Tagger): ModelFacts {
  tagger.tagText("a");
  const { target, credit, language } = tagger.contents;
  const described = language?.tagset.filter(({ tag }) => tagger.labels.includes(tag)) ?? [];
  const tagset = joinTagsets(described, undescribed(tagger.labels.toSorted()));
  return { kind: tagger.kind, tagset, hasProbabilities: hasProbabilities(tagger), target, credit };
}

export async function useModel(data?: string): Promise<ModelFacts | undefined> {
  const loading = data === undefined ? Promise.resolve(undefined) : load(fromBase64(data));
  held = loading.catch(() => undefined);
  const tagger = await loading;
  return tagger && factsOf(tagger);
}

/** A tag that the model has yet to learn can be no hint to it. */
export function hintsOf({ labels }: Tagger, tokens: readonly Token[]): (string | undefined)[] {
  return tokens.map(({ tag }) => (tag !== undefined && labels.includes(tag) ? tag : undefined));
}

function guessTags(tagger: Tagger, words: string[], hints?: (string | undefined)[]): Guess[] {
  const marginals = hasProbabilities(tagger) ? tagger.marginals(words, { hints }) : undefined;
  return tagger.tag(words, { hints }).map((tag, at) => ({ tag, probability: marginals?.[at][tag] }));
}

export async function suggest(tokens: Token[], selected: number): Promise<Suggestion> {
  const tagger = await held;
  if (!tagger) return { guesses: [], choices: [] };
  const words = tokens.map(({ word }) => word);
  const hints = hintsOf(tagger, tokens);
  const others = { hints: hints.with(selected, undefined) };
  const choices = hasProbabilities(tagger)
    ? Object.entries(tagger.marginals(words, others)[selected])
        .filter(([, probability]) => probability > 0)
        .sort(([, first], [, second]) => second - first)
        .slice(0, MOST_CHOICES)
        .map(([tag, probability]) => ({ tag, probability }))
    : [{ tag: tagger.tag(words, others)[selected] }];
  return { guesses: guessTags(tagger, words, hints), choices };
}

/** The words of a multiword token stay together only if they spell it: "de" and "el" would not make "del". */
function touches(token: TextToken, next: TextToken | undefined): boolean {
  if (next?.start !== token.end) return false;
  const sharesToken = token.multiword !== undefined && token.multiword === next.multiword;
  return !sharesToken || (token.word === token.text && next.word === next.text);
}

export function tokensOf(sentence: readonly TextToken[]): Token[] {
  return sentence.map((token, at) => ({
    word: token.word ?? token.text,
    isJoined: touches(token, sentence[at + 1]),
  }));
}

/** The library says so as it starts on a stream. */
async function isForeignTo(tagger: Tagger, text: string): Promise<boolean> {
  const notices: string[] = [];
  const onNotice = (notice: string): number => notices.push(notice);
  for await (const _ of tagStream(tagger, [text], { format: "text", threads: 1, onNotice })) break;
  return notices.some((notice) => notice.includes("letters"));
}

export async function tagTyped(text: string): Promise<TypedText | undefined> {
  const tagger = await held;
  if (!tagger) return undefined;
  const typed: TypedText = { sentences: [], furtherTokens: 0, isForeign: await isForeignTo(tagger, text) };
  let room = MOST_TYPED_TOKENS;
  for (const sentence of tagger.tagText(text)) {
    // Only a first sentence that is too long by itself is shown in part.
    const shown = sentence.length <= room || room === MOST_TYPED_TOKENS ? Math.min(sentence.length, room) : 0;
    room -= sentence.length;
    typed.furtherTokens += sentence.length - shown;
    if (shown === 0) continue;
    const words = sentence.map((token) => token.word ?? token.text);
    const guesses = guessTags(tagger, words).slice(0, shown);
    typed.sentences.push({ tokens: tokensOf(sentence.slice(0, shown)), guesses });
  }
  return typed;
}

/** Least certain first. A repeated sentence is named once, and without probabilities none is. */
export async function rank(feed: Feed): Promise<Ranking> {
  const [tagger, sentences] = await Promise.all([held, drain(feed)]);
  if (!tagger) return { ids: [], isForeign: false };
  const words = sentences.map(wordsOf);
  const reviewed = hasProbabilities(tagger) ? leastCertain(tagger, words) : [];
  return {
    ids: reviewed.map(({ number }) => sentences[number - 1].id),
    isForeign: await isForeignTo(tagger, words.slice(-100).flat().join(" ")),
  };
}

export async function measure(): Promise<Speed | undefined> {
  const tagger = await held;
  return tagger && measureSpeed(tagger);
}
