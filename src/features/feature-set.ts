/**
 * Templates arranged for speed. A view is one function of one column, and is worked out once for each word. So are
 * the attributes of the templates that read a single position. Only those that span positions are looked up token
 * by token.
 */
import type { TypeTable } from "../corpus/corpus.ts";
import { BUILT_IN_FUNCTIONS, type FieldFunction, type FieldFunctions } from "./functions.ts";
import { type NgramGroup, planNgrams } from "./ngrams.ts";
import { locateColumn, type Macro, REACH, type Template } from "./templates.ts";

/**
 * Tokens with one or more groups of columns. Each group has types of its own, so that a column that varies from
 * token to token, such as another tagger's output, does not multiply the word types. Templates number the columns
 * across the groups.
 */
export interface FeatureInput {
  sentenceStarts: Int32Array;
  groups: { types: TypeTable; tokens: Int32Array }[];
}

export interface View {
  operation: FieldFunction["operation"];
  /** What it is made from: an earlier view of its group or, if that is -1, the column itself. */
  parent: number;
  column: number;
  size: number;
}

export interface PlannedTemplate extends Pick<Template, "literals" | "line" | "isTransition"> {
  /** Each macro's view is one of its position's group. */
  macros: { view: number; position: number }[];
}

/** A group of columns, read at an offset from the token. */
export interface Position {
  group: number;
  offset: number;
  /** The label templates that read only this position, or none. */
  templates: PlannedTemplate[];
}

/** What stands outside a sentence, in order. */
export const PADDING: readonly string[] = Array.from({ length: 2 * REACH }, (_, index) =>
  index < REACH ? `_B-${REACH - index}` : `_B+${index + 1 - REACH}`,
);

export class FeatureSet {
  /** [group] → its views. */
  readonly views: View[][];
  readonly positions: Position[] = [];
  /** Every template, in order; then those among them that span positions, and those for pairs of labels. */
  readonly templates: PlannedTemplate[];
  readonly spanning: PlannedTemplate[] = [];
  readonly pairs: PlannedTemplate[] = [];
  /** The groups that follow the input's own. */
  readonly ngrams: NgramGroup[];
  readonly #indexes = new Map<string, number>();

  /** `groupColumns` is the number of columns in each of the input's groups. For `smallColumns`, see ngrams.ts. */
  constructor(
    given: readonly Template[],
    groupColumns: readonly number[],
    functions = BUILT_IN_FUNCTIONS,
    smallColumns: readonly number[] = [],
  ) {
    const { templates, ngrams } = planNgrams(given, groupColumns, smallColumns);
    const widths = [...groupColumns, ...ngrams.map(({ width }) => width)];
    this.ngrams = ngrams;
    this.views = widths.map(() => []);
    this.templates = templates.map(({ macros, literals, isTransition, line }) => {
      const planned = {
        literals,
        line,
        isTransition,
        macros: macros.map((macro) => this.#plan(macro, widths, functions)),
      };
      const positions = new Set(planned.macros.map(({ position }) => position));
      if (isTransition) this.pairs.push(planned);
      else if (positions.size > 1) this.spanning.push(planned);
      else {
        const [position = this.#position(0, 0)] = positions;
        this.positions[position].templates.push(planned);
      }
      return planned;
    });
  }

  /** The index in `items` of the one with this key; `item` is added if there is none. */
  #indexOf<Item>(items: Item[], key: string, item: Item): number {
    if (!this.#indexes.has(key)) this.#indexes.set(key, items.push(item) - 1);
    return this.#indexes.get(key) as number;
  }

  #position(group: number, offset: number): number {
    return this.#indexOf(this.positions, `position ${group} ${offset}`, { group, offset, templates: [] });
  }

  #plan(macro: Macro, widths: readonly number[], functions: FieldFunctions): PlannedTemplate["macros"][0] {
    const { group, column } = locateColumn(macro.column, widths);
    let view = -1;
    for (const name of macro.functions) {
      const { operation, takesSize } = functions.get(name) as FieldFunction;
      const step = { operation, parent: view, column, size: takesSize ? macro.size : 0 };
      view = this.#indexOf(this.views[group], `view ${macro.column} ${view} ${name} ${step.size}`, step);
    }
    return { view, position: this.#position(group, macro.offset) };
  }
}
