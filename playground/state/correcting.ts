/** What the user can do to the sentence at hand. */
import { batch, computed } from "@preact/signals";
import { amendToken, joinSentences, joinTokens, rewriteToken, splitSentence } from "../work/sentences.ts";
import { joinTagsets, undescribed } from "../work/tagset.ts";
import type { Sentence, Work } from "../work/work.ts";
import type { Guess } from "../worker/model.ts";
import { advice, advise, tagset } from "./models.ts";
import {
  confirmed,
  current,
  currentIndex,
  failure,
  goTo,
  nextId,
  queue,
  ranking,
  say,
  select,
  selected,
  sentences,
  skipped,
  work,
} from "./store.ts";
import { change } from "./undo.ts";

const DOUBTFUL_BELOW = 0.9;

export const isDoubtful = (guess?: Guess): boolean => !guess || (guess.probability ?? 1) < DOUBTFUL_BELOW;

/** [token] → the model's guess. The last ones stand until new ones come, so that nothing flickers. */
export const guesses = computed(() => {
  const [now, then] = [current.value, advice.value?.sentence];
  return now?.id === then?.id && now?.tokens.length === then?.tokens.length
    ? (advice.value?.guesses ?? [])
    : [];
});

let turns: Promise<void> = Promise.resolve();

/** Keys may come faster than the model answers, so each action waits for those before it. */
export function inTurn(action: (sentence: Sentence, token: number) => void | Promise<void>): void {
  turns = turns.then(() => current.value && action(current.value, selected.value)).catch(reportError);
}

async function awaitAdvice(): Promise<void> {
  if (advice.value?.sentence !== current.value || advice.value?.token !== selected.value) await advise();
}

/** Puts sentences in the place of `count`, from the current one on. */
function replace(name: string, parts: Sentence[], count = 1, rest?: Partial<Work>): void {
  const all = sentences.value.toSpliced(currentIndex.value, count, ...parts);
  change(name, { sentences: all, place: parts[0]?.id ?? null, ...rest });
}

function recut(name: string, parts: Sentence[], count = 1): void {
  const old = sentences.value.slice(currentIndex.value, currentIndex.value + count);
  replace(name, parts, count);
  say(`Finished ${name}.`);
  // As news, this would give way to the training that follows.
  if (old.some(({ conllu }) => conllu) && parts.some(({ conllu }) => !conllu))
    failure.value =
      "The sentence has lost its other CoNLL-U columns and comments, which were for the old words. Undo brings them back.";
}

/** A tag that is new to the user's tagset brings the model's with it, so their descriptions outlast that model. */
function listing(tags: readonly (string | undefined)[]): Partial<Work> {
  const listed = new Set(work.value.tagset.map(({ tag }) => tag));
  const added = tags.filter((tag): tag is string => tag !== undefined && !listed.has(tag));
  return added.length > 0 ? { tagset: joinTagsets(tagset.value, undescribed(added)) } : {};
}

export function setTag(sentence: Sentence, token: number, tag: string): void {
  const { word } = sentence.tokens[token];
  const next = sentence.tokens[token + 1];
  batch(() => {
    replace(`tagging “${word}” as ${tag}`, [amendToken(sentence, token, { tag })], 1, listing([tag]));
    if (next && next.tag === undefined && !guesses.value[token + 1]) select(token + 1);
    say(`“${word}” is now ${tag}.`);
  });
}

export async function takeChoice(sentence: Sentence, token: number, place: number): Promise<void> {
  await awaitAdvice();
  const choice = advice.value?.choices[place];
  if (choice && sentence === current.value) setTag(sentence, token, choice.tag);
}

export function clearTag(sentence: Sentence, token: number): void {
  const { word, tag } = sentence.tokens[token];
  if (tag === undefined) return;
  replace(`clearing the tag of “${word}”`, [amendToken(sentence, token, { tag: undefined })]);
  say(`“${word}” is left to the model.`);
}

export async function selectDoubtful({ tokens }: Sentence, token: number, step: 1 | -1): Promise<void> {
  await awaitAdvice();
  for (let at = token + step; tokens[at]; at += step)
    if (tokens[at].tag === undefined && isDoubtful(guesses.value[at])) return select(at);
  say(`No doubtful word comes ${step > 0 ? "after" : "before"} this one.`);
}

/** The sentence before or after this one, among those of its status. */
export function neighbourOf(sentence: Sentence, step: 1 | -1): Sentence | undefined {
  const list = { open: queue, confirmed, skipped }[sentence.status].value;
  return list[list.indexOf(sentence) + step];
}

export function moveOn(sentence: Sentence, step: 1 | -1): void {
  goTo((neighbourOf(sentence, step) ?? sentence).id);
}

function settle(name: string, old: Sentence, settled: Sentence): void {
  const next = neighbourOf(old, 1)?.id ?? null;
  batch(() => {
    replace(name, [settled], 1, { place: next, ...listing(settled.tokens.map(({ tag }) => tag)) });
    goTo(next);
  });
}

export async function confirm(sentence: Sentence): Promise<void> {
  if (sentence.status === "confirmed") return moveOn(sentence, 1);
  await awaitAdvice();
  if (sentence !== current.value) return;
  const tokens = sentence.tokens.map((token, at) => ({ ...token, tag: token.tag ?? guesses.value[at]?.tag }));
  const bare = tokens.findIndex(({ tag }) => tag === undefined);
  if (bare >= 0) {
    select(bare);
    return say(`“${tokens[bare].word}” has no tag yet. Every word needs one.`);
  }
  settle("confirming a sentence", sentence, { ...sentence, tokens, status: "confirmed" });
  say(`Confirmed. That makes ${confirmed.value.length.toLocaleString("en")}.`);
}

export function skip(sentence: Sentence): void {
  settle("skipping a sentence", sentence, { ...sentence, status: "skipped" });
  say("Skipped. The model will not learn from that sentence.");
}

export function reopen(sentence: Sentence): void {
  replace("reopening a sentence", [{ ...sentence, status: "open" }]);
  say("This sentence is to be checked again.");
}

export function rewrite(sentence: Sentence, token: number, text: string): void {
  const rewritten = rewriteToken(sentence, token, text);
  if (rewritten === sentence) return;
  batch(() => {
    recut(`editing “${sentence.tokens[token].word}”`, rewritten.tokens.length > 0 ? [rewritten] : []);
    goTo(sentence.id, token);
  });
}

export function joinWords(sentence: Sentence, token: number): void {
  recut("joining two words", [joinTokens(sentence, token)]);
}

export function startSentence(sentence: Sentence, token: number): void {
  const id = nextId(sentences.value);
  batch(() => {
    recut("splitting a sentence", splitSentence(sentence, token, id));
    select(token - 1);
    ranking.value = ranking.value.flatMap((each) => (each === sentence.id ? [each, id] : each));
  });
}

export function joinNextSentence(sentence: Sentence): void {
  recut("joining two sentences", [joinSentences(sentence, sentences.value[currentIndex.value + 1])], 2);
}
