/**
 * Templates arranged for speed. A view is one function of one column, and is worked out once for each type.
 * The templates that read a single position form a group, whose attributes are found once for each type too.
 * Only the templates that span positions are looked up token by token.
 */
import type { TypeTable } from "../corpus/corpus.ts";
import type { ExtractionPlan, PlannedTemplate } from "./extractor.ts";
import { BUILT_IN_FUNCTIONS, type FieldFunction, type FieldFunctions } from "./functions.ts";
import { type Macro, REACH, type Template } from "./templates.ts";

/**
 * Tokens with one or more streams of columns. Each stream has types of its own, so that a column that varies
 * from token to token, such as another tagger's output, does not multiply the word types. Templates number the
 * columns across the streams.
 */
export interface FeatureInput {
  sentenceStarts: Int32Array;
  streams: Stream[];
}

export interface Stream {
  types: TypeTable;
  tokens: Int32Array;
  /** For a stream with no padding: [token] → the type at this offset from it, in place of the shifted `tokens`. */
  tokensAt?(offset: number): Int32Array;
}

/** The stream that a template's column belongs to, and its number there. */
export function locateColumn(
  column: number,
  streamColumns: readonly number[],
): { stream: number; column: number } {
  let stream = 0;
  while (column >= streamColumns[stream]) column -= streamColumns[stream++];
  return { stream, column };
}

interface View {
  stream: number;
  /** What it is made from: an earlier view or, if that is -1, a column of the stream. */
  parent: number;
  column: number;
  apply: FieldFunction;
  size: number;
}

/** What stands in for the types -2·REACH to -1, outside the sentence. */
export const PADDING: readonly string[] = Array.from({ length: 2 * REACH }, (_, index) =>
  index < REACH ? `_B+${REACH - index}` : `_B-${2 * REACH - index}`,
);

export class FeatureSet implements ExtractionPlan {
  readonly views: View[] = [];
  readonly positions: ExtractionPlan["positions"] = [];
  readonly groups: ExtractionPlan["groups"] = [];
  readonly spanning: PlannedTemplate[] = [];
  readonly pairs: PlannedTemplate[] = [];
  readonly padding = PADDING;
  readonly #indexes = new Map<string, number>();

  /** `streamColumns` is the number of columns in each stream. */
  constructor(
    templates: readonly Template[],
    streamColumns: readonly number[],
    functions = BUILT_IN_FUNCTIONS,
  ) {
    for (const { macros, literals, isPair, line } of templates) {
      const planned = {
        literals,
        line,
        macros: macros.map((macro) => this.#plan(macro, streamColumns, functions)),
      };
      const positions = new Set(planned.macros.map(({ position }) => position));
      if (isPair) this.pairs.push(planned);
      else if (positions.size > 1) this.spanning.push(planned);
      else {
        const [position = this.#position(0, 0)] = positions;
        const group = this.#indexOf(this.groups, `group ${position}`, { position, templates: [] });
        this.groups[group].templates.push(planned);
      }
    }
  }

  /** The index in `items` of the one with this key; `item` is added if there is none. */
  #indexOf<Item>(items: Item[], key: string, item: Item): number {
    if (!this.#indexes.has(key)) this.#indexes.set(key, items.push(item) - 1);
    return this.#indexes.get(key) as number;
  }

  #position(stream: number, offset: number): number {
    return this.#indexOf(this.positions, `position ${stream} ${offset}`, { stream, offset });
  }

  #plan(
    macro: Macro,
    streamColumns: readonly number[],
    functions: FieldFunctions,
  ): PlannedTemplate["macros"][0] {
    const { stream, column } = locateColumn(macro.column, streamColumns);
    let view = -1;
    for (const name of macro.functions) {
      const apply = functions.get(name) as FieldFunction;
      const step = { stream, parent: view, column, apply, size: apply.length === 2 ? macro.size : 0 };
      view = this.#indexOf(this.views, `view ${macro.column} ${view} ${name} ${step.size}`, step);
    }
    return { view, position: this.#position(stream, macro.offset) };
  }

  /** [view][type - first] → text, for a stream's types from `first` on. Other streams' views are empty. */
  viewTexts(stream: number, types: TypeTable, first: number): string[][] {
    const texts: string[][] = [];
    for (const { stream: own, parent, column, apply, size } of this.views) {
      const source = own !== stream ? [] : parent < 0 ? types.columns[column].slice(first) : texts[parent];
      texts.push(source.map((text) => apply(text, size)));
    }
    return texts;
  }
}
