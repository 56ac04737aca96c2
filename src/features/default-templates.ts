/** Features of the words alone that suit any script. */
const WORD_TEMPLATES = `
Ubias
Uword:%x[0,0]
Ulower-2:%lower[-2,0]
Ulower-1:%lower[-1,0]
Ulower+0:%lower[0,0]
Ulower+1:%lower[1,0]
Ulower+2:%lower[2,0]
Ubefore:%lower[-1,0] %lower[0,0]
Uafter:%lower[0,0] %lower[1,0]
Uprefix1:%lower.prefix[0,0,1]
Uprefix2:%lower.prefix[0,0,2]
Uprefix3:%lower.prefix[0,0,3]
Uprefix4:%lower.prefix[0,0,4]
Uprefix5:%lower.prefix[0,0,5]
Uprefix6:%lower.prefix[0,0,6]
Usuffix1:%lower.suffix[0,0,1]
Usuffix2:%lower.suffix[0,0,2]
Usuffix3:%lower.suffix[0,0,3]
Usuffix4:%lower.suffix[0,0,4]
Usuffix5:%lower.suffix[0,0,5]
Usuffix6:%lower.suffix[0,0,6]
Uending2-1:%lower.suffix[-1,0,2]
Uending2+1:%lower.suffix[1,0,2]
Uending3-1:%lower.suffix[-1,0,3]
Uending3+1:%lower.suffix[1,0,3]
Ushape:%shape[0,0]
UshapePrefix2:%shape[0,0] %lower.prefix[0,0,2]
UshapePrefix3:%shape[0,0] %lower.prefix[0,0,3]
UshapeSuffix1:%shape[0,0] %lower.suffix[0,0,1]
UshapeSuffix2:%shape[0,0] %lower.suffix[0,0,2]
UshapeSuffix3:%shape[0,0] %lower.suffix[0,0,3]
Ulength:%length[0,0] %lower.suffix[0,0,1]
B
`;

/** The templates among those that look most closely at spelling. */
export const FINE_SPELLING = /^U(prefix[56]|suffix6|ending2|shapePrefix|shapeSuffix|length)/;

/**
 * For the SVM, whose kernel joins every two features itself and takes time with the square of their number. So
 * the joined and the longest affixes are left out.
 */
export const KERNEL_WORD_TEMPLATES = `${WORD_TEMPLATES.replace(new RegExp(`${FINE_SPELLING.source}.*\n`, "gm"), "")}Ushape-1:%shape[-1,0]
Ushape+1:%shape[1,0]
`;

/** The default templates for a corpus: the word's, and each further column at -1 to +1. */
export function defaultTemplates(columnCount: number, wordTemplates = WORD_TEMPLATES): string {
  let text = wordTemplates;
  for (let column = 1; column < columnCount; column++) {
    const [before, here, after] = [-1, 0, 1].map((offset) => `%x[${offset},${column}]`);
    const macros = [before, here, after, `${before} ${here}`, `${here} ${after}`];
    text += macros.map((macro, index) => `Ucolumn${column}.${index}:${macro}\n`).join("");
  }
  return text;
}

/** What the analyser says of the word. The default templates gain these when the language pack has dictionaries. */
export const MORPHOLOGY_TEMPLATES = `Uroot:%root[0,0]
UrootTag:%rootTag[0,0]
Uprefixes:%prefixes[0,0]
Usuffixes:%suffixes[0,0]
UchangesTag:%changesTag[0,0]
UmorphTag:%morphTag[0,0]
`;
