import type { Condition } from "./model.ts";
import { NONE, type RuleText, TAG } from "./text.ts";

/** Finds a rule's matches in a long text, by starting from whichever of its tags and values is rarest. */
export class PlaceIndex {
  readonly #text: RuleText;
  /** [property] → places sorted by value, and [value + 1] → the first of them. Made when first needed. */
  readonly #sorted: { places: Int32Array; starts: Int32Array }[] = [];
  /** [label] → the places that were given it since the tags were sorted. */
  #retagged: number[][] = [];
  #retaggedCount = 0;
  /** [place] → the last search that found it. */
  readonly #found: Int32Array;
  #search = 0;

  constructor(text: RuleText) {
    this.#text = text;
    this.#found = new Int32Array(text.columns[TAG].length);
  }

  retag(place: number, label: number): void {
    this.#text.columns[TAG][place] = label;
    this.#retagged[label] ??= [];
    this.#retagged[label].push(place);
    if (++this.#retaggedCount < this.#found.length / 16) return;
    delete this.#sorted[TAG];
    this.#retagged = [];
    this.#retaggedCount = 0;
  }

  /** The places that had the value when the property was sorted. */
  #placesOf(property: number, value: number): Int32Array {
    this.#sorted[property] ??= sortPlaces(this.#text.columns[property]);
    const { places, starts } = this.#sorted[property];
    return places.subarray(starts[value] ?? 0, starts[value + 1] ?? 0);
  }

  /** The places, each once, that have the tag `from` and meet the conditions. */
  find(from: number, template: Condition[], values: number[]): number[] {
    let anchor = { property: TAG, offsets: [0], value: from, places: this.#placesOf(TAG, from) };
    for (const [index, { property, offsets }] of template.entries()) {
      const places = this.#placesOf(property, values[index]);
      if (places.length * offsets.length < anchor.places.length * anchor.offsets.length)
        anchor = { property, offsets, value: values[index], places };
    }
    const matches: number[] = [];
    const retagged = Int32Array.from((anchor.property === TAG && this.#retagged[anchor.value]) || []);
    this.#search++;
    for (const offset of anchor.offsets) {
      for (const places of [anchor.places, retagged])
        this.#collect(places, offset, from, template, values, matches);
    }
    return matches;
  }

  #collect(
    anchors: Int32Array,
    offset: number,
    from: number,
    template: Condition[],
    values: number[],
    matches: number[],
  ): void {
    const text = this.#text;
    const tags = text.columns[TAG];
    for (let index = 0; index < anchors.length; index++) {
      const place = anchors[index] - offset;
      if (tags[place] !== from || !text.holds(template, values, place)) continue;
      if (this.#found[place] !== this.#search) matches.push(place);
      this.#found[place] = this.#search;
    }
  }
}

function sortPlaces(column: Int32Array): { places: Int32Array; starts: Int32Array } {
  let most = NONE;
  for (let place = 0; place < column.length; place++) most = Math.max(most, column[place]);
  const starts = new Int32Array(most + 2);
  for (let place = 0; place < column.length; place++) if (column[place] !== NONE) starts[column[place]]++;
  for (let value = 1; value < starts.length; value++) starts[value] += starts[value - 1];
  const places = new Int32Array(starts[most + 1]);
  for (let place = column.length - 1; place >= 0; place--)
    if (column[place] !== NONE) places[--starts[column[place]]] = place;
  return { places, starts };
}
