/** A sentence a line, with spaces between its tokens: `word/TAG` in `inline`, and bare words in `tokens`. */

import { UNLABELLED } from "../../corpus/corpus.ts";
import { normalizeTag } from "../../corpus/targets.ts";
import { InputError, UsageError } from "../../errors.ts";
import type { Format, RecordRow, Sample, ScannedSyntax, SyntaxOptions } from "../format.ts";
import { boundaryAfter, isBlank } from "../lines.ts";
import { looksLikeTag, ownTagTest, share } from "../recognition/evidence.ts";
import { MOST_PREAMBLE_LINES, splitAtGaps } from "../table.ts";
import { settleUnderscores } from "./underscores.ts";

/** In order of preference, for tokens such as `word\N_NN` that hold more than one. */
const SEPARATORS = ["\\", "/", "_"];
const ELEMENT = /^<[/?]?[a-z][^<>]*>$/i;
const ELEMENTS = /(?<![^ \t])<[/?]?[a-z][^<>]*>(?![^ \t])/gi;
const SENTENCE_ELEMENT = /^<\/?(s|sentence)[ >]/i;

interface InlineShape {
  /** Lines of a title and of a header such as `ID  Value`. */
  preambleLines: number;
  identifiers: boolean;
  /** Whether elements such as `<Sentence id=1>` mark the sentences, in place of line ends. */
  markup: boolean;
  /** The words of each line that has any. */
  sentences: string[][];
}

function hasSeparator(word: string, separator: string): boolean {
  const at = word.lastIndexOf(separator);
  return at > 0 && at + separator.length < word.length;
}

function isTagged(line: string, separators: string[]): boolean {
  return splitAtGaps(line).some((word) => separators.some((separator) => hasSeparator(word, separator)));
}

export function findShape(lines: string[], { separator }: SyntaxOptions): InlineShape {
  const separators = separator ? [separator] : SEPARATORS;
  const filled = lines.filter((line) => !isBlank(line));
  const halves = filled.map((line) => line.trimEnd().split("\t")).filter((parts) => parts.length === 2);
  const identifiers =
    halves.length > filled.length / 2 &&
    share(halves, ([first]) => !first.trim().includes(" ") || !isTagged(first, separators)) > 0.9 &&
    halves.some(([, rest]) => rest.trim().includes(" "));
  const markup = filled.slice(0, MOST_PREAMBLE_LINES).some((line) => SENTENCE_ELEMENT.test(line.trimStart()));
  const isHeader = (line: string): boolean =>
    /^[^\t]*\bid\b[^\t]*\t/i.test(line) && !isTagged(line.split("\t")[1], separators);
  const preambleLines = identifiers ? lines.slice(0, MOST_PREAMBLE_LINES).findIndex(isHeader) + 1 : 0;
  const sentences = lines
    .slice(preambleLines)
    .map((line) => (identifiers ? line.slice(line.indexOf("\t") + 1) : line))
    .map((line) => splitAtGaps(markup ? line.replace(ELEMENTS, "") : line))
    .filter((words) => words.length > 0);
  return { preambleLines, identifiers, markup, sentences };
}

/** The separators, each with the fraction of the words that hold it, the likeliest first. */
export function rankSeparators(words: string[], options: SyntaxOptions): [string, number][] {
  const ranked = (options.separator ? [options.separator] : SEPARATORS).map((separator): [string, number] => [
    separator,
    share(words, (word) => hasSeparator(word, separator)),
  ]);
  return ranked.sort((first, second) => second[1] - first[1]);
}

function chooseSeparator(words: string[], options: SyntaxOptions): string {
  const [[best, coverage]] = rankSeparators(words, options);
  if (coverage === 0) return options.separator ?? "/";
  const rest = words.filter((word) => !hasSeparator(word, best));
  const [[rival, rivalCoverage]] = rankSeparators(rest, options);
  if (rivalCoverage > 0.5 && rest.length > words.length / 5) {
    throw new InputError(
      `some tags follow "${best}" and others "${rival}"; use one throughout, or choose with --separator`,
    );
  }
  return best;
}

