/** The hybrid tagger's features. In these templates a column is given by name, in braces. */
import { defaultTemplates } from "../../features/default-templates.ts";
import type { Advisers } from "./model.ts";
import { PROFILE_COLUMNS } from "./profiler.ts";

const PROFILE_TEMPLATES = `
Utags-1:%x[-1,{tags}]
Utags+0:%x[0,{tags}]
Utags+1:%x[1,{tags}]
Utop+0:%x[0,{top}] %x[0,{trust}]
Utop+2:%x[2,{top}]
${PROFILE_COLUMNS.slice(PROFILE_COLUMNS.indexOf("second"))
  .map((name) => `U${name}:%x[0,{${name}}]`)
  .join("\n")}
`;

const HELD_TEMPLATES = `
Uheld-2:%x[-2,{held}]
Uheld-1:%x[-1,{held}]
Uheld+0:%x[0,{held}]
Uheld+1:%x[1,{held}]
Uheld+2:%x[2,{held}]
Uheld-2-1:%x[-2,{held}] %x[-1,{held}]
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

/** The template text of each CRF that is to be trained. Their weights are then averaged. */
export function templateSets(
  featureSet: string,
  columnCount: number,
  { wordTags, held }: Advisers,
): string[] {
  const plain = defaultTemplates(columnCount);
  const sets =
    featureSet === "khasi"
      ? [KHASI_TEMPLATES]
      : [plain, plain + PROFILE_TEMPLATES + (held ? HELD_TEMPLATES : "")];
  const added: string[] = [...(wordTags ? PROFILE_COLUMNS : []), "held"];
  return sets.map((text) =>
    text.replace(/\{(\w+)\}/g, (_, name) => String(columnCount + added.indexOf(name))),
  );
}
