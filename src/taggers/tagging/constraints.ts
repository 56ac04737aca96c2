import { findLabel } from "../../corpus/targets.ts";
import { InputError } from "../../errors.ts";
import type { Allowed } from "../../words/batch.ts";

/** What is known of one token's tag: the tag itself, the tags it may take, or nothing. */
export type Hint = string | readonly string[] | null | undefined;

/** Words, each with the tags it may take. */
export type Lexicon =
  Iterable<readonly [string, readonly string[]]> | Readonly<Record<string, readonly string[]>>;

export function labelIdsOf(
  tags: string | readonly string[],
  labels: readonly string[],
  owner: string,
): number[] {
  return (typeof tags === "string" ? [tags] : tags).map((tag) => {
    const label = findLabel(labels, tag);
    if (label < 0)
      throw new InputError(`${owner} names the tag "${tag}", which is not one of the model's tags`);
    return label;
  });
}

/** The distinct labels, in order. */
export function ascending(labels: number[]): number[] {
  return [...new Set(labels)].sort((first, second) => first - second);
}

/** A lexicon as the model stores it. Entries for one word, however it is spelled, are merged. */
export function packLexicon(
  entries: Iterable<readonly [string, readonly string[]]>,
  labels: readonly string[],
  spell: (word: string) => string,
): [string, number[]][] {
  const merged = new Map<string, number[]>();
  for (const [word, tags] of entries) {
    const ids = labelIdsOf(tags, labels, `the lexicon's entry for "${word}"`);
    merged.set(spell(word), ascending([...(merged.get(spell(word)) ?? []), ...ids]));
  }
  return [...merged];
}

/** Each token's allowed labels, ascending and distinct: its hint if it has one, or else its word's entry. */
export function allowedLabels(
  tokenCount: number,
  labels: readonly string[],
  hints: readonly Hint[] | undefined,
  entryOf: (token: number) => number[] | undefined,
): Allowed {
  const starts = new Int32Array(tokenCount + 1);
  const allowed: number[] = [];
  for (let token = 0; token < tokenCount; token++) {
    const hint = hints?.[token];
    const ids = hint?.length ? ascending(labelIdsOf(hint, labels, "a hint")) : entryOf(token);
    if (ids) for (const label of ids) allowed.push(label);
    starts[token + 1] = allowed.length;
  }
  return { starts, labels: Int32Array.from(allowed) };
}
