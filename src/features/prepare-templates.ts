/** The trainer's side of word-knowledge.ts: from a `template` option to all that feature extraction needs. */
import type { Corpus } from "../corpus/corpus.ts";
import { MORPHOLOGY_FUNCTION_NAMES } from "../morphology/features.ts";
import { morphologyFor } from "../morphology/induce.ts";
import type { LanguagePack } from "../morphology/pack.ts";
import { defaultTemplates, MORPHOLOGY_TEMPLATES } from "./default-templates.ts";
import type { FieldFunctions } from "./functions.ts";
import { parseTemplates, type Template } from "./templates.ts";
import { functionsWith, type WordKnowledge } from "./word-knowledge.ts";

/** The Kokborok paper's threshold: a frequent word occurs more often than this. */
const FREQUENT_ABOVE = 10;

export interface PreparedTemplates {
  templates: Template[];
  /** To train with. */
  functions: FieldFunctions;
  /** To store in the model: `functionsWith(knowledge)` gives the decoder the same functions. */
  knowledge: WordKnowledge;
}

function frequentWords({ types, tokens }: Corpus): string[] {
  const [words] = types.columns;
  const typeCounts = new Int32Array(words.length);
  for (const type of tokens) typeCounts[type]++;
  const counts = new Map<string, number>();
  for (const [type, word] of words.entries()) {
    const lower = word.toLowerCase();
    counts.set(lower, (counts.get(lower) ?? 0) + typeCounts[type]);
  }
  return [...counts].filter(([, count]) => count > FREQUENT_ABOVE).map(([word]) => word);
}

/** Parses `source`, or else the default templates, and learns whatever their functions need to know. */
export function prepareTemplates(
  source: string | undefined,
  corpus: Corpus,
  language?: LanguagePack,
  wordTemplates?: string,
): PreparedTemplates {
  const columnCount = corpus.types.columns.length;
  const defaults =
    defaultTemplates(columnCount, wordTemplates) + (language?.morphology ? MORPHOLOGY_TEMPLATES : "");
  const templates = parseTemplates(source ?? defaults, columnCount, functionsWith());
  const used = new Set(templates.flatMap(({ macros }) => macros.flatMap(({ functions }) => functions)));
  const knowledge: WordKnowledge = {};
  if (used.has("frequent")) knowledge.frequent = frequentWords(corpus);
  if (MORPHOLOGY_FUNCTION_NAMES.some((name) => used.has(name.toLowerCase())))
    knowledge.morphology = morphologyFor(corpus, language);
  return { templates, functions: functionsWith(knowledge), knowledge };
}
