/** Writes sentences to be corrected. */
import { stringifyCsv } from "#csv";
import { CONLLU_COLUMNS, JOINER } from "../corpus/targets.ts";
import type { Row } from "../formats/format.ts";
import { rowFormatter } from "../formats/write.ts";
import type { ReviewedSentence, ReviewedToken } from "./review.ts";

/** A sentence as CoNLL-U, with the names of its columns and the index of the one to fill. */
export interface ReviewSource {
  words: string[];
  lines: string[];
  names: readonly string[];
  target: number;
  /** [token] → its cells that CoNLL-U has no column for, each as `name=value`. */
  cells?: string[][];
}

/** What an earlier review added, and this one replaces. */
const EARLIER_MARK = /(^|\|)CHECK=\d\.\d\d(\|Or=[^|]*)?$/;
const EARLIER_NOTE = /^# (confidence = \d\.\d{3}$|token \d+ = CHECK=)/;

const oneLine = (text: string): string => text.replace(/[\t\n\r]/g, " ");

let formatConllu: ReturnType<typeof rowFormatter> | undefined;

/** A sentence that came with no more than its words, and perhaps their spacing. */
export function sourceOf(
  words: string[],
  id: number | string,
  target: number,
  spacingOf?: (token: number) => Pick<Row, "gap" | "part">,
): ReviewSource {
  const rows = words.map((word, token) => ({
    fields: [oneLine(word)],
    tag: undefined,
    ...spacingOf?.(token),
  }));
  formatConllu ??= rowFormatter("conllu");
  const lines = formatConllu(rows, 1).split("\n").slice(0, -2).with(0, `# sent_id = ${id}`);
  return { words, lines, names: CONLLU_COLUMNS, target };
}

/** The mark on a token that is less sure than `threshold`, if it is. */
function marksOf({ confidence, alternative }: ReviewedToken, threshold: number): string[] {
  const other = alternative === null ? "" : `|Or=${oneLine(alternative).replaceAll("|", ";")}`;
  return confidence < threshold ? [`CHECK=${confidence.toFixed(2)}${other}`] : [];
}

function writeSentence(sentence: ReviewedSentence, threshold: number, given?: ReviewSource): string {
  const words = sentence.tokens.map(({ text }) => text);
  const source = given ?? sourceOf(words, sentence.number, CONLLU_COLUMNS.indexOf("UPOS"));
  const [id, misc] = ["ID", "MISC"].map((name) => source.names.indexOf(name));
  const notes = [`# confidence = ${sentence.confidence.toFixed(3)}`];
  let next = 0;
  const rows = source.lines
    .map((line) => {
      const cells = line.split("\t");
      if (line[0] === "#" && (id === 0 || cells.length === 1)) return line;
      if (/[-.]/.test(cells[id] ?? "")) return line;
      const token = sentence.tokens[next];
      const marks = [...(source.cells?.[next] ?? [])];
      for (const [name, value] of Object.entries(token.further ?? {})) {
        if (source.names.includes(name)) cells[source.names.indexOf(name)] = oneLine(value);
        else marks.push(`${name}=${oneLine(value).replaceAll("|", ";")}`);
      }
      marks.push(...marksOf(token, threshold));
      next++;
      cells[source.target] = oneLine(token.tag);
      if (misc < 0 || misc === source.target) notes.push(...marks.map((mark) => `# token ${next} = ${mark}`));
      else {
        const kept = cells[misc].replace(EARLIER_MARK, "");
        cells[misc] = [...(kept === "_" || kept === "" ? [] : [kept]), ...marks].join("|") || "_";
      }
      return cells.join("\t");
    })
    .filter((line) => !EARLIER_NOTE.test(line));
  rows.splice(rows.findIndex((line) => /^# ?sent_id/.test(line)) + 1, 0, ...notes);
  return `${rows.join("\n")}\n\n`;
}

/**
 * Sentences to correct, as CoNLL-U. A token less sure than `threshold` is marked in the last column, which
 * training ignores, so the corrected file needs no cleaning. `sources` has the input's sentences, in order.
 */
export function formatReview(
  sentences: readonly ReviewedSentence[],
  threshold = 0.9,
  sources: readonly ReviewSource[] = [],
): string {
  return sentences.map((each) => writeSentence(each, threshold, sources[each.number - 1])).join("");
}

/**
 * Sentences to correct, as CSV. The marks stand left of the words, where training does not look. Without a
 * byte-order mark, Excel would not read the file as UTF-8.
 */
export function formatReviewSheet(
  sentences: readonly ReviewedSentence[],
  threshold: number,
  target = "tag",
): string {
  const further = Object.keys(sentences[0]?.tokens[0].further ?? {});
  const targets = further.length > 0 ? [target, ...further] : undefined;
  const formatRows = rowFormatter("csv", { targets });
  const bodies = sentences.map(({ tokens, number }) => {
    const rows = tokens.map((token) => ({
      fields: [marksOf(token, threshold).join(), token.text],
      tag: [token.tag, ...Object.values(token.further ?? {})].join(JOINER),
    }));
    return formatRows(rows, number);
  });
  const header = stringifyCsv([["sentence", "check", "word", target, ...further]], {
    bom: true,
    escape_formulas: true,
  });
  return header + bodies.join("");
}
