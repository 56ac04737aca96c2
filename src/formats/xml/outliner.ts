/**
 * Finds the running text and the word elements of an XML document, and where its markup parts words and sentences.
 *
 * An element of no known name is within a sentence if its parent has text of its own. Where that text is yet to come, the
 * sentence's end is in doubt: `<a>One</a> <b>Two</b>` has two sentences, and `<a>One</a> two` has one.
 */

import type { SaxesTagPlain } from "saxes";
import { LINE_FEED, SPACE } from "../ascii.ts";
import { ByteWriter } from "../byte-writer.ts";
import type { Remark, Source, SyntaxOptions } from "../format.ts";
import { characterStart, glance, isBlank } from "../lines.ts";
import { PASSAGE_END, tokenizerFor } from "../reading/document.ts";
import { lastSentenceEnd } from "../text.ts";
import * as names from "./names.ts";
import { type Cut, Draft, Piece, type XmlOutline } from "./outline.ts";
import { type XmlEvents, XmlParser } from "./parser.ts";
import { findControl, viewOf } from "./search.ts";

/** What a tag does to the text around it. A word's and a sentence's also make their content one. */
type Role = "inline" | "gap" | "doubtful" | "block" | "word" | "sentence";

interface Element {
  name: string;
  role: Role;
  isSkipped: boolean;
  /** Whether it is, or is within, one of the elements that were chosen. */
  isChosen: boolean;
  hasText: boolean;
  source: Source | undefined;
}

interface OpenWord {
  tag: SaxesTagPlain;
  tagStart: number;
  tagEnd: number;
  proseStart: number;
  /** Whether it holds other words, which then count in its place. */
  isGroup: boolean;
}

export interface XmlSettings extends SyntaxOptions {
  isFragment: boolean;
  readsTags: boolean;
  /** Leaves out passages that have no word element. */
  isOfWords?: boolean;
}

export class XmlOutliner implements XmlEvents {
  readonly #settings: XmlSettings;
  readonly #remark: Remark;
  readonly #parser: XmlParser;
  readonly #draft = new Draft();
  readonly #chosen: Set<string>;
  readonly #skipped: Set<string>;
  readonly #elements: Element[];
  readonly #words: OpenWord[] = [];
  /** What has been read and not yet handed on. */
  readonly #input = new ByteWriter();
  #view = viewOf(this.#input.buffer);
  #isHtml = false;
  #isEnded = false;
  #rootCount = 0;
  #hasChosen = false;
  /** The last place between two sentences. */
  #cut: Cut = { input: 0, prose: 0 };
  /** A place that is one unless the next text belongs to an element at this depth. */
  #doubt: (Cut & { depth: number }) | undefined;
  /** The passage under way: where its text starts in the input, and whether it has a word element. */
  #passage: { start: number; hasWords: boolean } | undefined;
  /** Where the sentence element under way starts in the prose. */
  #sentenceStart: number | undefined;
  /** The line ends since the last markup or character that is no space. */
  #lineEnds = 0;

