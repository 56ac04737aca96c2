import { LimitError } from "../../errors.ts";
import { LIMITS } from "../../limits.ts";
import type { AttributeIndex } from "./fit-weights.ts";

/** Refuses a model past the limit before its weights are allocated, naming the template that gives most. */
export function checkSize(
  { lists, sources }: AttributeIndex,
  sizeOf: (attribute: number, isTransition: boolean) => number,
): void {
  const whole = {
    name: "the tokens' attributes",
    areTransitions: false,
    start: 0,
    end: lists.attributeCount,
  };
  const sizes = (sources ?? [whole]).map(({ name, areTransitions, start, end }) => {
    let size = 0;
    for (let attribute = start; attribute < end; attribute++) size += sizeOf(attribute, areTransitions);
    return { size, name };
  });
  const total = sizes.reduce((sum, { size }) => sum + size, 0);
  if (total <= LIMITS.weights) return;
  const { size, name } = sizes.reduce((largest, other) => (other.size > largest.size ? other : largest));
  const [all, limit, most] = [total, LIMITS.weights, size].map((count) => count.toLocaleString("en"));
  throw new LimitError(
    `the model would have ${all} weights, too many for memory (the limit is ${limit}); ${most} come from ` +
      `${name}, so drop ${sources ? "that" : "some"} or raise the minimum count`,
  );
}
