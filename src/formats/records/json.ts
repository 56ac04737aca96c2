/** Running text in a field of JSON Lines. Each record gains its tokens, their tags and their offsets, and loses nothing. */

import { isUtf8 } from "#platform";
import { type PlacedTags, type SpanKeys, spanKeysFor } from "../../corpus/spans.ts";
import { isSameName, JOINER, keyOfTarget, UNNAMED } from "../../corpus/targets.ts";
import { InputError } from "../../errors.ts";
import {
  BACKSLASH,
  CLOSE_LIST,
  CLOSE_OBJECT,
  COMMA,
  OPEN_LIST,
  OPEN_OBJECT,
  QUOTE,
  SPACE,
} from "../ascii.ts";
import { BlockWriters, ByteWriter, byteSet, spellings } from "../byte-writer.ts";
import type { DocumentBlock, DocumentSyntax, Outliner, Source, SyntaxOptions } from "../format.ts";
import { jsonTag, type Members, ownKey, TOKEN_KEYS } from "../jsonl/keys.ts";
import { membersOfPair } from "../jsonl/labelled-text.ts";
import { encodingError, glance, isBlank, lastLineStart, lineAt, nextLineStart } from "../lines.ts";
import { tokenizerFor } from "../reading/document.ts";
import { describePassages, freeName, type Passages, readPassages } from "./passages.ts";

/** What JSON escapes; and the first byte of U+FFFD, which the prose has for half of a surrogate pair. */
const NEEDS_ESCAPE = byteSet((byte) => byte < SPACE || byte === QUOTE || byte === BACKSLASH || byte === 0xef);
const ESCAPED_QUOTE = ByteWriter.of('\\"');

interface JsonOutline {
  length: number;
  /** [record] → its start, and the end of its last value. */
  places: number[];
  texts: string[];
  /** The keys for a record that has some of the usual ones already. */
  renamed: Map<number, string[]>;
}

function parseRecord(line: string): Members | undefined {
  try {
    const value = JSON.parse(line.trim());
    return typeof value === "object" && value !== null && !Array.isArray(value)
      ? value
      : membersOfPair(value);
  } catch {
    return undefined;
  }
}

const keyNamed = (members: Members, name: string): string | undefined =>
  Object.hasOwn(members, name) ? name : Object.keys(members).find((key) => isSameName(key, name));

