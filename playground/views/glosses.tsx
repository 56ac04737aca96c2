/** How words and their tags are drawn. */
import { computed } from "@preact/signals";
import type { JSX } from "preact";
import { isDoubtful } from "../state/correcting.ts";
import { tagset } from "../state/models.ts";
import { chance } from "../wording.ts";
import { directionOf } from "../work/sentences.ts";
import type { Token } from "../work/work.ts";
import type { Guess } from "../worker/model.ts";

/** Steps of this angle keep any number of hues apart. */
const GOLDEN_ANGLE = 137.5;

const hues = computed(() => new Map(tagset.value.map(({ tag }, at) => [tag, at * GOLDEN_ANGLE + 250])));

export function TagName({ tag }: { tag: string }): JSX.Element {
  return (
    <bdi class="tag" style={{ "--hue": String(hues.value.get(tag) ?? 250) }}>
      {tag}
    </bdi>
  );
}

/** Whose tag a token has, as a class of the style sheet. */
export function standingOf({ tag }: Token, guess?: Guess): string {
  if (tag !== undefined) return "given";
  return isDoubtful(guess) ? "doubtful" : "likely";
}

/** A word with its tag under it. */
export function Gloss({ token, guess }: { token: Token; guess?: Guess }): JSX.Element {
  const tag = token.tag ?? guess?.tag;
  const probability = token.tag === undefined ? guess?.probability : undefined;
  return (
    <>
      <bdi class="word">{token.word}</bdi>{" "}
      {tag === undefined ? (
        <span class="blank" role="img" aria-label="no tag">
          ?
        </span>
      ) : (
        <TagName key={tag} tag={tag} />
      )}{" "}
      <span class="chance" dir="ltr">
        {token.tag === undefined ? (
          probability !== undefined && chance(probability)
        ) : (
          <span role="img" aria-label="checked">
            ✓
          </span>
        )}
      </span>
    </>
  );
}

export function GlossedLine({ tokens, guesses }: { tokens: Token[]; guesses?: Guess[] }): JSX.Element {
  return (
    <p class="tokens small" dir={directionOf(tokens)}>
      {tokens.map((token, at) => (
        <span key={at} class={`token ${guesses ? standingOf(token, guesses[at]) : "plain"}`}>
          <Gloss token={token} guess={guesses?.[at]} />
        </span>
      ))}
    </p>
  );
}

export function ForeignHint({ model }: { model?: string }): JSX.Element {
  return (
    <p class="warning" role="status">
      “{model}” knows almost none of these letters, so its tags mean little. Choose another above.
    </p>
  );
}