/** Refuses a spreadsheet of tagged sentences in any shape but the usual, whose other cells would be read as words. */
function checkHeader(lines: string[], preambleLines: number, separator: string): void {
  const index = preambleLines > 0 ? preambleLines - 1 : lines.findIndex((line) => !isBlank(line));
  const names = lines[index]?.trimEnd().split(/[,;\t]/) ?? [];
  const isHeader =
    names.length > 1 && names.some((name) => /^"?id"?$/i.test(name)) && !lines[index].includes(separator);
  if (isHeader && (preambleLines === 0 || names[0][0] === '"')) {
    throw new InputError(
      "this is a table of tagged sentences; save it as two columns, the ID and then the sentence, with a tab between them and no quotation marks",
      { line: index + 1 },
    );
  }
}

function bareRecord(word: string): RecordRow {
  return { fields: [word], tag: undefined, cutStart: word.length, cutEnd: word.length };
}

function openInline(sample: Sample, options: SyntaxOptions): ScannedSyntax {
  if (options.separator !== undefined && !/^\S+$/.test(options.separator))
    throw new UsageError("the separator cannot be empty or hold a space");
  const { preambleLines, identifiers, markup, sentences } = findShape(sample.lines, options);
  const words = sentences.flat();
  const separator = chooseSeparator(words, options);
  checkHeader(sample.lines, preambleLines, separator);
  let findTag = (word: string): number => word.lastIndexOf(separator);
  if (options.split === "first") findTag = (word) => word.indexOf(separator, 1);
  else if (separator === "_" && !options.split)
    findTag = settleUnderscores(sample.whole?.().match(/\S+/g) ?? words);
  const isOwn = ownTagTest(options);
  // Among hints most words are bare, so `and/or` is a word.
  const isHint = (tag: string): boolean => looksLikeTag(tag) || isOwn(tag) || tag === "|";

  function readRecord(text: string): RecordRow | "skip" | "break" {
    if (text === "") return markup ? "skip" : "break";
    if (text.endsWith("\t")) return "skip";
    if (markup && ELEMENT.test(text)) return SENTENCE_ELEMENT.test(text) ? "break" : "skip";
    const at = findTag(text);
    const tag = text.slice(at + separator.length);
    if (at <= 0 || (options.hints && tag !== "" && !isHint(tag))) return bareRecord(text);
    return { fields: [text.slice(0, at)], tag: normalizeTag(tag), cutStart: at, cutEnd: text.length };
  }

  return {
    mode: { unit: "word", identifiers, markup },
    columnCount: 1,
    description: `tags after "${separator}"${identifiers ? ", ids before a tab" : ""}`,
    idOf: (line) => (identifiers ? /^([^\t]+)\t/.exec(line)?.[1] : undefined),
    preambleLines,
    joiner: separator,
    lastBoundary: boundaryAfter((line) => !markup || /(^|[ \t])<\/(s|sentence)>$/i.test(line.trimEnd())),
    readRecord,
  };
}

export const inline: Format = {
  open: openInline,
  holds: { tags: true, columns: false, spaces: false },
  writer(output, { separator = "/" }) {
    const writeWord = output.words(([word]) => word);
    const writeTag = output.tags((tag) => separator + tag);
    // A bare word that holds a separator gets one more, so that its end is not taken for a tag.
    const writeBare = output.words(([word]) =>
      /[/\\_]/.test(word) || word.includes(separator) ? word + separator : word,
    );
    function writeToken(token: number): void {
      if (output.corpus.labels[token] === UNLABELLED) writeBare(token);
      else {
        writeWord(token);
        writeTag(token);
      }
    }
    return output.eachToken([writeToken], { between: " ", close: "\n" });
  },
};

export const tokens: Format = {
  open: (_sample, { separator = "/" }): ScannedSyntax => ({
    mode: { unit: "word", isBare: true },
    columnCount: 1,
    description: "a sentence on each line and spaces between tokens",
    joiner: separator,
    lastBoundary: boundaryAfter(),
    readRecord: (text) => (text === "" ? "break" : bareRecord(text)),
  }),
  holds: { tags: false, columns: false, spaces: false },
  writer: (output) => output.eachToken([output.words(([word]) => word)], { between: " ", close: "\n" }),
};
