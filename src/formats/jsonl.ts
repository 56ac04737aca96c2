/** JSON Lines, a sentence a line: `{"tokens": [...], "tags": [...]}`. A token is a word, or an array of columns. */
import {
  CONLLU_COLUMNS,
  isSameName,
  keyOfTarget,
  LEMMA,
  normalizeTag,
  targetNamed,
  UNNAMED,
  valuesOf,
} from "../corpus/targets.ts";
import { InputError } from "../errors.ts";
import type {
  Fault,
  Format,
  ParsedRow,
  ParsedSyntax,
  SentenceWriter,
  SyntaxOptions,
  TokenWriter,
  WriterOptions,
} from "./format.ts";
import { findLabelledText, readLabelledText } from "./labelled-text.ts";
import { boundaryAfter, isBlank, splitLines } from "./lines.ts";
import { freeName } from "./records/passages.ts";
import { spanKeysOf } from "./span-keys.ts";

const TOKEN_KEYS = ["tokens", "words"];
const TAG_KEYS = ["tags", "labels", "pos_tags", "upos", "pos", "ner_tags"];
const SHAPE = '{"tokens": ["a", "word"], "tags": ["DET", "NOUN"]}';
const [QUOTE, COMMA, COLON, OPEN_LIST, BACKSLASH, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [
  34, 44, 58, 91, 92, 93, 123, 125,
];

type Members = Record<string, unknown>;

interface Sentence {
  rows: ParsedRow[];
  members: Members;
  tagKey: string;
  /** Set if the tags were made from the spans of a text, which `tagKey` then names. */
  faults?: Fault[];
}

/** A tag as JSON holds it. */
export function jsonTag(tag: string, areIntegers: boolean | undefined): string | number {
  return areIntegers && /^(0|-?[1-9]\d{0,14})$/.test(tag) ? Number(tag) : tag;
}

function jsonValue(tag: string | undefined, areIntegers: boolean | undefined): string | number | null {
  return tag === undefined ? null : jsonTag(tag, areIntegers);
}

function holdsIntegers(tags: unknown): boolean {
  return Array.isArray(tags) && tags.some(Number.isInteger);
}

function isTagList(value: unknown, length: number): boolean {
  return Array.isArray(value) && value.length === length && value.every((tag) => Object(tag) !== tag);
}

function isStrings(value: unknown): value is string[] {
  return Array.isArray(value) && value.length > 0 && value.every((item) => typeof item === "string");
}

/** The first of these keys, in any letter case, that holds a list. */
function findList(members: Members, names: (string | undefined)[]): string | undefined {
  const lists = Object.keys(members).filter((key) => Array.isArray(members[key]));
  for (const name of names) for (const key of lists) if (key === name || isSameName(key, name)) return key;
  return undefined;
}

/** A model writes to the key that it was trained on. If that was only a table's column of tags, to `tags`. */
export function ownKey(target = "tags"): string {
  if (target === LEMMA) return "lemma";
  return CONLLU_COLUMNS.includes(target) || /^(tag|label|pos)$/i.test(target) ? "tags" : target;
}

function findTagKey(members: Members, { column, model, target }: SyntaxOptions): string {
  if (column !== undefined) return findList(members, [String(column)]) ?? String(column);
  if (!model) return findList(members, [target, ...TAG_KEYS]) ?? "tags";
  return findList(members, [target, ownKey(target)]) ?? ownKey(target);
}

function readSentence(text: string, line: number, options: SyntaxOptions, columnCount?: number): Sentence {
  const { column, model } = options;
  const refuse = (reason: string, remedy = `write each line as ${SHAPE}`): never => {
    throw new InputError(`${reason}; ${remedy}`, { line });
  };
  let parsed: unknown;
  try {
    parsed = JSON.parse(text.trim());
  } catch {
    refuse("this is not valid JSON", `write each line as ${SHAPE}, or give --format text`);
  }
  const members: Members = Array.isArray(parsed) ? fromArray(parsed, model?.columnCount) : Object(parsed);
  const tokenKey = findList(members, TOKEN_KEYS);
  const tagKey = findTagKey(members, options);
  const labelled = model ? undefined : findLabelledText(parsed, column);
  // Tags for each token come before spans.
  const isTagged = Array.isArray(members[tagKey]) && tagKey !== labelled?.key;
  if (labelled && (labelled.key === undefined ? !tokenKey : !(tokenKey && isTagged))) {
    const faults: Fault[] = [];
    return {
      rows: readLabelledText(labelled, line, faults, options.language),
      members,
      tagKey: labelled.key ?? tagKey,
      faults,
    };
  }
  const tokens = members[
    tokenKey ?? refuse(`this has no list of tokens${model ? "" : ", and no text"}`)
  ] as unknown[];
  if (!model && column !== undefined && !Object.hasOwn(members, tagKey)) refuse(`this has no "${tagKey}"`);
  const tags = (Object.hasOwn(members, tagKey) ? members[tagKey] : undefined) ?? tokens.map(() => null);
  if (!Array.isArray(tags) || tags.length !== tokens.length) {
    const reason = `"${tagKey}" is not a list of ${tokens.length} tags, one for each token`;
    return refuse(reason, "mend it, or name another key with --column");
  }
  const rows = tokens.map((token, index): ParsedRow => {
    const tag = tags[index] ?? "";
    if (typeof token !== "string" && !isStrings(token)) return refuse(`token ${index + 1} is not a string`);
    const fields = typeof token === "string" ? [token] : token;
    if (typeof tag === "object") return refuse(`tag ${index + 1} is not a string`);
    if (columnCount && (model ? fields.length < columnCount : fields.length !== columnCount)) {
      const reason = `a token here has ${fields.length} columns where ${columnCount} are needed`;
      refuse(reason, "give every token the same columns");
    }
    return { fields, tag: normalizeTag(String(tag)), line, opensSentence: index === 0 };
  });
  return { rows, members, tagKey };
}

/** A bare list of words, or of `[word, tag]` rows as `train` takes them. */
function fromArray(items: unknown[], columnCount: number | undefined): Members {
  const isTagged = (item: unknown): item is unknown[] =>
    Array.isArray(item) && item.length > (columnCount ?? 1);
  if (!items.every(isTagged)) return { tokens: items };
  return {
    tokens: items.map((row) => (row.length === 2 ? row[0] : row.slice(0, -1))),
    tags: items.map((row) => row.at(-1)),
  };
}

/** Where the value of a key stands in the text of a valid object. Of a repeated key, the last counts, as in JSON.parse. */
function locate(text: string, key: string): [start: number, end: number] {
  let place: [number, number] = [0, 0];
  let name: string | undefined;
  for (let at = 0, depth = 0, from = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) {
      for (at++; at < text.length && text.charCodeAt(at) !== QUOTE; at++)
        if (text.charCodeAt(at) === BACKSLASH) at++;
      continue;
    }
    if (code === OPEN_OBJECT || code === OPEN_LIST) depth++;
    if (depth === 1 && (code === OPEN_OBJECT || code === COLON || code === COMMA || code === CLOSE_OBJECT)) {
      const part = text.slice(from, at);
      if (name === key) place = [at - part.trimStart().length, from + part.trimEnd().length];
      name = code === COLON ? JSON.parse(part) : undefined;
      from = at + 1;
    }
    if (code === CLOSE_OBJECT || code === CLOSE_LIST) depth--;
  }
  return place;
}

