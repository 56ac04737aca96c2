/** What the tags that an input already has say to the tagger. */
import { UNLABELLED } from "../../corpus/corpus.ts";
import { findLabel } from "../../corpus/targets.ts";
import type { Hint } from "../../taggers/tagging/constraints.ts";
import type { KnownValues } from "../../taggers/targets/annotator.ts";
import type { Block } from "../format.ts";
import { unknownTagError } from "../lexicon.ts";

const isFree = (name: string): boolean => name === "_" || name === "?";

/** [token] → what its tag in the input says: the tag itself, a choice such as `A|B`, or with `_` or `?` nothing. */
export function hintsOf({ labels: given, labelNames, lineOf }: Block, labels: readonly string[]): Hint[] {
  const hints = new Map<number, Hint>([[UNLABELLED, undefined]]);
  const hintOf = (name: string, token: number): Hint => {
    if (findLabel(labels, name) >= 0) return name;
    if (isFree(name)) return undefined;
    const unknown = name.split("|").find((tag) => findLabel(labels, tag) < 0);
    if (unknown !== undefined) throw unknownTagError(unknown, labels, { line: lineOf(token) });
    return name.split("|");
  };
  return Array.from(given, (label, token) => {
    if (!hints.has(label)) hints.set(label, hintOf(labelNames[label], token));
    return hints.get(label);
  });
}

/** [token] → its values in the same sentences, as read for each target that the input has. */
export function knownValuesOf(
  blocks: (Block | undefined)[],
  tokenCount: number,
): (KnownValues | undefined)[] {
  return Array.from({ length: tokenCount }, (_, token) => {
    const values = blocks.map((block) => {
      const name = block?.labelNames[block.labels[token]];
      return name === undefined || isFree(name) ? undefined : name;
    });
    return values.some((value) => value !== undefined) ? values : undefined;
  });
}
