/** Templates spelled out as strings, for people to read. Tagging and training use fingerprints instead. */
import { type FeatureInput, PADDING } from "../../features/feature-set.ts";
import type { FieldFunction, FieldFunctions } from "../../features/functions.ts";
import { type Macro, REACH, type Template } from "../../features/templates.ts";

export interface Expansion {
  name: string;
  isPair: boolean;
}

/** [token] → the attributes that the templates give it, in one sentence. The first token has no pair attribute. */
export function expandSentence(
  templates: readonly Template[],
  functions: FieldFunctions,
  { streams, sentenceStarts }: FeatureInput,
  sentence: number,
): Expansion[][] {
  const first = sentenceStarts[sentence];
  const length = sentenceStarts[sentence + 1] - first;
  const columns = streams.flatMap(({ types, tokens }) => types.columns.map((texts) => ({ texts, tokens })));
  const valueAt = (token: number, { offset, column, size, functions: names }: Macro): string => {
    const at = token + offset;
    if (at < 0) return PADDING[2 * REACH + at];
    if (at >= length) return PADDING[REACH - 1 - (at - length)];
    const { texts, tokens } = columns[column];
    return names.reduce(
      (text, name) => (functions.get(name) as FieldFunction)(text, size),
      texts[tokens[first + at]],
    );
  };
  return Array.from({ length }, (_, token) =>
    templates
      .filter(({ isPair }) => token > 0 || !isPair)
      .map(({ literals, macros, isPair }) => ({
        name: macros.reduce(
          (name, macro, index) => name + valueAt(token, macro) + literals[index + 1],
          literals[0],
        ),
        isPair,
      })),
  );
}
