/** The training text, indexed so that one rule's matches are found quickly. */
import { type Condition, PROPERTIES, REACH, TAG, WORD } from "./model.ts";

/** The value of a property that a place lacks. */
export const NONE = -1;
const HERE = [0];
const NOWHERE: readonly number[] = [];

/** Tokens laid out in places, with REACH empty places around each sentence so that no look-up checks bounds. */
export class RuleText {
  /** [place] → token, or NONE. */
  readonly tokens: Int32Array;
  /** [property][place] → value, or NONE. The tags come first, so `cells[place]` is a place's tag. */
  readonly cells: Int32Array;
  /** [property][value] → the places that have it. A tag's list also keeps those that have lost it. */
  readonly #places = PROPERTIES.map((): number[][] => []);
  /** [tag] → how many places had it when the tags were last listed. */
  #tagCounts: number[] = [];
  /** [place] → the last search that found it. */
  readonly #found: Int32Array;
  #search = 0;

  /** `valuesOf` gives a token's values for the properties from WORD on. */
  constructor(sentenceStarts: Int32Array, tags: Int32Array, valuesOf: (token: number) => number[]) {
    const size = tags.length + REACH * sentenceStarts.length;
    this.tokens = new Int32Array(size).fill(NONE);
    this.#found = new Int32Array(size);
    this.cells = new Int32Array(size * PROPERTIES.length).fill(NONE);
    for (let sentence = 1, token = 0; sentence < sentenceStarts.length; sentence++) {
      for (; token < sentenceStarts[sentence]; token++) {
        const place = token + REACH * sentence;
        const values = valuesOf(token);
        this.tokens[place] = token;
        this.cells[place] = tags[token];
        for (let index = 0; index < values.length; index++) this.#set(WORD + index, place, values[index]);
      }
    }
    this.listTags();
  }

  #set(property: number, place: number, value: number): void {
    if (value === NONE) return;
    this.cells[property * this.tokens.length + place] = value;
    if (!this.#places[property][value]?.push(place)) this.#places[property][value] = [place];
  }

  retag(place: number, label: number): void {
    this.#set(TAG, place, label);
  }

  /** Lists each tag's places afresh, which is worth doing once many have changed. */
  listTags(): void {
    this.#places[TAG] = [];
    for (let place = 0; place < this.tokens.length; place++) this.#set(TAG, place, this.cells[place]);
    this.#tagCounts = this.#places[TAG].map(({ length }) => length);
  }

  #holds(template: Condition[], values: number[], place: number): boolean {
    for (let index = 0; index < template.length; index++) {
      const { property, offsets } = template[index];
      const cell = property * this.tokens.length + place;
      let at = 0;
      while (at < offsets.length && this.cells[cell + offsets[at]] !== values[index]) at++;
      if (at === offsets.length) return false;
    }
    return true;
  }

  /** The places, each once, that have the tag `from` and meet the conditions. The rarest of these leads the search. */
  find(from: number, template: Condition[], values: number[]): readonly number[] {
    let anchors = this.#places[TAG][from];
    if (!anchors) return NOWHERE;
    let least = this.#tagCounts[from] ?? 0;
    let shifts = HERE;
    for (let index = 0; index < template.length; index++) {
      const { property, offsets } = template[index];
      const places = this.#places[property][values[index]];
      if (!places) return NOWHERE;
      const count =
        offsets.length * (property === TAG ? (this.#tagCounts[values[index]] ?? 0) : places.length);
      if (count >= least) continue;
      least = count;
      anchors = places;
      shifts = offsets;
    }
    const { cells } = this;
    const matches: number[] = [];
    const search = ++this.#search;
    for (const shift of shifts) {
      for (let index = 0; index < anchors.length; index++) {
        const place = anchors[index] - shift;
        if (cells[place] !== from || !this.#holds(template, values, place)) continue;
        if (this.#found[place] !== search) matches.push(place);
        this.#found[place] = search;
      }
    }
    return matches;
  }
}
