/** The Shakti Standard Format: rows of address, word, tag and features, in chunks within `<Sentence>` elements. */

import { normalizeTag } from "../corpus/targets.ts";
import { InputError } from "../errors.ts";
import { TAB } from "./ascii.ts";
import type { Format, RecordRow, ScannedSyntax } from "./format.ts";
import { boundaryAfter } from "./lines.ts";
import { commonest, most } from "./recognition/evidence.ts";

const SENTENCE_ELEMENT = /^\s*<\/?sentence[\s>]/i;
/** Each match is an address, a word and, unless features come next, a tag. */
const TABBED_ROW = /^( *\d[\d.]* *\t *)([^\t]*)(\t(?!<fs[ >])[^\t]*)?/;
const SPACED_ROW = /^([ \t]*\d[\d.]*[ \t]+)([^ \t]+)([ \t]+(?!<fs[ >])[^ \t]+)?/;

export function isSsf(lines: string[]): boolean {
  const rows = lines.filter((line) => /^\s*[^\s<]/.test(line));
  const isRow = (line: string): boolean => /^\s*(\d[\d.]*[ \t]+\S|\)\))/.test(line);
  const isMarked = lines.some((line) => SENTENCE_ELEMENT.test(line) || /^\s*\d+\s+\(\(\s/.test(line));
  return isMarked && most(rows, isRow);
}

function readRow(text: string): RecordRow | "skip" | "break" {
  const line = text.trim();
  if (SENTENCE_ELEMENT.test(line)) return "break";
  if (line === "" || line[0] === "<" || /^([\d.]+\s+)?\)\)$/.test(line)) return "skip";
  const tabbed = TABBED_ROW.exec(text);
  const row = tabbed?.[3] ? tabbed : SPACED_ROW.exec(text);
  const word = row?.[2].trim();
  if (!row || !word) {
    throw new InputError(
      "an SSF row has an address such as 1.2, a word and a tag; mend the row, or check --format",
    );
  }
  if (word === "((") return "skip";
  const cutStart = row[1].length + row[2].length;
  return { fields: [word], tag: normalizeTag(row[3]), cutStart, cutEnd: row[0].length };
}

export const ssf: Format = {
  open({ lines }): ScannedSyntax {
    // Without sentence elements, blank lines are all there is to go by.
    const hasElements = lines.some((line) => SENTENCE_ELEMENT.test(line));
    const isBoundary = (line: string): boolean =>
      hasElements ? SENTENCE_ELEMENT.test(line) : line.trim() === "";
    return {
      mode: { unit: "line" },
      columnCount: 1,
      description: "words in column 2, tags in column 3",
      idOf: (line) => /^\s*<sentence +id *= *["']?([^"'>]+)/i.exec(line)?.[1],
      joiner: commonest(lines.flatMap((line) => /^\d[\d.]*([ \t])/.exec(line)?.[1] ?? [])) ?? "\t",
      lastBoundary: boundaryAfter(isBoundary),
      readRecord: (text) => (isBoundary(text) ? "break" : readRow(text)),
    };
  },
  holds: { tags: true, columns: false, spaces: true },
  writer(output) {
    const [open, endTag, close] = ["<Sentence id='", "'>\n", "</Sentence>\n\n"].map((text) =>
      output.constant(text),
    );
    const writeWord = output.words(([word]) => word);
    const writeTag = output.tags((tag = "") => `\t${tag}\n`);
    return (first, end) => {
      open();
      output.sentenceNumber();
      endTag();
      for (let token = first; token < end; token++) {
        output.number(token - first + 1, TAB);
        writeWord(token);
        writeTag(token);
      }
      close();
    };
  },
};