  constructor(settings: XmlSettings, remark: Remark) {
    const setOf = (list: readonly string[] = []): Set<string> => new Set([list].flat().map(names.localName));
    this.#settings = settings;
    this.#remark = remark;
    this.#parser = new XmlParser(this, settings.isFragment);
    this.#chosen = setOf(settings.elements);
    this.#skipped = setOf(settings.skipElements);
    const isChosen = this.#chosen.size === 0;
    this.#elements = [
      { name: "", role: "block", isSkipped: false, isChosen, hasText: false, source: undefined },
    ];
  }

  next(bytes: Uint8Array, isEnded: boolean, wanted: number): XmlOutline | undefined {
    const parser = this.#parser;
    while (this.#cut.input === 0 && !this.#isEnded) {
      const isLast = isEnded && parser.readLength + wanted >= bytes.length;
      const end = isLast ? bytes.length : characterStart(bytes, parser.readLength + Math.max(4, wanted));
      if (!isLast && end <= parser.readLength) return undefined;
      const searched = this.#draft.prose.length;
      this.#input.copy(bytes, this.#input.length, end);
      this.#view = viewOf(this.#input.buffer);
      parser.read(this.#input.bytes, isLast);
      if (isLast) this.#end(end);
      else if (this.#cut.input === 0 && searched > wanted) this.#cutLongPassage(searched);
    }
    const cut = this.#cut;
    if (cut.input === 0) return undefined;
    parser.drop(cut.input);
    this.#input.drop(cut.input);
    this.#cut = { input: 0, prose: 0 };
    if (this.#doubt) {
      this.#doubt.input -= cut.input;
      this.#doubt.prose -= cut.prose;
    }
    for (const word of this.#words) {
      word.tagStart -= cut.input;
      word.tagEnd -= cut.input;
      word.proseStart -= cut.prose;
    }
    if (this.#passage) this.#passage.start -= cut.input;
    if (this.#sentenceStart !== undefined) this.#sentenceStart -= cut.prose;
    return this.#draft.take(cut);
  }

  open(tag: SaxesTagPlain, start: number, end: number): void {
    const parent = this.#top;
    const name = names.localName(tag.name);
    if (this.#elements.length === 1) {
      this.#isHtml = name === "html";
      if (++this.#rootCount > 1)
        this.#remark("another root element follows the first, and is read too", start);
    }
    const isNamed = this.#chosen.has(name);
    const isHeader = (this.#isHtml ? names.SKIPPED_IN_HTML : names.SKIPPED).has(name) && !isNamed;
    const isSkipped = parent.isSkipped || this.#skipped.has(name) || isHeader;
    const isChosen = parent.isChosen || isNamed;
    let role = isSkipped ? "gap" : this.#roleOf(tag, name);
    if (!parent.isChosen && !(isNamed && (role === "word" || role === "sentence"))) role = "block";
    this.#hasChosen ||= isChosen;
    const source = this.#settings.readsSources ? sourceOf(tag, role, parent.source) : undefined;
    if (role === "word") this.#startText(start, true);
    this.#elements.push({ name, role, isSkipped, isChosen, hasText: false, source });
    this.#draft.addPiece(Piece.open, start, end);
    const isApart = role === "inline" && this.#words.length === 0 && names.SET_APART.has(name);
    this.#part(isApart ? "gap" : role, end);
    const proseStart = this.#draft.prose.length;
    if (role === "word") this.#words.push({ tag, tagStart: start, tagEnd: end, proseStart, isGroup: false });
    if (role === "sentence") this.#sentenceStart = proseStart;
  }

  close(start: number, end: number): void {
    const { role } = this.#elements.pop() as Element;
    if (role === "word") this.#closeWord();
    if (role === "sentence") {
      this.#draft.addSentence(this.#sentenceStart as number);
      this.#sentenceStart = undefined;
    }
    this.#draft.addPiece(Piece.close, start, end);
    this.#part(role, end);
  }

  /** A line end is a space, but a blank line ends a sentence as it does in prose. */
  text(start: number, end: number): void {
    if (!this.#isReading) return;
    const bytes = this.#input.buffer;
    const { prose } = this.#draft;
    let first = start;
    while (first < end && bytes[first] <= SPACE) first++;
    if (first < end) this.#startText(first);
    this.#draft.addPiece(Piece.text, start, end);
    const shift = prose.length - start;
    prose.append(this.#input, start, end);
    for (let at = start; at < end; ) {
      const control = findControl(this.#view, at, end);
      while (at < control && bytes[at] === SPACE) at++;
      if (at < control) this.#lineEnds = 0;
      if (control < end)
        prose.buffer[control + shift] =
          bytes[control] === LINE_FEED && ++this.#lineEnds > 1 ? PASSAGE_END : SPACE;
      at = control + 1;
    }
  }

  reference(character: string | undefined, start: number, end: number): void {
    this.#lineEnds = 0;
    if (!this.#isReading) return;
    if (character === undefined) {
      this.#remark("an entity is not expanded, so its text is not tagged", start);
      return;
    }
    if (!isBlank(character)) this.#startText(start);
    this.#draft.addPiece(Piece.reference, start, end);
    this.#draft.prose.text(character < " " ? " " : character);
  }

  cdata(start: number, end: number): void {
    const { model, readsSources } = this.#settings;
    const content = [start + "<![CDATA[".length, end - "]]>".length] as const;
    this.#lineEnds = 0;
    if (!model || readsSources || this.#words.length > 0) this.text(...content);
    else if (this.#isReading) {
      if (!isBlank(glance(this.#input.buffer.subarray(...content))))
        this.#remark("a CDATA section cannot hold <w>, and is left untagged; --to vertical tags it", start);
      this.reference(" ", start, end);
    }
  }

  other(): void {
    this.#lineEnds = 0;
  }

  get #top(): Element {
    return this.#elements[this.#elements.length - 1];
  }

  get #isReading(): boolean {
    return this.#top.isChosen && !this.#top.isSkipped;
  }

  #roleOf({ attributes, isSelfClosing }: SaxesTagPlain, name: string): Role {
    const isInWord = this.#words.length > 0;
    const isInSentence = this.#sentenceStart !== undefined;
    if (names.WORDS.has(name)) return "word";
    if (names.DOUBTFUL_WORDS.has(name) && !(isInWord && name === "c")) {
      if (isInSentence || names.TAG_ATTRIBUTES.some((each) => each in attributes)) return "word";
    }
    if (attributes.break === "no" || name === "wbr" || (isInWord && !isSelfClosing)) return "inline";
    const isSentence = names.SENTENCES.has(name);
    const isHtmlInline = this.#isHtml && (isSentence || name === "u");
    if (names.INLINE.has(name) || isHtmlInline) return "inline";
    const isBlock = isSentence || names.BLOCKS.has(name);
    if (isInWord) return "gap";
    if (isBlock && !isInSentence) return isSentence ? "sentence" : "block";
    if (isSelfClosing || isBlock) return "gap";
    return this.#top.hasText || isInSentence ? "gap" : "doubtful";
  }

  /** Writes to the prose what a tag that ends at `input` stands for. */
  #part(role: Role, input: number): void {
    const { prose } = this.#draft;
    this.#lineEnds = 0;
    if (role === "inline") return;
    const isEnd = role === "block" || role === "sentence";
    prose.byte(isEnd ? PASSAGE_END : SPACE);
    const isFree = !this.#passage && this.#sentenceStart === undefined;
    if (isEnd || isFree) this.#endPassage({ input, prose: prose.length });
    else if (role === "doubtful") {
      const depth = this.#elements.length;
      // Of several tags in a row, the outermost says whether they are all within some text.
      this.#doubt ??= { input, prose: prose.length, depth };
      this.#doubt.depth = Math.min(this.#doubt.depth, depth);
    }
  }

  /** Settles any doubt, as the element at hand turns out to have text or a word. */
  #startText(start: number, isWord = false): void {
    const doubt = this.#doubt;
    const element = this.#top;
    if (doubt && this.#elements.slice(doubt.depth).some(({ role }) => role === "doubtful")) {
      this.#draft.prose.buffer[doubt.prose - 1] = PASSAGE_END;
      this.#endPassage(doubt);
    }
    this.#doubt = undefined;
    if (!element.hasText && this.#elements.length === 1)
      this.#remark("there is text outside any element", start);
    // What an inline element holds is its parent's text too.
    for (let depth = this.#elements.length - 1; !this.#elements[depth].hasText; depth--) {
      this.#elements[depth].hasText = true;
      if (this.#elements[depth].role !== "inline" || depth === 0) break;
    }
    if (!this.#passage && element.source)
      this.#draft.sources.push({ start: this.#draft.prose.length, source: element.source });
    this.#passage ??= { start, hasWords: false };
    this.#passage.hasWords ||= isWord;
  }

  #endPassage(cut: Cut): void {
    if (this.#settings.isOfWords && this.#passage && !this.#passage.hasWords) {
      this.#remark("text that has no word elements is left out", this.#passage.start);
      this.#draft.prose.buffer.fill(SPACE, this.#cut.prose, cut.prose - 1);
    }
    this.#cut = cut;
    this.#passage = this.#doubt = undefined;
  }

  #closeWord(): void {
    const { tag, tagStart, tagEnd, proseStart, isGroup } = this.#words.pop() as OpenWord;
    const { prose, tags } = this.#draft;
    const { attributes } = tag;
    if (isGroup) return;
    let start = proseStart;
    while (start < prose.length && prose.buffer[start] <= SPACE) start++;
    if (start === prose.length) prose.text((attributes.word ?? attributes.form ?? "").trim());
    let end = prose.length;
    while (end > start && prose.buffer[end - 1] <= SPACE) end--;
    if (start === end) return;
    for (const outer of this.#words) outer.isGroup = true;
    this.#draft.addWord(start, end, tagStart, tagEnd, attributes.part === "M" || attributes.part === "F");
    if (this.#settings.readsTags) tags.push(tag);
  }

  /** Has the tokenizer find a sentence's end in a passage that is longer than a block. */
  #cutLongPassage(searched: number): void {
    if (this.#sentenceStart !== undefined || this.#settings.isOfWords) return;
    const end = Math.min(
      this.#doubt?.prose ?? this.#draft.prose.length,
      this.#words[0]?.proseStart ?? Number.POSITIVE_INFINITY,
    );
    const prose = this.#draft.prose.buffer.subarray(0, end - 1);
    const boundary = lastSentenceEnd(tokenizerFor(this.#settings), prose, searched);
    this.#cut = (boundary > 0 && this.#draft.cutAt(boundary)) || this.#cut;
  }

  #end(input: number): void {
    this.#isEnded = true;
    this.#part("block", input);
    if (!this.#hasChosen)
      this.#remark(`there is no element ${[...this.#chosen].join(" or ")}, so nothing is tagged`, 0);
  }
}

/** The ids of an element and of those around it, by the elements' names. */
function sourceOf(
  { name, attributes }: SaxesTagPlain,
  role: Role,
  outer: Source | undefined,
): Source | undefined {
  const id = names.ID_ATTRIBUTES.find((each) => each in attributes);
  if (id === undefined || role === "word" || role === "inline") return outer;
  return { ...outer, [name.slice(name.indexOf(":") + 1)]: attributes[id] };
}