/** The key of the running text in records that are to be tagged: the one that is named, or `text` where there are no tokens. */
export function findTextKey(lines: string[], { textColumn, model }: SyntaxOptions): string | undefined {
  if (!model) return undefined;
  const name = String(textColumn ?? "text");
  for (const line of lines) {
    const members = parseRecord(line) ?? {};
    const hasTokens = TOKEN_KEYS.some((key) => Array.isArray(members[keyNamed(members, key) ?? key]));
    if (hasTokens && textColumn === undefined) return undefined;
    const key = keyNamed(members, name);
    if (key !== undefined && (textColumn !== undefined || !Array.isArray(members[key]))) return key;
  }
  // A sample may stop within the first record.
  const [first = ""] = lines.filter((line) => !isBlank(line));
  const members = parseRecord(first);
  if (!members) return textColumn !== undefined || /^\s*\{.*"text"\s*:\s*"/.test(first) ? name : undefined;
  const strings = Object.keys(members).filter((key) => typeof members[key] === "string");
  if (strings.length === 0 && textColumn === undefined) return undefined;
  const lack = textColumn === undefined ? 'no list of tokens and no "text"' : `no "${name}"`;
  throw new InputError(
    `this has ${lack}; name the key of its text with --text-column (${strings.join(", ")})`,
    {
      line: lines.indexOf(first) + 1,
    },
  );
}

function outlinerOf(key: string, added: string[]): Outliner<JsonOutline> {
  return (remark) => (bytes, isEnded, wanted) => {
    const whole = isEnded ? bytes.length : lastLineStart(bytes, bytes.length);
    const outline: JsonOutline = { length: 0, places: [], texts: [], renamed: new Map() };
    while (outline.length < Math.min(whole, wanted)) {
      const start = outline.length;
      outline.length = nextLineStart(bytes, start);
      const line = glance(bytes.subarray(start, outline.length));
      const members = parseRecord(line);
      if (!members && isBlank(line)) continue;
      if (!members) {
        const reason = `this is not a JSON object; write each line as {${JSON.stringify(key)}: "Some words."}, or give --format text`;
        throw new InputError(reason, { line: lineAt(bytes, start) });
      }
      const text = members[keyNamed(members, key) ?? key];
      if (typeof text !== "string") {
        remark(`a record has no string in "${key}", and is copied as it is`, start);
        continue;
      }
      const isTaken = (name: string): boolean => Object.hasOwn(members, name);
      if (added.some(isTaken)) {
        const names = added.map((name) => freeName(name, isTaken));
        outline.renamed.set(outline.texts.length, names);
        for (const name of added.filter(isTaken))
          remark(`a record keeps its own "${name}", and gains "${names[added.indexOf(name)]}"`, start);
      }
      let end = bytes.lastIndexOf(CLOSE_OBJECT, outline.length - 1);
      while (bytes[end - 1] <= SPACE) end--;
      outline.places.push(start, end);
      outline.texts.push(text);
    }
    return outline.length > 0 ? outline : undefined;
  };
}

/** Writes one block's lists, each with the bracket that closes it. */
class ListWriter {
  readonly #passages: Passages;
  readonly #output: ByteWriter;

  constructor(passages: Passages, output: ByteWriter) {
    this.#passages = passages;
    this.#output = output;
  }

  words(first: number, end: number, text: string): void {
    const { prose, places, offsets, wordOf, partOf } = this.#passages;
    const output = this.#output;
    for (let token = first; token < end; token++) {
      const start = places[2 * token];
      const isPart = partOf(token) !== undefined;
      output.byte(QUOTE);
      if (isPart || !output.appendPlain(prose, start, places[2 * token + 1], NEEDS_ESCAPE)) {
        const word = isPart ? wordOf(token) : text.slice(offsets[2 * token], offsets[2 * token + 1]);
        if (word === '"') output.append(ESCAPED_QUOTE);
        else output.text(JSON.stringify(word).slice(1, -1));
      }
      output.byte(QUOTE);
      output.byte(COMMA);
    }
    this.#close();
  }

  tags(first: number, end: number, tags: Int32Array, spelled: (label: number) => ByteWriter): void {
    for (let token = first; token < end; token++) this.#output.append(spelled(tags[token]));
    this.#close();
  }

  pairs(first: number, end: number): void {
    const { offsets } = this.#passages;
    const output = this.#output;
    for (let token = first; token < end; token++) {
      output.byte(OPEN_LIST);
      output.number(offsets[2 * token], COMMA);
      output.number(offsets[2 * token + 1], CLOSE_LIST);
      output.byte(COMMA);
    }
    this.#close();
  }

  numbers(values: Int32Array, less: number): void {
    for (const value of values) this.#output.number(value - less, COMMA);
    this.#close();
  }

  objects(list: readonly object[]): void {
    this.#output.text(JSON.stringify(list).slice(1));
  }

  #close(): void {
    const output = this.#output;
    if (output.buffer[output.length - 1] === COMMA) output.length--;
    output.byte(CLOSE_LIST);
  }
}

/** A record's other values. A number is taken as it was written, since parsing may round it. */
function sourceIn(line: string, key: string): Source {
  const members = parseRecord(
    line.replace(/"(?:[^"\\]|\\.)*"|(-?\d[\d.eE+-]*)/g, (all, number) => (number ? `"${number}"` : all)),
  );
  const entries = Object.entries(members ?? {}).filter(
    ([name, value]) => !isSameName(name, key) && typeof value !== "object",
  );
  return Object.fromEntries(entries.map(([name, value]) => [name, String(value)]));
}

/** What each record gains. */
interface Additions {
  /** All the keys, in order. */
  keys: string[];
  /** [target] → whether its tags are numbers. */
  areIntegers: boolean[];
  spanKeys: SpanKeys | undefined;
  /** The target whose tags mark spans. */
  spanTarget: number;
}

