import { UNLABELLED } from "../../corpus/corpus.ts";
import { findLabel } from "../../corpus/targets.ts";
import type { Hint } from "../../taggers/constraints.ts";
import type { Block } from "../block-reader.ts";
import { unknownTagError } from "../lexicon.ts";

/** What stands for no hint, unless the model has such a tag. */
const NO_HINT = ["_", "?"];

/** [token] → what its tag in the input says: the tag itself, a choice such as `A|B`, or nothing. */
export function hintsOf({ labels: given, labelNames, lineOf }: Block, labels: readonly string[]): Hint[] {
  const hints = new Map<number, Hint>([[UNLABELLED, undefined]]);
  const hintOf = (name: string, token: number): Hint => {
    if (findLabel(labels, name) >= 0) return name;
    if (NO_HINT.includes(name)) return undefined;
    const unknown = name.split("|").find((tag) => findLabel(labels, tag) < 0);
    if (unknown !== undefined) throw unknownTagError(unknown, labels, { line: lineOf(token) });
    return name.split("|");
  };
  return Array.from(given, (label, token) => {
    if (!hints.has(label)) hints.set(label, hintOf(labelNames[label], token));
    return hints.get(label);
  });
}
