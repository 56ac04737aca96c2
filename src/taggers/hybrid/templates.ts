/** The hybrid tagger's features. In these templates a column is given by name, in braces. */
import { defaultTemplates, FINE_SPELLING } from "../../features/default-templates.ts";
import { MORPHOLOGY_TEMPLATES } from "../../features/paper-templates.ts";
import { parseTemplates, type Template } from "../../features/templates.ts";
import { functionsWith } from "../../features/word-knowledge.ts";
import { PROFILE_COLUMNS } from "../../words/profiler.ts";
import type { Evidence } from "./model.ts";

const PROFILE_TEMPLATES = `
Utags-1:%x[-1,{tags}]
Utags+0:%x[0,{tags}]
Utags+1:%x[1,{tags}]
Uguess-1:%x[-1,{guess1}]
Uguess+1:%x[1,{guess1}]
Ushape-1:%shape[-1,0]
Ushape+1:%shape[1,0]
Utop+0:%x[0,{top}] %x[0,{trust}]
Utop+2:%x[2,{top}]
${PROFILE_COLUMNS.slice(PROFILE_COLUMNS.indexOf("second"))
  .map((name) => `U${name}:%x[0,{${name}}]`)
  .join("\n")}
`;

const BASE_TEMPLATES = `
Uheld-1:%x[-1,{held}]
Uheld+0:%x[0,{held}]
Uheld+1:%x[1,{held}]
Uheld+2:%x[2,{held}]
Uheld-1+1:%x[-1,{held}] %x[1,{held}]
Uheld+1+2:%x[1,{held}] %x[2,{held}]
Uheld-1word:%x[-1,{held}] %lower[0,0]
Uheld+1word:%x[1,{held}] %lower[0,0]
`;

/** Tham's hybrid Khasi tagger. A word outside the sentence reads as its edge, which marks the first and last words. */
const KHASI_TEMPLATES = `
Ucapital:%capital[0,0]
Uprefix2:%prefix[0,0,2]
Uprefix3:%prefix[0,0,3]
Uprefix4:%prefix[0,0,4]
Uword-1:%x[-1,0]
Uword+0:%x[0,0]
Uword+1:%x[1,0]
Uheld-1:%x[-1,{held}]
B
`;

/** The templates, and the subsets of them that are worth training apart. */
export function hybridTemplates(
  isKhasi: boolean,
  columnCount: number,
  { wordTags, base, knowledge }: Evidence,
): { templates: Template[]; subsets: Template[][] } {
  const added: string[] = [...(wordTags ? PROFILE_COLUMNS : []), "held"];
  const parse = (text: string): Template[] =>
    parseTemplates(
      text.replace(/\{(\w+)\}/g, (_, name) => String(columnCount + added.indexOf(name))),
      columnCount + added.length,
      functionsWith(),
    );
  const plain = isKhasi
    ? KHASI_TEMPLATES
    : defaultTemplates(columnCount) + (knowledge ? MORPHOLOGY_TEMPLATES : "");
  const learned = isKhasi ? "" : (wordTags ? PROFILE_TEMPLATES : "") + (base ? BASE_TEMPLATES : "");
  const templates = parse(plain + learned);
  const plainCount = parse(plain).length;
  // The profiles stand in for the fine spelling. Trained beside them, it only dilutes the context.
  const subsets = [templates.filter(({ text }) => !FINE_SPELLING.test(text)), templates.slice(0, plainCount)];
  return { templates, subsets };
}
