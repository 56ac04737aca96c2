/** A streaming XML parser whose events have places in bytes. It checks well-formedness, and loads and expands nothing. */

import type { SaxesParser, SaxesTagPlain } from "saxes";
import { InputError } from "../../errors.ts";
import { LIMITS } from "../../limits.ts";
import { AMPERSAND, LESS_THAN, SEMICOLON } from "../ascii.ts";
import { decodeText, glance, lineAt, placed } from "../lines.ts";
import { characterNamed, unescapeText } from "./characters.ts";
import { findEither, findWide, viewOf } from "./search.ts";

const ENTITY_NAME = /^#?[\p{L}\p{M}\p{N}_.:-]+$/u;
/** The start of a reference whose end is yet to come is shorter than this. */
const LONGEST_REFERENCE = 256;
const NO_ATTRIBUTES = Object.create(null);
const DECLARED_CHARACTER = /<!ENTITY\s+([^\s%"']+)\s+(["'])(&#\w+;|[^<&%])\2\s*>/gu;

/** Offsets are into the bytes that were last given to `read`. */
export interface XmlEvents {
  /** An empty element is closed at once, with no bytes of its own. */
  open(tag: SaxesTagPlain, start: number, end: number): void;
  close(start: number, end: number): void;
  /** Characters that stand for themselves. One stretch may come in several parts. */
  text(start: number, end: number): void;
  /** `character` is absent for an entity that stands for anything but one known character. */
  reference(character: string | undefined, start: number, end: number): void;
  cdata(start: number, end: number): void;
  /** A comment, an instruction or a declaration. */
  other(): void;
}

type ParserOptions = { position: false; xmlns: false; fragment: boolean };
let RoomyParser: typeof SaxesParser<ParserOptions> | undefined;

/** The library is set up on first use, since most input is not XML. An `import()` would make `parseCorpus` wait. */
function newParser(fragment: boolean): SaxesParser<ParserOptions> {
  // With an eighth handler V8 makes a SaxesParser a hash table, and three times as slow. A subclass has room for more.
  RoomyParser ??= class extends (require("saxes") as typeof import("saxes")).SaxesParser<ParserOptions> {};
  return new RoomyParser({ position: false, xmlns: false, fragment });
}

export class XmlParser {
  /** How many of the bytes have been read. */
  readLength = 0;
  readonly #parser: SaxesParser<ParserOptions>;
  readonly #events: XmlEvents;
  #bytes: Uint8Array = new Uint8Array(0);
  #view = viewOf(this.#bytes);
  /** The end of the last event. */
  #at = 0;
  /** A place in the bytes, and the same place as the parser counts, in UTF-16 units from the document's start. */
  #byte = 0;
  #unit = 0;
  /** The entities that a DOCTYPE declares to be one character. */
  #declared = new Map<string, string>();
  /** The open elements, and the one that was closed last. */
  readonly #names: string[] = [];
  readonly #lines: number[] = [];
  #closedName: string | undefined;
  #closedLine: number | undefined;

  /** A fragment may have any number of roots. */
  constructor(events: XmlEvents, isFragment: boolean) {
    const parser = newParser(isFragment);
    const other = (more: number): void => {
      this.#startMarkup();
      this.#at = this.#position() + more;
      events.other();
    };
    parser.ENTITIES = new Proxy({}, { get: (_, name: string) => this.#entity(name) });
    // The parser's own object for attributes is a hash table, which takes as long to fill as the tag does to read.
    parser.on("opentagstart", (tag) => {
      tag.attributes = Object.create(NO_ATTRIBUTES);
    });
    parser.on("opentag", (tag) => this.#open(tag));
    parser.on("closetag", (tag) => {
      const start = tag.isSelfClosing ? this.#at : this.#startMarkup();
      this.#at = this.#position();
      this.#closedName = this.#names.pop();
      this.#closedLine = this.#lines.pop();
      events.close(start, this.#at);
    });
    parser.on("cdata", () => {
      const start = this.#startMarkup();
      this.#at = this.#position();
      events.cdata(start, this.#at);
    });
    parser.on("doctype", (text) => {
      const declarations = [...text.matchAll(DECLARED_CHARACTER)];
      this.#declared = new Map(declarations.map(([, name, , value]) => [name, unescapeText(value)]));
      other(0);
    });
    // This event comes before the comment's last character.
    parser.on("comment", () => other(1));
    parser.on("processinginstruction", () => other(0));
    parser.on("xmldecl", () => other(0));
    this.#parser = parser;
    this.#events = events;
  }

  /** Reads on to the end of the bytes, which must not be within a character. */
  read(bytes: Uint8Array, isEnded: boolean): void {
    let text: string;
    try {
      text = decodeText(bytes.subarray(this.readLength));
    } catch (error) {
      throw placed(error, undefined, lineAt(bytes, this.readLength) - 1);
    }
    this.#bytes = bytes;
    this.#view = viewOf(bytes);
    this.readLength = bytes.length;
    try {
      this.#parser.write(text);
      this.#startMarkup(!isEnded);
      if (isEnded) this.#parser.close();
    } catch (error) {
      throw error instanceof InputError ? error : this.#explain(error as Error);
    }
  }

  /** Has offsets count from `count` bytes further on. */
  drop(count: number): void {
    this.#advance(this.#unit + count, count);
    this.readLength -= count;
    this.#at -= count;
    this.#byte -= count;
  }

  #open(tag: SaxesTagPlain): void {
    const start = this.#startMarkup();
    if (this.#names.push(tag.name) > LIMITS.xmlDepth)
      throw this.#error(
        `elements are nested more than ${LIMITS.xmlDepth} deep here; close those that are open`,
        start,
      );
    this.#lines.push(this.#parser.line);
    this.#at = this.#position();
    this.#events.open(tag, start, this.#at);
  }

  #character(name: string): string | undefined {
    return this.#declared.get(name) ?? characterNamed(name);
  }

  #entity(name: string): string | undefined {
    return this.#character(name) ?? (ENTITY_NAME.test(name) ? `&${name};` : undefined);
  }

  #advance(unit: number, byte: number): number {
    const bytes = this.#bytes;
    let [at, units] = [this.#byte, this.#unit];
    while (units < unit && at < byte) {
      const lead = bytes[at];
      if (lead < 0x80) {
        const end = findWide(this.#view, at, Math.min(byte, at + unit - units));
        units += end - at;
        at = end;
        continue;
      }
      at += lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
      units += lead < 0xf0 ? 1 : 2;
    }
    this.#byte = at;
    this.#unit = units;
    return at;
  }

  #position(): number {
    return this.#advance(this.#parser.position, this.#bytes.length);
  }

  /** Reports the text up to the next markup, and gives its end. `mayGoOn` leaves an unfinished reference for later. */
  #startMarkup(mayGoOn = false): number {
    const bytes = this.#bytes;
    for (let end = this.#at; ; end = this.#at) {
      end = findEither(this.#view, end, bytes.length, LESS_THAN, AMPERSAND);
      if (end > this.#at) this.#events.text(this.#at, end);
      this.#at = end;
      if (end >= bytes.length || bytes[end] !== AMPERSAND) return end;
      const rest = bytes.subarray(end + 1, end + LONGEST_REFERENCE);
      const length = rest.indexOf(SEMICOLON);
      if (length < 0 && mayGoOn && end + LONGEST_REFERENCE > bytes.length) return end;
      const name = glance(rest.subarray(0, Math.max(0, length)));
      if (!ENTITY_NAME.test(name)) throw this.#broken('"&" starts no entity', end, "write it as &amp;");
      this.#at = end + length + 2;
      this.#events.reference(this.#character(name), end, this.#at);
    }
  }

  /** The parser's error, at the start of the markup that has the fault. */
  #explain({ message }: Error): InputError {
    const position = this.#position();
    if (message.startsWith("unexpected close"))
      return this.#broken(
        `this end tag does not close <${this.#closedName}> from line ${this.#closedLine}`,
        position - 1,
      );
    const markup = this.#startMarkup(true);
    const isUnclosed = message.startsWith("unclosed");
    const reason = isUnclosed
      ? `<${this.#names.at(-1)}> from line ${this.#lines.at(-1)} is never closed`
      : message;
    return this.#broken(reason.replace(/\.$/, ""), Math.max(0, Math.min(position - 1, markup)));
  }

  #broken(reason: string, offset: number, remedy = "mend it"): InputError {
    return this.#error(`this is not well-formed XML: ${reason}; ${remedy}, or give --format text`, offset);
  }

  #error(reason: string, offset: number): InputError {
    return new InputError(reason, { line: lineAt(this.#bytes, offset) });
  }
}
