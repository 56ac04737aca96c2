/** Tells a file's format from its opening lines. */
import { InputError } from "../errors.ts";
import { areTagsFirst, findHeader, tokenLines } from "./columns.ts";
import { isConlluRow } from "./conllu.ts";
import { isCrfsuiteData } from "./crfsuite.ts";
import { findDialect } from "./csv.ts";
import type { FormatName, SyntaxOptions } from "./format.ts";
import { findShape, rankSeparators } from "./inline.ts";
import { isJsonLine } from "./jsonl.ts";
import { isBlank } from "./lines.ts";
import { isSsf } from "./ssf.ts";
import { commonest, looksLikeTag, share, splitAtGaps, trimGaps } from "./table.ts";

/** Whether these could be a file's tags: they are the model's, are spelled like tags, or are few and repeated. */
function couldBeTags(values: string[], { model }: SyntaxOptions): boolean {
  const labels = new Set(model?.labels);
  if (share(values, (value) => labels.has(value) && /[\p{L}\d]/u.test(value)) >= 0.5) return true;
  if (values.length > 1 && share(values, (value) => value.length > 1 && looksLikeTag(value)) > 0.6)
    return true;
  const words = values.filter((value) => /\p{L}/u.test(value));
  return words.length >= 20 && new Set(words).size <= words.length / 3;
}

function isInline(lines: string[], options: SyntaxOptions): boolean {
  const { sentences } = findShape(lines, options);
  const words = sentences.flat();
  const [[separator, coverage]] = rankSeparators(words, options);
  const tagged = words.filter((word) => word.lastIndexOf(separator) > 0);
  const tags = tagged.map((word) => word.slice(word.lastIndexOf(separator) + separator.length));
  // In columns such as `word N_NN B_NP` the first is a bare word, and no line is much longer than another.
  const isEven = new Set(sentences.map((sentence) => sentence.length)).size <= 2;
  const opensTagged = share(sentences, ([first]) => first.lastIndexOf(separator) > 0) > 0.2;
  const hasHints = options.hints && tags.some((tag) => options.model?.labels.includes(tag.split("|")[0]));
  if (hasHints && !lines.some((line) => line.includes("\t"))) return true;
  if (!opensTagged && isEven && (sentences.length > 1 || lines.some((line) => line.includes("\t"))))
    return false;
  if (options.model) {
    // Retagging `US/UK EU/UN` would lose half of its words.
    const areAcronyms = tagged.every((word) => /^[A-Z]+.[A-Z]+$/.test(word));
    if (areAcronyms && !tags.some((tag) => options.model?.labels.includes(tag))) return false;
    const isUnlikeProse = words.length >= 10 || tags.every(looksLikeTag);
    const isThroughout = coverage > 0.9 && words.length > sentences.length + 1 && isUnlikeProse;
    return isThroughout || (coverage > 0.6 && couldBeTags(tags, options));
  }
  const [[, rivalCoverage]] = rankSeparators(
    words.filter((word) => word.lastIndexOf(separator) <= 0),
    options,
  );
  return coverage > 0.5 || (coverage > 0.2 && (rivalCoverage > 0.5 || couldBeTags(tags, options)));
}