function additionsOf(options: SyntaxOptions): Additions {
  const { column, target, targets = [target ?? UNNAMED], model, integerTargets = [] } = options;
  const usual = targets.map((name) => keyOfTarget(name, target));
  const spanTarget = usual.indexOf("tag");
  const spanKeys = spanTarget < 0 ? undefined : (options.spanKeys ?? spanKeysFor(model?.labels ?? []));
  const tagKeys = usual.map((key) => (key === "tag" ? String(column ?? ownKey(target)) : key));
  const extras = [...Object.keys(spanKeys?.("", []) ?? {}), ...(options.hasScores ? ["scores"] : [])];
  return {
    keys: ["tokens", ...tagKeys, "offsets", "sentenceStarts", ...extras],
    areIntegers: targets.map((name) => integerTargets.includes(name)),
    spanKeys,
    spanTarget,
  };
}

function rewriterOf(
  bytes: Uint8Array,
  { places, texts, renamed }: JsonOutline,
  passages: Passages,
  { keys, areIntegers, spanKeys, spanTarget }: Additions,
  output: ByteWriter,
): DocumentBlock["rewrite"] {
  const { firstTokens, offsets } = passages;
  const starts = passages.batch.sentenceStarts;
  const openingsOf = (names: string[]): ((index: number) => ByteWriter) =>
    spellings(names, (name) => `,${JSON.stringify(name)}:[`);
  const usualOpenings = openingsOf(keys);
  return (tags, labels, scores) => {
    const lists = new ListWriter(passages, output.clear());
    const tagSpellings = areIntegers.map((isInteger, target) =>
      spellings(labels, (name) => `${JSON.stringify(jsonTag(name.split(JOINER)[target], isInteger))},`),
    );
    const placedTags = (sentence: number): PlacedTags =>
      Array.from(tags.subarray(starts[sentence], starts[sentence + 1]), (label, index) => {
        const at = 2 * (starts[sentence] + index);
        return { tag: labels[label].split(JOINER)[spanTarget], start: offsets[at], end: offsets[at + 1] };
      });
    let [written, sentence] = [0, 0];
    for (const [record, text] of texts.entries()) {
      const [first, end, firstSentence] = [firstTokens[record], firstTokens[record + 1], sentence];
      while (starts[sentence] < end) sentence++;
      const ownKeys = renamed.get(record);
      const openingOf = ownKeys ? openingsOf(ownKeys) : usualOpenings;
      let opened = 0;
      const open = (): ListWriter => {
        const opening = openingOf(opened++);
        // Only the annotation in one of spaCy's pairs can be an empty object, whose first key needs no comma.
        const isFirst = opened === 1 && bytes[written - 1] === OPEN_OBJECT;
        output.append(opening, Number(isFirst));
        return lists;
      };
      output.copy(bytes, written, places[2 * record + 1]);
      written = places[2 * record + 1];
      open().words(first, end, text);
      for (const spelled of tagSpellings) open().tags(first, end, tags, spelled);
      open().pairs(first, end);
      open().numbers(starts.subarray(firstSentence, sentence), first);
      if (spanKeys) {
        const sentences = Array.from({ length: sentence - firstSentence }, (_, at) =>
          placedTags(firstSentence + at),
        );
        for (const spans of Object.values(spanKeys(text, sentences))) open().objects(spans);
      }
      if (scores) open().objects(scores.slice(firstSentence, sentence));
    }
    return output.copy(bytes, written).bytes;
  };
}

export function openTextRecords(key: string, options: SyntaxOptions): DocumentSyntax<JsonOutline> {
  const tokenizer = tokenizerFor(options);
  const additions = additionsOf(options);
  return {
    columnCount: 1,
    description: `running text in "${key}"`,
    outliner: outlinerOf(key, additions.keys),
    readOutlined(bytes, outline) {
      if (!isUtf8(bytes)) throw encodingError(bytes);
      const { places, texts } = outline;
      const passages = readPassages(tokenizer, texts.length, (record, prose) => prose.text(texts[record]));
      const sourceOf = (record: number): Source =>
        sourceIn(`${glance(bytes.subarray(places[2 * record], places[2 * record + 1]))}}`, key);
      return {
        ...describePassages(passages, bytes, (record) => places[2 * record], sourceOf),
        rewrite: rewriterOf(bytes, outline, passages, additions, tokenizer.words.shared(BlockWriters).output),
      };
    },
  };
}
