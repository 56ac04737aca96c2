/** The text that rules read and rewrite. Training and tagging share it. */
import type { Condition } from "./model.ts";

export const TAG = 0;
export const WORD = 1;
/** Those after WORD are spellings, which only unknown words have. */
export const PROPERTIES = [
  "tag",
  "word",
  "shape",
  ...[1, 2, 3, 4].flatMap((length) => [`suffix${length}`, `prefix${length}`]),
];
/** No template looks farther than this. */
export const REACH = 3;
/** The value of a property that a place lacks. */
export const NONE = -1;

const SHAPES = Object.entries({ digit: /\p{Nd}/u, capital: /^\p{Lu}/u, hyphen: /-/, plain: /\p{L}/u });

/** The word's value for each property from WORD on, as far as it has them. */
export function propertiesOf(word: string, isUnknown: boolean): string[] {
  if (!isUnknown) return [word];
  const values = [word, SHAPES.find(([, pattern]) => pattern.test(word))?.[0] ?? "symbol"];
  const letters = [...word];
  for (let length = 1; length <= 4 && length < letters.length; length++)
    values.push(letters.slice(-length).join(""), letters.slice(0, length).join(""));
  return values;
}

/** Tokens laid out in places, with REACH empty places around each sentence so that no look-up checks bounds. */
export class RuleText {
  /** [property][place] → value, or NONE. */
  readonly columns: Int32Array[];
  /** The columns, end to end. */
  readonly cells: Int32Array;
  /** [token] → place. */
  readonly places: Int32Array;
  /** Chains the cells (place × 16 + property) that hold a value: [value] → its last cell, or 0 if it has none. */
  readonly #lastCells: Int32Array;
  /** [property][place] → the cell before it with the same value. */
  readonly #earlierCells: Int32Array[];

  /** `valuesOf` gives a token's values for the properties from WORD on, each NONE or below `valueCount`. */
  constructor(
    sentenceStarts: Int32Array,
    tags: Int32Array,
    valueCount: number,
    valuesOf: (token: number) => number[],
  ) {
    const size = tags.length + REACH * sentenceStarts.length;
    const cells = new Int32Array(2 * size * PROPERTIES.length).fill(NONE, 0, size * PROPERTIES.length);
    const column = (index: number): Int32Array => cells.subarray(index * size, (index + 1) * size);
    this.cells = cells;
    this.columns = PROPERTIES.map((_, property) => column(property));
    this.#earlierCells = PROPERTIES.map((_, property) => column(PROPERTIES.length + property));
    this.places = new Int32Array(tags.length);
    this.#lastCells = new Int32Array(valueCount);
    for (let sentence = 1, token = 0; sentence < sentenceStarts.length; sentence++) {
      for (; token < sentenceStarts[sentence]; token++) {
        const place = token + REACH * sentence;
        this.places[token] = place;
        this.columns[TAG][place] = tags[token];
        const values = valuesOf(token);
        for (let property = WORD; property <= values.length; property++) {
          const value = values[property - WORD];
          if (value === NONE) continue;
          this.columns[property][place] = value;
          this.#earlierCells[property][place] = this.#lastCells[value];
          this.#lastCells[value] = 16 * place + property;
        }
      }
    }
  }

  holds(template: Condition[], values: number[], place: number): boolean {
    for (let index = 0; index < template.length; index++) {
      const { property, offsets } = template[index];
      const column = this.columns[property];
      let at = 0;
      while (at < offsets.length && column[place + offsets[at]] !== values[index]) at++;
      if (at === offsets.length) return false;
    }
    return true;
  }

  /** The places, each once, that have the tag `from` and meet the conditions. */
  find(from: number, template: Condition[], values: number[]): number[] {
    const tags = this.columns[TAG];
    const found: number[] = [];
    const anchor = template.findIndex(({ property }) => property !== TAG);
    if (anchor < 0) {
      for (let place = 0; place < tags.length; place++) {
        if (tags[place] === from && this.holds(template, values, place)) found.push(place);
      }
      return found;
    }
    const { property, offsets } = template[anchor];
    for (
      let cell = this.#lastCells[values[anchor]];
      cell > 0;
      cell = this.#earlierCells[cell & 15][cell >> 4]
    ) {
      for (let at = 0; (cell & 15) === property && at < offsets.length; at++) {
        const place = (cell >> 4) - offsets[at];
        if (tags[place] === from && this.holds(template, values, place)) found.push(place);
      }
    }
    return offsets.length > 1 && found.length > 1 ? [...new Set(found)] : found;
  }
}
