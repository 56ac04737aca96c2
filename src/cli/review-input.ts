/** Any input as CoNLL-U, which can be trained on beside any corpus, with all else that the input holds. */
import { parseCsv } from "#csv";
import { sentenceCount } from "../corpus/corpus.ts";
import { CONLLU_COLUMNS } from "../corpus/targets.ts";
import { mapTypes } from "../evaluation/contexts.ts";
import { type ReviewSource, sourcesOf } from "../evaluation/review-file.ts";
import { conlluColumns, conlluSentences, targetColumn } from "../formats/conllu.ts";
import { sourceComments } from "../formats/conllu-writer.ts";
import type { Block, FormatOptions, Syntax, SyntaxOptions } from "../formats/format.ts";
import { openSyntax } from "../formats/index.ts";
import { bodyStart, encodeText, placed, splitLines, takeSample, withoutMark } from "../formats/lines.ts";
import { BlockReader } from "../formats/reading/block-reader.ts";
import { checkOverwrite } from "../formats/streaming/checks.ts";
import { assignRoles, findTable, splitCells } from "../formats/table.ts";
import type { Tagger } from "../taggers/tagger.ts";
import { engineOf } from "../taggers/tagging/engine.ts";
import { tokenizerOf } from "../taggers/tagging/text-tagger.ts";

/** How Universal Dependencies spells, in MISC, what would end a value. */
const ESCAPES: Record<string, string> = { "\\": "\\\\", "|": "\\p", "\t": "\\t", "\n": "\\n" };

/** A table's row, and any lines that a quoted cell runs on to, as `name=value` for each cell but the word. */
function cellReader(
  opening: string[],
  isCsv: boolean,
  syntax: Syntax,
  options: SyntaxOptions,
): (row: string) => string[] {
  const start = Math.max(0, (syntax.preambleLines ?? 0) - Number(syntax.taggedHeader !== undefined));
  const table = findTable(opening.slice(start), isCsv ? [",", ";", "\t"] : ["\t", " "], options);
  const { delimiter, names } = table;
  const settings = {
    delimiter,
    to: 1,
    ltrim: delimiter !== "\t",
    relax_quotes: true,
    skip_records_with_error: true,
  };
  const elsewhere = [assignRoles(table, options).inputs[0], isCsv ? table.sentence : -1];
  return (row: string): string[] => {
    const [quoted] = isCsv && row.includes('"') ? parseCsv(row, settings) : [];
    return (quoted ?? splitCells(row.split("\n")[0], delimiter)).flatMap((cell, column) => {
      const pair = `${names[column] || `Column${column + 1}`}=${cell}`;
      return cell === "" || elsewhere.includes(column)
        ? []
        : pair.replace(/[\\|\t\n]/g, (mark) => ESCAPES[mark]);
    });
  };
}

/** Adds comments after those of the id and the text. */
function withComments(source: ReviewSource, comments: string[]): ReviewSource {
  return { ...source, lines: source.lines.toSpliced(2, 0, ...comments) };
}

/** A file's sentences, numbered on from `count` if they have no ids of their own. */
export function readSources(
  text: string,
  count: number,
  tagger: Tagger,
  flags: FormatOptions,
): ReviewSource[] {
  const engine = engineOf(tagger);
  const { model, target } = tagger.contents;
  const options = { ...flags, model, target, readsSources: true, tokenizer: () => tokenizerOf(engine) };
  const bytes = encodeText(text);
  const sample = { ...takeSample(bytes), whole: (): string => text };
  const { format, syntax } = openSyntax(sample, options);
  const lines = splitLines(text).map(withoutMark).slice(syntax.preambleLines);
  let block: Block;
  try {
    block = new BlockReader(engine.words, 1).read(bytes.subarray(bodyStart(bytes, syntax)), syntax);
  } catch (error) {
    throw placed(error, undefined, syntax.preambleLines);
  }
  const { sentenceStarts: starts, lineOf } = block;
  const sourcesWith = (ids: (string | undefined)[]): ReviewSource[] => {
    const idOf = (at: number): string | number =>
      (ids.length === sentenceCount(block) && ids[at]) || count + at + 1;
    return sourcesOf(block, idOf, targetColumn(CONLLU_COLUMNS, { target }));
  };
  if ("outliner" in syntax)
    return sourcesWith([]).map((source, at) =>
      withComments(source, sourceComments(block.sourceOf?.(starts[at]))),
    );
  const hasRows = "readRecord" in syntax && (format === "conllu" || format === "columns");
  const rows = hasRows ? conlluSentences([...lines, ""], syntax) : [];
  if (format === "conllu") {
    checkOverwrite({ ...sample, format, syntax }, options);
    const names = conlluColumns(sample.lines);
    const column = targetColumn(names, options);
    const sentences = mapTypes(block, (type) => block.types.columns[0][type]);
    return sentences.map((words, at) => ({ words, lines: rows[at], names, target: column }));
  }
  /** A token's row, with any lines that a quoted cell runs on to. */
  const rowOf = (token: number): string =>
    lines.slice(lineOf(token) - 1, (lineOf(token + 1) ?? Number.POSITIVE_INFINITY) - 1).join("\n");
  const recordAt = (start: number): string => (format === "csv" ? rowOf(start) : lines[lineOf(start) - 1]);
  const sources = sourcesWith(
    "readRows" in syntax
      ? Array.from(starts.subarray(0, -1), (start) => syntax.idOf?.(recordAt(start)))
      : lines.flatMap((line) => syntax.idOf?.(line) ?? []),
  );
  if (format === "jsonl")
    return sources.map((source, at) => withComments(source, [`# record = ${recordAt(starts[at]).trim()}`]));
  if (!hasRows && format !== "csv") return sources;
  const cellsOf = cellReader(sample.lines, !hasRows, syntax, options);
  return sources.map((source, at) => {
    if (!hasRows)
      return { ...source, cells: source.words.map((_, token) => cellsOf(rowOf(starts[at] + token))) };
    const isToken = (line: string): boolean => syntax.readRecord(line) !== "skip";
    const comments = rows[at].filter((line) => line[0] === "#" && !isToken(line));
    const isGiven = (line: string): boolean =>
      comments.some((own) => own.startsWith(`${line.split("=")[0]}=`));
    const merged = [...comments, ...source.lines.filter((line) => line[0] !== "#" || !isGiven(line))];
    return { ...source, lines: merged, cells: rows[at].filter(isToken).map(cellsOf) };
  });
}