function isColumns(lines: string[], options: SyntaxOptions): boolean {
  const texts = tokenLines(lines).map(trimGaps);
  const rows = texts.map(splitAtGaps);
  // A phrase beside a tab is prose, of which a tagger of columns would see one word or none.
  const mostWords = (column: number): number => (options.model && column < 2 ? 2 : 4);
  const isTabbed = (text: string): boolean =>
    /\S *\t/.test(text) &&
    text.split("\t").every((field, column) => splitAtGaps(field).length <= mostWords(column));
  if (share(texts, isTabbed) >= 0.5) return true;
  // Lines such as "Hello!" and "Paris, TX" are short sentences, not tokens.
  const opensAsProse = share(rows, ([first]) => /[\p{L}\p{M}]{2}([.!?।]$|[,;])/u.test(first)) >= 0.5;
  if (opensAsProse && options.model) return false;
  const wide = rows.filter((row) => row.length > 1);
  if (wide.length <= rows.length / 10) return rows.length > 1 && !opensAsProse;
  const width = commonest(wide.map((row) => row.length)) ?? 0;
  const even = wide.filter((row) => row.length === width);
  // The O of chunks and names, and a mark that is its own tag, are as good as any tag spelled in capitals.
  const lastOf = (row: string[]): string =>
    row[width - 1] === "O" || (row[0] === row[width - 1] && !/[\p{L}\d]/u.test(row[0]))
      ? "TAG"
      : row[width - 1];
  const hasTags = couldBeTags(even.map(lastOf), options);
  if (hasTags) return even.length >= 0.5 * wide.length && (wide.length > 1 || width === 2 || !options.model);
  if (options.model) return false;
  // A corpus is expected to have tags, whatever they look like, and a ragged one should fail as columns.
  if (share(wide, (row) => looksLikeTag(row[row.length - 1])) > 0.8) return true;
  const endsAsProse = share(texts, (text) => /[.!?।]$/.test(text)) > 0.6;
  return !endsAsProse && even.length >= 0.66 * wide.length && (rows.length > 1 || width === 2);
}

function isCsv(lines: string[], options: SyntaxOptions): boolean {
  const dialect = findDialect(lines, options);
  if (!dialect) return false;
  if (dialect.header >= 0) return true;
  const lastFields = lines
    .filter((line) => !isBlank(line))
    .map((line) => line.slice(line.lastIndexOf(dialect.delimiter) + 1));
  return (
    couldBeTags(lastFields, options) ||
    (!options.model && lastFields.length > 1 && share(lastFields, isBlank) < 0.5)
  );
}

/** Tokenised text has its marks standing alone. Input to be tagged is prose unless many lines show otherwise. */
function isTokenised(lines: string[], { model }: SyntaxOptions): boolean {
  const attached = share(lines, (line) => /[\p{L}\p{M}]([,;!?।]( |$)|\.$)/u.test(line.trimEnd()));
  if (!model) return attached < 0.1;
  const isOneSentence = (line: string): boolean =>
    /^ [.!?।]$/.test(/ [.!?।]( .*)?$/.exec(line.trimEnd())?.[0] ?? "");
  return lines.length >= 20 && attached < 0.03 && share(lines, isOneSentence) > 0.5;
}

export function recognizeFormat(lines: string[], options: SyntaxOptions): FormatName {
  if (options.plainColumns) return "columns";
  const filled = lines.filter((line) => !isBlank(line));
  if (isJsonLine(filled[0] ?? "") || share(filled, isJsonLine) >= 0.5) return "jsonl";
  const uncommented = filled.filter((line) => line[0] !== "#");
  const areCommentsConllu = uncommented.length === 0 && /^# (sent_id|newdoc|text =)/.test(filled[0] ?? "");
  if (share(uncommented, isConlluRow) >= 0.5 || areCommentsConllu) return "conllu";
  if (isCrfsuiteData(lines, options)) return "crfsuite";
  if (isSsf(lines)) return "ssf";
  if (isCsv(lines, options)) return "csv";
  if ((options.model?.columnCount ?? 1) > 1) {
    // Such a model cannot tag prose, and must refuse it, not take a line for a token.
    const isProse = (line: string): boolean =>
      !line.includes("\t") && /\p{Ll}{2}[.!?]$|\p{Lo}\p{M}*[.!?।]$/u.test(line);
    return share(filled, isProse) >= 0.5 ? "text" : "columns";
  }
  const header = findHeader(lines, options);
  if (header >= 0 && isColumns(lines.slice(header + 1), { ...options, model: undefined })) return "columns";
  if (isInline(lines, options)) {
    const isTable = filled.length > 1 && filled.every((line) => /^[^ \t]+\t[^ \t]+$/.test(line));
    if (!isTable) return "inline";
    if (!options.model && areTagsFirst(filled.map(splitAtGaps))) return "columns";
    throw new InputError(
      "this could be columns, or word/TAG pairs with tabs between them; choose with --format columns or --format inline",
    );
  }
  if (isColumns(lines, options)) return "columns";
  return isTokenised(filled, options) ? "tokens" : "text";
}
