/** Reads corpora, with one target or several. */
import { type Corpus, type Target, UNLABELLED } from "../corpus/corpus.ts";
import { isSameName, LEMMA, namesIn, targetNamed, USUAL_TARGETS } from "../corpus/targets.ts";
import { UsageError } from "../errors.ts";
import type { FormatName, SpacedCorpus } from "./format.ts";
import { ColumnParser, type CorpusOptions, type ParserOptions } from "./reading/column-parser.ts";

export type { CorpusOptions } from "./reading/column-parser.ts";

/** UPOS is predicted first, and LEMMA from all the others. */
function rankOf(name: string | undefined): number {
  return name === "UPOS" ? 0 : name === LEMMA ? 2 : 1;
}

/** `_` is a value of FEATS and a lemma, but a column with no other was never annotated. */
function isEmpty({ labelNames }: Corpus): boolean {
  return labelNames.every((name) => name === "_");
}

/** A target after the first. */
interface FurtherColumn {
  name: string;
  parser: ColumnParser;
  /** For each file that has it, the file's first token in the corpus and in the column. */
  starts: [inCorpus: number, inColumn: number][];
}

/** The column for a whole corpus, in which the files that lack it are unlabelled. */
function spreadOver(tokenCount: number, { parser, starts }: FurtherColumn): Corpus {
  const column = parser.finish();
  const labels = new Int32Array(tokenCount).fill(UNLABELLED);
  for (const [file, [to, from]] of starts.entries())
    labels.set(column.labels.subarray(from, starts[file + 1]?.[1]), to);
  return { ...column, labels };
}

/** Reads any number of files, each in its own format, into one corpus. A file is read once for each target. */
export class CorpusParser {
  readonly #options: ParserOptions;
  readonly #first: ColumnParser;
  readonly #further: FurtherColumn[];
  /** Targets that the user named must be in every file. Others are read from the files that have them. */
  readonly #areNamed: boolean;
  /** What the first parser has to say, which is held back until its column proves not to be empty. */
  readonly #notices: string[] = [];

  constructor(options: ParserOptions = {}) {
    const { column, targets = [], laterTargets = [], onNotice } = options;
    const isAll = isSameName("all", column);
    const named = column === undefined ? [] : [...new Set(namesIn(String(column)).map(targetNamed))];
    named.sort((first, second) => rankOf(first) - rankOf(second));
    this.#areNamed = named.length > 1;
    const [target = options.target, ...optional] = isAll
      ? USUAL_TARGETS
      : column === undefined
        ? targets
        : [];
    const others = this.#areNamed ? named.slice(1) : optional;
    this.#options = { ...options, targets: undefined };
    this.#first = new ColumnParser({
      ...this.#options,
      target,
      laterTargets: [...others, ...laterTargets],
      column: isAll ? undefined : this.#areNamed ? named[0] : column,
      onNotice: others.length > 0 && onNotice ? (notice) => void this.#notices.push(notice) : onNotice,
    });
    this.#further = others.map((name) => ({ name, parser: this.#parserFor(name), starts: [] }));
  }

  #parserFor(column: string): ColumnParser {
    const quiet = { strict: false, checkTag: undefined, onRead: undefined, onNotice: (): void => {} };
    return new ColumnParser({
      ...this.#options,
      ...quiet,
      column,
      target: column,
      isFurther: true,
      wordsOnly: true,
    });
  }

  /** Adds a file's contents, and gives its format, or nothing if it is blank. */
  add(contents: string | Uint8Array, file?: string): FormatName | undefined {
    const first = this.#first;
    const start = first.tokenCount;
    const format = first.add(contents, file);
    if (first.tokenCount === start) return format;
    for (const { name, parser, starts } of this.#further) {
      if (!this.#areNamed && (name === first.target || !parser.hasColumn(contents))) continue;
      starts.push([start, parser.tokenCount]);
      parser.add(contents, file);
    }
    return format;
  }

  finish(): SpacedCorpus {
    const whole = this.#first.finish();
    if (this.#further.length === 0) return whole;
    const found = this.#further.filter(({ starts }) => starts.length > 0);
    const columns = [whole, ...found.map((column) => spreadOver(whole.tokens.length, column))];
    const { onNotice } = this.#options;
    const names = new Set(columns.map(({ target }) => target));
    if (columns.length > 1 && (names.has(undefined) || names.size < columns.length))
      throw new UsageError("several targets need columns with names; add a header row, or give --column one");
    const filled = columns.filter((column) => !isEmpty(column));
    const [first = columns[0], ...further] = filled.sort(
      (one, other) => rankOf(one.target) - rankOf(other.target),
    );
    if (first === columns[0]) for (const notice of this.#notices) onNotice?.(notice);
    for (const column of filled.length > 0 ? columns : []) {
      const lacking = column.labels.filter((label) => label < 0).length;
      if (isEmpty(column)) onNotice?.(`${column.target} is empty, and is left out`);
      else if (lacking > 0 && column !== columns[0])
        onNotice?.(
          `${lacking} of ${column.labels.length} tokens have no ${column.target}, and are left out of it`,
        );
    }
    const { labels, labelNames, target } = first;
    const integers = columns.flatMap((column) => column.integerTargets ?? []);
    const integerTargets = integers.length > 0 ? integers : undefined;
    const corpus = { ...columns[0], labels, labelNames, target, integerTargets };
    return further.length > 0 ? { ...corpus, further: further.map(asTarget) } : corpus;
  }
}

function asTarget({ target, labels, labelNames }: Corpus): Target {
  return { name: target as string, labels, labelNames };
}

/** Reads a corpus in any format, which is recognised from the content unless `format` names it. */
export function parseCorpus(
  contents: string | Uint8Array,
  options: CorpusOptions & { /** The name to use in messages. */ file?: string } = {},
): Corpus {
  const parser = new CorpusParser(options);
  parser.add(contents, options.file);
  return parser.finish();
}
