/** A sentence a line, as `word<TAG>`. A word and its endings may follow each other with no space: `घर<NN>को<PKO>`. */
import { normalizeTag } from "../corpus/targets.ts";
import type { Format, ParsedSyntax, SyntaxOptions } from "./format.ts";
import { boundaryAfter } from "./lines.ts";
import { type CutRow, inPlace, lineCounter } from "./reading/in-place.ts";
import { looksLikeTag, most, ownTagTest, share } from "./recognition/evidence.ts";
import { splitAtGaps } from "./table.ts";

/** A word and its tag, or else a bare word. */
const TOKEN = /([^ \t\r\n\ufeff]+?)<([^ \t\r\n<>]*)>|[^ \t\r\n\ufeff]+/g;
/** Fewer kinds of tag than this could be markup or code, such as `List<T>`. */
const LEAST_TAGS = 3;

/** Whether most words end in a tag. New tags replace these, so in text to be tagged they must plainly be tags. */
export function hasAngles(lines: string[], options: SyntaxOptions): boolean {
  const words = lines.flatMap(splitAtGaps);
  const tags = words.flatMap((word) => /^(?:<|[^<].*)<([^<>/][^<>]*)>$/.exec(word)?.[1] ?? []);
  if (tags.length <= (options.model ? 0.75 : 0.5) * words.length) return false;
  if (!options.model || share(tags, ownTagTest(options)) > 0.75) return true;
  return new Set(tags).size >= LEAST_TAGS && most(tags, looksLikeTag);
}

function readWords(text: string): CutRow[] {
  const rows: CutRow[] = [];
  const lineAt = lineCounter(text);
  for (const { 0: whole, 1: word = whole, 2: tag, index } of text.matchAll(TOKEN)) {
    const line = lineAt(index);
    const cut = { cutStart: index + word.length, cutEnd: index + whole.length, before: "<", after: ">" };
    rows.push({
      fields: [word],
      tag: normalizeTag(tag),
      line,
      opensSentence: line !== rows.at(-1)?.line,
      ...cut,
    });
  }
  return rows;
}

export const angles: Format = {
  open: (): ParsedSyntax => ({
    columnCount: 1,
    description: "each tag in <> after its word",
    lastBoundary: boundaryAfter(),
    readRows: (text) => inPlace(text, readWords(text)),
  }),
  holds: { tags: true, columns: false, spaces: false },
  writer: (output) =>
    output.eachToken([output.words(([word]) => word), output.tags((tag = "") => `<${tag}>`)], {
      between: " ",
      close: "\n",
    }),
};
