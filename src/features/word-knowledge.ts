/** Template functions that need more than the word's spelling. Trainers get theirs from prepareTemplates. */
import { morphologyFunctions } from "../morphology/features.ts";
import type { Morphology } from "../morphology/pack.ts";
import { BUILT_IN_FUNCTIONS, type FieldFunction, type FieldFunctions } from "./functions.ts";

/** Plain data for the model to store. A field is present only if the model's templates use it. */
export interface WordKnowledge {
  /** The training corpus's frequent words, in lower case. */
  frequent?: string[];
  morphology?: Morphology;
}

/** The built-in functions, and those that read `knowledge`. Saved models name these, so they must never change. */
export function functionsWith(knowledge: WordKnowledge = {}): FieldFunctions {
  const frequent = new Set(knowledge.frequent);
  const own: [string, (text: string) => string][] = [
    ["frequent", (text) => (frequent.has(text.toLowerCase()) ? "1" : "0")],
    ...morphologyFunctions(knowledge.morphology),
  ];
  // The parser ignores the case of names.
  const named = own.map(
    ([name, operation]) => [name.toLowerCase(), { takesSize: false, operation }] as const,
  );
  return new Map<string, FieldFunction>([...BUILT_IN_FUNCTIONS, ...named]);
}
