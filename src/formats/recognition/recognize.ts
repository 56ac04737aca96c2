/**
 * Tells a file's format from its opening lines. A structured format needs evidence: a syntax of its own, a header,
 * or tags beside single tokens. Anything else is prose, which is the reading that loses nothing.
 */
import { InputError } from "../../errors.ts";
import { hasAngles } from "../angles.ts";
import { isChunked } from "../chunked.ts";
import { isConllu } from "../conllu.ts";
import { isCrfsuiteData } from "../crfsuite.ts";
import type { FormatName, SyntaxOptions } from "../format.ts";
import { findShape, rankSeparators } from "../inline/index.ts";
import { isJsonLine } from "../jsonl/index.ts";
import { isBlank } from "../lines.ts";
import { findTextTable } from "../records/layout.ts";
import { isSsf } from "../ssf.ts";
import { findTable, MOST_PREAMBLE_LINES, splitAtGaps, type Table } from "../table.ts";
import { areTrees } from "../trees/index.ts";
import { isVertical } from "../vertical.ts";
import { hasWordElements, isXml } from "../xml/index.ts";
import {
  endsInTag,
  isOneWord,
  isPhrase,
  looksLikeTag,
  most,
  nearlyAll,
  ownTagTest,
  share,
  tally,
} from "./evidence.ts";

