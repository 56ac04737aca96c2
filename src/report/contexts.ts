import type { Occurrence } from "../evaluation/contexts.ts";
import type { Context } from "./cells.ts";

/** A word's first letter. Unicode keeps the blocks in the group for scripts that run from right to left. */
const FIRST_LETTER =
  /(?=\p{L})(?:([\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}])|.)\S*/gu;

/** How many words run each way. */
function directionsIn({ before, word, after }: Occurrence): { leftward: number; rightward: number } {
  const counts = { leftward: 0, rightward: 0 };
  for (const [, letter] of `${before} ${word} ${after}`.matchAll(FIRST_LETTER))
    counts[letter ? "leftward" : "rightward"]++;
  return counts;
}

/**
 * The cells for a table's occurrences. A context is cut from the middle of a sentence, so its first letter does not
 * tell its direction. One that mixes directions runs from right to left if most of its words do, or most of the table's.
 */
export function contextsOf(occurrences: Occurrence[]): Context[] {
  const directions = occurrences.map(directionsIn);
  const mostlyLeftward =
    directions.reduce((lead, { leftward, rightward }) => lead + leftward - rightward, 0) > 0;
  return occurrences.map(({ before, word, after }, index) => {
    const { leftward, rightward } = directions[index];
    const rightToLeft = leftward > 0 && (mostlyLeftward || leftward >= rightward);
    return { before, word, after, ...(rightToLeft && { rightToLeft }) };
  });
}
