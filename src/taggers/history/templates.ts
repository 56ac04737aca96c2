import type { Corpus } from "../../corpus/corpus.ts";
import { InputError } from "../../errors.ts";
import { type PreparedTemplates, prepareTemplates } from "../../features/prepare-templates.ts";
import type { LanguagePack } from "../../morphology/pack.ts";

/** As `prepareTemplates`, less the B templates, whose work the earlier labels do. */
export function classifierTemplates(
  source: string | undefined,
  corpus: Corpus,
  language?: LanguagePack,
  wordTemplates?: string,
): PreparedTemplates {
  const prepared = prepareTemplates(source, corpus, language, wordTemplates);
  const templates = prepared.templates.filter(({ isTransition }) => !isTransition);
  if (templates.length > 0) return { ...prepared, templates };
  throw new InputError("this tagger reads only U templates; write one, such as U00:%x[0,0]", {
    file: "template",
  });
}
