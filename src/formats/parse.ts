/** Reads corpora, with one target or several. */
import type { Corpus, Target } from "../corpus/corpus.ts";
import { isSameName, LEMMA, namesIn, targetNamed, USUAL_TARGETS } from "../corpus/targets.ts";
import { UsageError } from "../errors.ts";
import { ColumnParser, type CorpusOptions, type ParserOptions } from "./column-parser.ts";
import type { FormatName, SpacedCorpus } from "./format.ts";

export type { CorpusOptions } from "./column-parser.ts";

/** UPOS is predicted first, and LEMMA from all the others. */
function rankOf(name: string | undefined): number {
  return name === "UPOS" ? 0 : name === LEMMA ? 2 : 1;
}

/** `_` is a value of FEATS and a lemma, but a column with no other was never annotated. */
function isEmpty({ labelNames }: Corpus): boolean {
  return labelNames.every((name) => name === "_");
}

/** Reads any number of files, each in its own format, into one corpus. A file is read once for each target. */
export class CorpusParser {
  readonly #options: ParserOptions;
  readonly #parsers: ColumnParser[];
  /** The targets that are read if the first file has them. */
  #optional: readonly string[];
  readonly #isSeveral: boolean;
  /** What the first parser has to say, which is held back until its column proves not to be empty. */
  readonly #notices: string[] = [];

  constructor(options: ParserOptions = {}) {
    const { column, targets = [], onNotice } = options;
    const isAll = isSameName("all", column);
    const named = typeof column === "string" && !isAll ? [...new Set(namesIn(column).map(targetNamed))] : [];
    named.sort((first, second) => rankOf(first) - rankOf(second));
    const [target = options.target, ...optional] = isAll
      ? USUAL_TARGETS
      : column === undefined
        ? targets
        : [];
    this.#options = { ...options, targets: undefined };
    this.#optional = optional;
    this.#isSeveral = optional.length > 0 || named.length > 1;
    const first = {
      ...this.#options,
      target,
      laterTargets: [...optional, ...named.slice(1)],
      column: isAll ? undefined : named.length > 1 ? named[0] : column,
      onNotice: this.#isSeveral && onNotice ? (notice: string) => void this.#notices.push(notice) : onNotice,
    };
    this.#parsers = [new ColumnParser(first), ...named.slice(1).map((name) => this.#parserFor(name))];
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
    const [first, ...others] = this.#parsers;
    const format = first.add(contents, file);
    if (!format) return undefined;
    for (const name of this.#optional.filter((name) => name !== first.target)) {
      const parser = this.#parserFor(name);
      if (parser.hasColumn(contents)) others.push(parser);
    }
    this.#optional = [];
    this.#parsers.splice(1, Number.POSITIVE_INFINITY, ...others);
    for (const parser of others) parser.add(contents, file);
    return format;
  }

  finish(): SpacedCorpus {
    const columns = this.#parsers.map((parser) => parser.finish());
    if (!this.#isSeveral) return columns[0];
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