/** Fewer lines or values than this may be alike, or all different, by chance. */
const FEW = 20;
/** Among the commonest tags of the common tagsets, and in no list of codes or initials. */
const COMMON_TAG = /^(NNS|N?_?NNP?|NOUN|PROPN|VERB|ADJ|DT|PRP|VB[DZP]|[BI]-[A-Z]{2,})$/i;
/** Three words with no capital, digit or mark, in any script. */
const BARE_WORDS = / [a-z\x80-\uffff]+ [a-z\x80-\uffff]+ [a-z\x80-\uffff]+[ ,.]/;
/** A header's name for the words. */
const NAMES_WORDS = /(word|token|form|text)(?<=(^|[,;"] ?)(word ?)?\1)s? ?([,;"]|$)/i;
/** A bar and U+09F7 are typed for a danda. A full stop within a line may be an abbreviation's. */
const CLINGING_MARK =
  /[\p{L}\p{M}][\p{Pe}\p{Pf}"]*((?![.:])[\p{Terminal_Punctuation}|৷][\p{Pe}\p{Pf}"]*( |$)|\.[\p{Pe}\p{Pf}"]*$)/u;
const CONTACT_OR_DATE = /\w@\w|^[+(]?\d[\d ()./-]{5,}\d$/;

const isCommonTag = (text: string): boolean => COMMON_TAG.test(text);
const isMark = (text: string): boolean => !/[\p{L}\p{N}]/u.test(text);
/** Marks cling to words in prose, within or after any quotation marks, and stand alone among tokens. */
const hasClingingMark = (text: string): boolean => CLINGING_MARK.test(text);
const hasStops = (words: string[]): boolean =>
  words.some((word) => /^[\p{Sentence_Terminal},|৷]$/u.test(word)) && !nearlyAll(words, isMark);

function countSpaces(line: string): number {
  let count = 0;
  for (let at = 1; at < line.length; at++)
    if (line.charCodeAt(at) === 32 && line.charCodeAt(at - 1) !== 32) count++;
  return count;
}

/** Whether more than one value comes again. */
const recur = (values: string[]): boolean =>
  [...tally(values).values()].filter((count) => count > 1).length > 1;

/** Whether values could be a tagset in any spelling. Names may be few or recur a little; anything else must recur. */
function couldBeTags(column: string[]): boolean {
  const values = column.filter((value) => !isMark(value));
  const areNames = most(values, (value) => /^(\d|\d?\p{L}\S*)$/u.test(value));
  if (most(values, looksLikeTag) || (areNames && values.length < FEW)) return true;
  return new Set(values).size <= (areNames ? 0.9 : 0.5) * values.length;
}

/** Whether words are `word/TAG`. New tags replace these, so in text to be tagged they must be the model's own. */
function areTagged(words: string[], options: SyntaxOptions): boolean {
  const [[separator, coverage]] = rankSeparators(words, options);
  if (!options.model || coverage === 0) return coverage > 0.5;
  const isOwn = ownTagTest(options);
  const isAfter = (word: string, at: number): boolean => at > 0 && isOwn(word.slice(at + separator.length));
  // `word_N_NN` may have either tag.
  const isTagged = (word: string): boolean =>
    isAfter(word, word.lastIndexOf(separator)) || isAfter(word, word.indexOf(separator));
  return share(words, isTagged) > (options.hints ? 0 : 0.75);
}

/** Only the words of a table are tagged, so what stands beside them must plainly be annotation. */
function isAnnotated([words, ...others]: string[][], { delimiter }: Table, options: SyntaxOptions): boolean {
  // In capitals, a word cannot be told from a tag.
  if (delimiter !== "\t" && !words.some((word) => /[\p{Ll}\p{Lo}]/u.test(word))) return false;
  if (others.some((values) => share(values, ownTagTest(options)) > (options.hints ? 0 : 0.5))) return true;
  if (!nearlyAll(words, isOneWord) || !others.every((values) => most(values, isOneWord))) return false;
  const isPair = delimiter === "\t" && others.length === 1 && !most(words, (word) => /\d/.test(word));
  const isPlain = (tags: string[]): boolean => hasStops(words) || tags.some(isCommonTag);
  return others.some((tags) => (isPair && most(tags, looksLikeTag)) || (couldBeTags(tags) && isPlain(tags)));
}

/** A corpus has its tags last, however they are spelled. If it has them elsewhere or not at all, the user must say. */
function hasTagsLast(columns: string[][], { rows, word, width, delimiter }: Table): boolean {
  const tags = columns[columns.length - 1];
  if (most(tags, looksLikeTag)) return true;
  // Words and lemmas recur too, but less than tags do. Remarks have several words or none, or say one thing.
  const [counts, last] = [columns.map((values) => new Set(values).size), new Set(tags).size];
  const isFreeText = !nearlyAll(rows, (row) => isOneWord(row[width - 1] ?? ""));
  const isRival = (values: string[], at: number): boolean =>
    (at > 0 && (isFreeText || (recur(values) && !recur(tags)))) ||
    (2 * counts[at] < last && 2 * last > counts[0]);
  const areTags = (values: string[]): boolean => most(values, looksLikeTag) || most(values, isCommonTag);
  const rival =
    word + 1 + columns.slice(0, -1).findIndex((values, at) => areTags(values) && isRival(values, at));
  if (rival > word)
    throw new InputError(`the tags seem not to be last; give --column ${rival} or --column ${width}`);
  const isDirectory = columns.some((values) => most(values, (value) => CONTACT_OR_DATE.test(value)));
  if (couldBeTags(tags) && !isDirectory) return true;
  if (delimiter === " ") return false;
  throw new InputError("no column looks like tags; name one with --column, or give --format text");
}

function isTable(table: Table, options: SyntaxOptions): boolean {
  const { rows, width, word, delimiter, names } = table;
  const { model, hints, column } = options;
  const cellsOf = (at: number): string[] => rows.map((row) => row[at]).filter((cell) => cell && cell !== "_");
  const columns = Array.from({ length: width - word }, (_, at) => cellsOf(word + at));
  const [words, lasts] = [columns[0], columns[columns.length - 1]];
  const mayLackTag = (row: string[]): boolean => (hints || !model) && isOneWord(row.join(" "));
  const isEven = share(rows, (row) => row.length === width || mayLackTag(row)) > (model ? 0.9 : 0.6);
  // A few long lines of prose may be equally long by chance.
  const isChance = delimiter === " " && model?.columnCount === 1 && width > 4 && rows.length < FEW;
  if (names.length > 0 && !isChance)
    return !model || !/^text$/i.test(names[word]) || nearlyAll(words, isOneWord);
  if (columns.slice(1).every((values) => values.length === 0)) {
    const bare = share(words, (word) => isOneWord(word) && !hasClingingMark(word));
    return delimiter === "\t" && words.length > 1 && bare >= (hasStops(words) ? 0.9 : 1);
  }
  const isOneLine = rows.length === 1 && (width > 2 || delimiter !== " ") && !looksLikeTag(lasts[0]);
  const endsAsProse = most(lasts, hasClingingMark) || lasts.every(isMark);
  if (delimiter !== "\t" && (!isEven || isChance || isOneLine || endsAsProse)) return false;
  const mayHaveRemarks = !model && columns.slice(1, -1).some((cells) => cells.some(isCommonTag));
  if ((mayHaveRemarks ? columns.slice(0, -1) : columns).some((cells) => most(cells, isPhrase))) return false;
  if (model) return model.columnCount > 1 || isAnnotated(columns, table, options);
  return column !== undefined || hasTagsLast(columns, table);
}

/** Tokenised text has plain spaces, and its marks standing alone. Text to be tagged must show that, line after line. */
function isTokenised(lines: string[], { model }: SyntaxOptions): boolean {
  const isProse = (line: string): boolean =>
    hasClingingMark(line.trimEnd()) || /\p{L}\u00a0\p{L}/u.test(line);
  const isOneSentence = (line: string): boolean =>
    / \p{Sentence_Terminal}( .*)?$/u.exec(line.trimEnd())?.[0].length === 2;
  if (model && (lines.length < FEW || !most(lines, isOneSentence))) return false;
  return nearlyAll(lines, (line) => !isProse(line));
}

/**
 * Whether text to be tagged is plainly no table and has no tags: line after line has bare words in a row, and the lines
 * are ragged or have marks that cling. Looking for every other format takes longer than tagging a small file does.
 */
function isRunningText(lines: string[], { model, hints }: SyntaxOptions): boolean {
  if (model?.columnCount !== 1 || hints || share(lines, (line) => BARE_WORDS.test(line)) < 0.25) return false;
  const mayBeStructure = (line: string, index: number): boolean =>
    line.includes("\t") || (index < MOST_PREAMBLE_LINES && NAMES_WORDS.test(line.slice(0, 200)));
  if (/^ *([#<[]|\(\s*\S*\s*\()/.test(lines[0]) || lines.some(mayBeStructure)) return false;
  const widths = new Set<number>();
  return lines
    .slice(0, MOST_PREAMBLE_LINES)
    .some((line) => hasClingingMark(line) || widths.add(countSpaces(line)).size > 2);
}

/** Vertical files and XML. SSF, columns and word/TAG text may have elements too, and stay what they are. */
function formatOfMarkup(lines: string[], options: SyntaxOptions): FormatName | undefined {
  if (isSsf(lines)) return undefined;
  const text = lines.join("\n");
  if (hasWordElements(text) && isXml(lines)) return "xml";
  const words = splitAtGaps(text.replace(/<[^<>]*>|\n/g, " "));
  const isInline = areTagged(words, options) || most(words, endsInTag);
  if (isInline && !text.includes("\t") && findShape(lines, options).markup) return undefined;
  if (isVertical(lines)) return "vertical";
  const isOfSentences = /^\s*<(s|sentence)[ >]/i.test(lines[0]);
  if (isOfSentences && (isInline || most(lines, (line) => !line.includes("<")))) return undefined;
  return isXml(lines) ? "xml" : undefined;
}

export function recognizeFormat(lines: string[], options: SyntaxOptions): FormatName {
  const filled = lines.filter((line) => !isBlank(line));
  if (isJsonLine(filled[0] ?? "") || most(filled, isJsonLine)) return "jsonl";
  if (findTextTable(lines, options)) return "csv";
  const marked = /^\s*</.test(filled[0] ?? "") && formatOfMarkup(filled, options);
  if (marked) return marked;
  if (isRunningText(filled, options)) return isTokenised(filled, options) ? "tokens" : "text";
  if (isConllu(filled)) return "conllu";
  if (areTrees(filled, options)) return "trees";
  if (isChunked(filled)) return "chunked";
  if (hasAngles(filled, options)) return "angles";
  if (isCrfsuiteData(filled, options)) return "crfsuite";
  if (isSsf(filled)) return "ssf";
  const table = findTable(lines, ["\t", ",", ";", " "], options);
  const { sentences } = findShape(lines, options);
  const words = sentences.flat();
  const isInline = areTagged(words, options);
  // In columns such as `word N_NN B_NP`, only the first word shows that it is not `word_TAG` throughout.
  if (table.header < 0 && isInline && most(sentences, ([first]) => rankSeparators([first], options)[0][1])) {
    if (filled.length === 1 || !filled.every((line) => /^[^ \t]+\t[^ \t]+$/.test(line))) return "inline";
    throw new InputError("this could be columns or word/TAG pairs; give --format columns or --format inline");
  }
  // Between tabs a quotation mark is a word, unless every field has them.
  const isExported = table.sentence >= 0 || nearlyAll(filled, (line) => /^"[^\t]*"(\t"[^\t]*")+$/.test(line));
  const isCsv = table.delimiter === "\t" ? isExported : table.delimiter !== " ";
  if (isTable(table, options)) return isCsv ? "csv" : "columns";
  if (isInline || (!options.model && share(words, endsInTag) > 0.2)) return "inline";
  return isTokenised(filled, options) ? "tokens" : "text";
}
