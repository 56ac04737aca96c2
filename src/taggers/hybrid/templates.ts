/** The hybrid tagger's features. In these templates a column is given by name, in braces. */
import { defaultTemplates, FINE_SPELLING, MORPHOLOGY_TEMPLATES } from "../../features/default-templates.ts";
import { parseTemplates, type Template } from "../../features/templates.ts";
import { functionsWith } from "../../features/word-knowledge.ts";
import { PROFILE_COLUMNS } from "../../words/profiler.ts";
import { addedColumns } from "./columns.ts";
import type { Evidence } from "./model.ts";

/** A coarse tag is the longest opening of which there are at most this many for each tag. */
const COARSE_SHARE = 1 / 3;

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

/**
 * For tags with parts, most of which are rare. Their openings are commoner, and hold the category and often the gender,
 * which a word shares with its kin. Those say what its ending means.
 */
function coarseTemplates(labels: readonly string[]): string {
  const openings = (size: number): number => new Set(labels.map((label) => label.slice(0, size))).size;
  let size = 1;
  while (openings(size + 1) <= COARSE_SHARE * labels.length) size++;
  const [kin, top] = ["kinTag", "top"].map((column) => `%prefix[0,{${column}},${size}]`);
  return `
UcoarseKin:${kin}
UcoarseKinSuffix1:${kin} %lower.suffix[0,0,1]
UcoarseKinSuffix2:${kin} %lower.suffix[0,0,2]
UcoarseTop:${top}
UcoarseTopSuffix1:${top} %lower.suffix[0,0,1]
`;
}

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

const CASE_TEMPLATES = `
Ucase:%x[0,{case}]
`;

const LIST_TEMPLATES = `
Ulisted-1:%x[-1,{listed}]
Ulisted+0:%x[0,{listed}]
Ulisted+1:%x[1,{listed}]
Ucategory:%x[0,{listed1}]
Ucategory:%x[0,{listed2}]
Ucategory:%x[0,{listed3}]
`;

/** For the columns of one embedding, whose names open with "source". */
const CLASS_TEMPLATES = [-1, 0, 1]
  .map((offset) => {
    const at = offset < 0 ? offset : `+${offset}`;
    return `
UsourceBroad${at}:%prefix[${offset},{sourceClass},2]
UsourceClass${at}:%x[${offset},{sourceClass}]
UsourceTag${at}:%x[${offset},{sourceTag}]
`;
  })
  .join("");

const PREDICTED_TEMPLATES = `
UsourceFirst-1:%x[-1,{sourceFirst}]
UsourceFirst+0:%x[0,{sourceFirst}]
UsourceFirst+1:%x[1,{sourceFirst}]
UsourceSecond:%x[0,{sourceSecond}]
`;

/** For `fast`, in place of the profiles and the base tagger. */
const FAST_TEMPLATES = `
Ushape-1:%shape[-1,0]
Ushape+1:%shape[1,0]
Uending2+2:%lower.suffix[2,0,2]
Uword-1:%x[-1,0]
UshapeSuffix1+1:%shape[1,0] %lower.suffix[1,0,1]
Ulikely-1:%x[-1,{likely}]
Ulikely+1:%x[1,{likely}]
Ulikely+2:%x[2,{likely}]
Ulikely-1word:%x[-1,{likely}] %lower[0,0]
Ulikely+1word:%x[1,{likely}] %lower[0,0]
`;

/** What `fast` leaves out. Each position that is read costs time at every token, and each template at every new word. */
const SLOW = /^U(lower-2|prefix[56]|\w+Broad[-+]1):/;

export const FEATURE_SETS = ["full", "fast", "khasi"] as const;

/** The templates, and the subsets of them that are worth training apart. */
export function hybridTemplates(
  featureSet: (typeof FEATURE_SETS)[number],
  columnCount: number,
  evidence: Evidence,
  hasCoarseTags = false,
): { templates: Template[]; subsets?: Template[][] } {
  const added = addedColumns(evidence).flat();
  const parse = (text: string): Template[] =>
    parseTemplates(
      text.replace(/\{(\w+)\}/g, (_, name) => String(columnCount + added.indexOf(name))),
      columnCount + added.length,
      functionsWith(),
    );
  const ifAdded = (column: string, text: string): string => (added.includes(column) ? text : "");
  const outside =
    ifAdded("case", CASE_TEMPLATES) +
    ifAdded("listed", LIST_TEMPLATES) +
    ["raw", "vector"]
      .map((name) =>
        (ifAdded(`${name}Class`, CLASS_TEMPLATES) + ifAdded(`${name}First`, PREDICTED_TEMPLATES)).replaceAll(
          "source",
          name,
        ),
      )
      .join("");
  const coarse = hasCoarseTags ? ifAdded("kinTag", coarseTemplates(evidence.labels)) : "";
  const isKhasi = featureSet === "khasi";
  const plain = isKhasi
    ? KHASI_TEMPLATES + outside
    : defaultTemplates(columnCount) + (evidence.knowledge ? MORPHOLOGY_TEMPLATES : "") + outside + coarse;
  const learned =
    (featureSet === "fast" ? FAST_TEMPLATES : PROFILE_TEMPLATES) + ifAdded("held", BASE_TEMPLATES);
  const templates = parse(plain + (isKhasi ? "" : learned)).filter(
    ({ text }) => !(evidence.lacksGuesses && text.startsWith("Uguess")),
  );
  const plainCount = parse(plain).length;
  if (featureSet === "fast") return { templates: templates.filter(({ text }) => !SLOW.test(text)) };
  // The guesses stand in for the fine spelling. Trained beside them, it only dilutes the context.
  const profiled = templates.filter(({ text }) => evidence.lacksGuesses || !FINE_SPELLING.test(text));
  const subsets = [profiled, templates.slice(0, plainCount)];
  return { templates, subsets };
}
