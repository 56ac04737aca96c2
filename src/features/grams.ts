/**
 * A column with few values, such as a tag, has few n-grams too. Treating those as the types of one more stream
 * turns the templates that span the column into templates that read one position, which are summed once for each
 * type. The usual chunking templates have seven over tags, and these become three rows with no key to look up.
 *
 * The attributes and their names stay the same, whichever columns are treated so.
 */
import { type TypeTable, typeCount } from "../corpus/corpus.ts";
import { StringInterner, TypeTracker } from "../corpus/interner.ts";
import { PairTable } from "../corpus/pair-table.ts";
import { type FeatureInput, locateColumn, PADDING, type Stream } from "./feature-set.ts";
import { REACH, type Template } from "./templates.ts";

const WIDEST = 3;
const RECENT_BITS = 14;
/** Past this, a table of n-grams starts afresh. */
const MOST_GRAMS = 100_000;

class GramStream {
  readonly #width: number;
  /** The offsets from a token at which its n-grams start, ascending. */
  readonly #offsets: number[];
  readonly #tracker = new TypeTracker();
  #values!: StringInterner;
  /** [source type] → value. */
  #valueOfType: number[] = [];
  #pairs!: PairTable;
  #triples!: PairTable;
  #types!: TypeTable;
  #placed: Int32Array[];
  /** [hash][2]: three values packed into one number, and their n-gram. It spares most look-ups in the tables. */
  readonly #recent = new Int32Array(2 << RECENT_BITS);

  constructor(width: number, offsets: number[]) {
    this.#width = width;
    this.#offsets = offsets;
    this.#placed = offsets.map(() => new Int32Array(0));
  }

  #learnValues(types: TypeTable, column: number): void {
    let first = this.#tracker.advance(types);
    if (first === 0 || typeCount(this.#types) > MOST_GRAMS) {
      first = 0;
      this.#values = new StringInterner(PADDING);
      this.#recent.fill(0);
      this.#pairs = new PairTable();
      this.#triples = new PairTable();
      this.#types = { columns: Array.from({ length: this.#width }, () => []) };
    }
    const texts = types.columns[column];
    for (let type = first; type < texts.length; type++)
      this.#valueOfType[type] = this.#values.add(texts[type]);
  }

  #gramOf(first: number, second: number, third: number): number {
    const pair = this.#pairs.add(second, third);
    const gram = this.#width === 2 ? pair : this.#triples.add(pair, first);
    const { columns } = this.#types;
    if (gram === columns[0].length) {
      for (const [place, value] of [first, second, third].slice(-this.#width).entries())
        columns[place].push(this.#values.strings[value]);
    }
    return gram;
  }

  read({ types, tokens }: Stream, column: number, sentenceStarts: Int32Array): Stream {
    this.#learnValues(types, column);
    if (this.#placed[0].length < tokens.length)
      this.#placed = this.#offsets.map(() => new Int32Array(2 * tokens.length));
    const [offsets, placed, valueOfType, width] = [
      this.#offsets,
      this.#placed,
      this.#valueOfType,
      this.#width,
    ];
    const recent = this.#recent;
    for (let sentence = 1; sentence < sentenceStarts.length; sentence++) {
      const start = sentenceStarts[sentence - 1];
      const end = sentenceStarts[sentence];
      if (start === end) continue;
      const lowest = start + offsets[0];
      for (let at = lowest, first = 0, second = 0; at < end + offsets[offsets.length - 1] + width - 1; at++) {
        const third =
          at < start ? 2 * REACH + at - start : at >= end ? REACH + end - 1 - at : valueOfType[tokens[at]];
        if (at >= lowest + width - 1) {
          const key =
            (first | second | third) < 1024 ? (1 << 30) | (first << 20) | (second << 10) | third : -1;
          const slot = 2 * (Math.imul(key, 0x9e3779b1) >>> (32 - RECENT_BITS));
          if (recent[slot] !== key || key < 0) {
            recent[slot] = key;
            recent[slot + 1] = this.#gramOf(first, second, third);
          }
          const gram = recent[slot + 1];
          for (let index = 0; index < offsets.length; index++) {
            const token = at - width + 1 - offsets[index];
            if (token >= start && token < end) placed[index][token] = gram;
          }
        }
        first = second;
        second = third;
      }
    }
    return {
      types: this.#types,
      tokens,
      tokensAt: (offset) => placed[offsets.indexOf(offset)].subarray(0, tokens.length),
    };
  }
}

function extentOf({ macros }: Template): { start: number; width: number } {
  const offsets = macros.map(({ offset }) => offset);
  return { start: Math.min(...offsets), width: Math.max(...offsets) - Math.min(...offsets) + 1 };
}

/** The label templates that read only this column, as it stands, over at most WIDEST tokens. */
export function templatesOver(templates: readonly Template[], column: number): Template[] {
  return templates.filter(
    (template) =>
      !template.isPair &&
      template.macros.length > 0 &&
      template.macros.every((macro) => macro.column === column && String(macro.functions) === "x") &&
      extentOf(template).width <= WIDEST,
  );
}

/** Templates and input, with a stream of n-grams for each of the given columns that gains by it. */
export class Grams {
  readonly templates: Template[];
  readonly streamColumns: number[];
  /** The columns that did gain. */
  readonly columns: number[] = [];
  readonly #streams: GramStream[] = [];

  constructor(
    templates: readonly Template[],
    streamColumns: readonly number[],
    smallColumns: readonly number[] = [],
  ) {
    this.templates = [...templates];
    this.streamColumns = [...streamColumns];
    for (const column of smallColumns) this.#add(column);
  }

  #add(column: number): void {
    const widestFirst = templatesOver(this.templates, column)
      .map((template) => ({ template, ...extentOf(template) }))
      .sort((first, second) => second.width - first.width);
    const width = widestFirst[0]?.width ?? 1;
    const offsets: number[] = [];
    const placed = widestFirst.map(({ template, start, width: own }) => {
      const covering = offsets.find((offset) => offset <= start && start + own <= offset + width);
      const offset = covering ?? Math.min(start, REACH + 1 - width);
      if (covering === undefined) offsets.push(offset);
      return { template, offset };
    });
    if (widestFirst.filter((template) => template.width > 1).length < Math.max(2, offsets.length)) return;
    const firstColumn = this.streamColumns.reduce((sum, count) => sum + count, 0);
    for (const { template, offset } of placed) {
      const macros = template.macros.map((macro) => ({
        ...macro,
        offset,
        column: firstColumn + macro.offset - offset,
      }));
      this.templates[this.templates.indexOf(template)] = { ...template, macros };
    }
    this.columns.push(column);
    this.streamColumns.push(width);
    this.#streams.push(
      new GramStream(
        width,
        offsets.sort((first, second) => first - second),
      ),
    );
  }

  extend(input: FeatureInput): FeatureInput {
    if (this.#streams.length === 0) return input;
    const added = this.#streams.map((grams, index) => {
      const { stream, column } = locateColumn(this.columns[index], this.streamColumns);
      return grams.read(input.streams[stream], column, input.sentenceStarts);
    });
    return { sentenceStarts: input.sentenceStarts, streams: [...input.streams, ...added] };
  }
}