/** A line with these keys set to JSON texts. The rest is copied as text, since parsing rounds numbers and reorders keys. */
function withKeys(text: string, members: Members, keys: Map<string, string>): string {
  let line = text.trimStart()[0] === "[" ? JSON.stringify(members) : text;
  for (const [key, value] of keys) {
    if (!Object.hasOwn(members, key)) continue;
    const [start, end] = locate(line, key);
    line = line.slice(0, start) + value + line.slice(end);
  }
  const last = line.slice(0, line.lastIndexOf("}")).trimEnd().length;
  let added = "";
  for (const [key, value] of keys)
    if (!Object.hasOwn(members, key)) added += `,${JSON.stringify(key)}:${value}`;
  return line.slice(0, last) + added + line.slice(last);
}

/** The keys that a sentence's tags and their spans go to, with their JSON texts. Its tokens start at `first` in `tags`. */
type KeyMaker = (sentence: Sentence, first: number) => Map<string, string>;

function keyMakerOf(tags: Int32Array, names: readonly string[], options: WriterOptions): KeyMaker {
  const { target, targets = [target ?? UNNAMED], integerTargets, spanKeys } = options;
  const usualKeys = targets.map((name) => keyOfTarget(name, target));
  /** [target][whether its tags are numbers][label] → its JSON text. */
  const spelled = targets.map((): string[][] => [new Array(names.length), new Array(names.length)]);
  return ({ rows, members, tagKey }, first) => {
    const keys = new Map<string, string>();
    const holdsOther = (key: string): boolean =>
      Object.hasOwn(members, key) && members[key] !== null && !isTagList(members[key], rows.length);
    for (const [index, usual] of usualKeys.entries()) {
      const tagAt = (token: number): string | undefined =>
        valuesOf(names[tags[first + token]], options)[index] || undefined;
      const key = usual === "tag" ? tagKey : freeName(findList(members, [usual]) ?? usual, holdsOther);
      const areIntegers = integerTargets?.includes(targets[index]) || holdsIntegers(members[key]);
      const texts = spelled[index][Number(areIntegers)];
      let list = "";
      for (let token = 0; token < rows.length; token++) {
        texts[tags[first + token]] ??= `,${JSON.stringify(jsonValue(tagAt(token), areIntegers))}`;
        list += texts[tags[first + token]];
      }
      keys.set(key, `[${list.slice(1)}]`);
      if (usual !== "tag" || !spanKeys) continue;
      const tagged = rows.map((row, token) => ({ ...row, tag: tagAt(token) }));
      addKeys(keys, spanKeysOf(tagged, spanKeys, { ...members, ...Object.fromEntries(keys) }));
    }
    return keys;
  };
}

