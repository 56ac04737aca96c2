import type { AttributeSink } from "../words/attribute-keys.ts";
import { MARKER, RESERVED } from "./attributes.ts";

const [NUL, TAB, LINE_FEED, ZERO, COLON] = [0, 9, 10, 48, 58];
/** A call takes only so many arguments. */
const UNITS_AT_ONCE = 8192;

/** Packs a token's attributes into one string, as attributes.ts describes. Units are gathered, as joining is slower. */
export class AttributePacker implements AttributeSink {
  readonly #units = Array.from(MARKER, (letter) => letter.charCodeAt(0));
  #length = MARKER.length;
  #text = "";

  #write(text: string, start: number, end: number): void {
    const units = this.#units;
    let length = this.#length;
    for (let at = start; at < end; at++) {
      const unit = text.charCodeAt(at);
      const reserved = unit > LINE_FEED ? -1 : RESERVED.indexOf(text[at]);
      if (reserved >= 0) units[length++] = NUL;
      units[length++] = reserved >= 0 ? ZERO + reserved : unit;
    }
    this.#length = length;
  }

  #mark(unit: number): void {
    this.#units[this.#length++] = unit;
  }

  #writeValue(value: number): void {
    if (value !== 1) {
      const digits = `${value}`;
      this.#mark(LINE_FEED);
      this.#write(digits, 0, digits.length);
    }
    this.#mark(TAB);
  }

  add(field: string, text: string | undefined, value: number): void {
    this.#write(field, 0, field.length);
    if (text !== undefined) {
      this.#mark(COLON);
      this.#write(text, 0, text.length);
    }
    this.#writeValue(value);
  }

  openText(text: string): void {
    this.#text = text;
  }

  addSlice(start: number, end: number, value: number): void {
    this.#write(this.#text, start, end);
    this.#writeValue(value);
  }

  /** Gives the token, and starts the next. */
  finish(): string {
    let text = "";
    for (let start = 0; start < this.#length; start += UNITS_AT_ONCE)
      text += String.fromCharCode(...this.#units.slice(start, Math.min(this.#length, start + UNITS_AT_ONCE)));
    this.#length = MARKER.length;
    return text;
  }
}