function addKeys(keys: Map<string, string>, members: object = {}): void {
  for (const [key, value] of Object.entries(members))
    if (value !== undefined) keys.set(key, JSON.stringify(value));
}

export function isJsonLine(line: string): boolean {
  if (/^\s*\[\s*"/.test(line) && /\}\s*\]\s*$/.test(line.slice(-100))) return true;
  return /^\s*(\{\s*"[^"]*"\s*:|\[\s*(\[\s*)?"([^"\\]|\\.)*"\s*[,\]])/.test(line.slice(0, 1000));
}

/** Refuses one JSON value that holds all the sentences, or is spread over lines. */
export function refuseJsonDocument(lines: string[]): void {
  const first = lines.findIndex((line) => !isBlank(line));
  const opening = lines.slice(first, first + 6).map((line) => line.slice(0, 200).trim());
  const isSpread = /^[[{]$/.test(opening[0]) && /^[[{]+"[^"]+"\s*[,:\]]/.test(opening.join(""));
  if (isSpread || /^\[\s*(\{\s*"[^"]*"\s*:|\[\s*\[\s*")/.test(opening[0])) {
    throw new InputError(
      `this is one JSON document, not JSON Lines; write each sentence on a line as ${SHAPE}, which jq -c '.[]' does for an array`,
      { line: first + 1 },
    );
  }
}

export const jsonl: Format = {
  open({ lines }, options): ParsedSyntax {
    let first: Sentence | undefined;
    for (let index = 0; index < lines.length && !first?.rows.length && !options.model; index++)
      if (!isBlank(lines[index])) first = readSentence(lines[index], index + 1, options);
    const columnCount = options.model?.columnCount ?? first?.rows[0]?.fields.length ?? 1;
    return {
      columnCount,
      // A model must not write its tags over the spans.
      target: first
        ? targetNamed(first.faults ? "tags" : first.tagKey)
        : options.column === undefined
          ? targetNamed(ownKey(options.target))
          : targetNamed(String(options.column)),
      integerTags: first && holdsIntegers(first.members[first.tagKey]),
      description: first && `${first.faults ? "spans" : "tags"} in "${first.tagKey}"`,
      idOf: (line) => line.slice(...locate(line, "id")).replace(/^"|"$/g, "") || undefined,
      lastBoundary: boundaryAfter(),
      readRows(text) {
        const lines = splitLines(text);
        const sentences = lines.map((line, index) =>
          isBlank(line) ? undefined : readSentence(line, index + 1, options, columnCount),
        );
        const rows: ParsedRow[] = [];
        for (const sentence of sentences) for (const row of sentence?.rows ?? []) rows.push(row);
        function write(tags: Int32Array, names: readonly string[], scores?: readonly object[]): string {
          const keysOf = keyMakerOf(tags, names, options);
          let [token, filled] = [0, 0];
          const tagged = sentences.map((sentence, index) => {
            if (!sentence) return "";
            const keys = keysOf(sentence, token);
            token += sentence.rows.length;
            if (sentence.rows.length > 0) addKeys(keys, scores?.[filled++]);
            return withKeys(lines[index], sentence.members, keys);
          });
          return tagged.join("\n");
        }
        return { rows, write, faults: sentences.flatMap((sentence) => sentence?.faults ?? []) };
      },
    };
  },
  holds: { tags: true, columns: true, spaces: true, targets: true },
  writer(output, options) {
    const { target, targets = [target ?? UNNAMED], integerTargets, spanKeys } = options;
    const listOf = (opening: string, writeItem: TokenWriter): SentenceWriter =>
      output.eachToken([writeItem], { open: `${opening}:[`, between: ",", close: "]" });
    const writeTokens = listOf(
      '{"tokens"',
      output.words((fields) => JSON.stringify(fields.length === 1 ? fields[0] : fields)),
    );
    const keys = targets.map((name) => keyOfTarget(name, target));
    const tagLists = targets.map((name, index) => {
      const ownTag = (tag = ""): string | undefined => valuesOf(tag, options)[index] || undefined;
      const writeTag = output.tags((tag) =>
        JSON.stringify(jsonValue(ownTag(tag), integerTargets?.includes(name))),
      );
      const writeList = listOf(`,${JSON.stringify(keys[index] === "tag" ? "tags" : keys[index])}`, writeTag);
      return (first: number, end: number): void => {
        writeList(first, end);
        if (keys[index] !== "tag" || !spanKeys) return;
        writeKeys(
          spanKeysOf(
            output.rowsOf(first, end).map((row) => ({ ...row, tag: ownTag(row.tag) })),
            spanKeys,
          ),
        );
      };
    });
    function writeKeys(members: object): void {
      const text = JSON.stringify(members).slice(1, -1);
      if (text) output.text(`,${text}`);
    }
    const close = output.constant("}\n");
    return (first, end, scores) => {
      writeTokens(first, end);
      for (const writeList of tagLists) writeList(first, end);
      if (scores) writeKeys(scores);
      close();
    };
  },
};
