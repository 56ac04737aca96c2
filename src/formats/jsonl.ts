/** JSON Lines, a sentence a line: `{"tokens": [...], "tags": [...]}`. A token is a word, or an array of columns. */
import { InputError } from "../errors.ts";
import type { Format, RecordSyntax, Row, SyntaxOptions } from "./format.ts";
import { isBlank, lastLineEnd, splitLines } from "./lines.ts";

const TOKEN_KEYS = ["tokens", "words"];
const TAG_KEYS = ["tags", "labels", "pos_tags", "upos", "pos", "ner_tags"];
const SHAPE = '{"tokens": ["a", "word"], "tags": ["DET", "NOUN"]}';

interface Sentence {
  rows: Row[];
  /** The same record with these tags. */
  withTags(tags: string[]): object;
}

function isStrings(value: unknown): value is string[] {
  return Array.isArray(value) && value.length > 0 && value.every((item) => typeof item === "string");
}

function readSentence(text: string, line: number, { column, model }: SyntaxOptions): Sentence {
  const refuse = (reason: string): never => {
    throw new InputError(`${reason}; write each line as ${SHAPE}`, { line });
  };
  let parsed: unknown;
  try {
    parsed = JSON.parse(text.trim());
  } catch {
    refuse("this is not valid JSON");
  }
  const record: Record<string, unknown> = Array.isArray(parsed)
    ? fromArray(parsed, model?.columnCount)
    : Object(parsed);
  const keyAmong = (names: string[]): string | undefined =>
    names.flatMap((name) => Object.keys(record).filter((key) => key.toLowerCase() === name))[0];
  const tokens = record[keyAmong(TOKEN_KEYS) ?? TOKEN_KEYS[0]];
  if (!Array.isArray(tokens)) return refuse("this has no list of tokens");
  const tagKey = column === undefined ? (keyAmong(TAG_KEYS) ?? TAG_KEYS[0]) : String(column);
  if (!model && column !== undefined && !Object.hasOwn(record, tagKey)) refuse(`this has no "${tagKey}"`);
  const tags = (Object.hasOwn(record, tagKey) ? record[tagKey] : undefined) ?? tokens.map(() => null);
  if (!Array.isArray(tags) || tags.length !== tokens.length)
    return refuse(`"${tagKey}" is not a list of ${tokens.length} tags, one for each token`);
  const rows = tokens.map((token, index): Row => {
    const fields = typeof token === "string" ? [token] : token;
    const tag = tags[index] ?? "";
    if (!isStrings(fields)) return refuse(`token ${index + 1} is not a string`);
    if (typeof tag === "object") return refuse(`tag ${index + 1} is not a string`);
    return { fields, tag: String(tag) || undefined };
  });
  return { rows, withTags: (newTags) => ({ ...record, [tagKey]: newTags }) };
}

/** A bare list of words, or of `[word, tag]` rows as `train` takes them. */
function fromArray(items: unknown[], columnCount: number | undefined): Record<string, unknown> {
  const isTagged = (item: unknown): item is unknown[] =>
    Array.isArray(item) && item.length > (columnCount ?? 1);
  if (!items.every(isTagged)) return { tokens: items };
  return {
    tokens: items.map((row) => (row.length === 2 ? row[0] : row.slice(0, -1))),
    tags: items.map((row) => row.at(-1)),
  };
}

export function isJsonLine(line: string): boolean {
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

/** The record that `writeSentence` writes, to which a caller may add. */
export function sentenceRecord(rows: Row[]): object {
  return {
    tokens: rows.map(({ fields }) => (fields.length === 1 ? fields[0] : fields)),
    tags: rows.map(({ tag }) => tag ?? null),
  };
}

export const jsonl: Format = {
  open({ lines }, options): RecordSyntax {
    const widthOf = (line: string, index: number): number | undefined =>
      isBlank(line) ? undefined : readSentence(line, index + 1, options).rows[0]?.fields.length;
    const columnCount = options.model?.columnCount ?? lines.map(widthOf).find(Boolean) ?? 1;
    return {
      columnCount,
      lastBoundary: lastLineEnd,
      readRecords(text, sink) {
        const sentences = splitLines(text).map((line, index) => {
          if (isBlank(line)) return undefined;
          const sentence = readSentence(line, index + 1, options);
          for (const row of sentence.rows) {
            if (row.fields.length < columnCount || (row.fields.length > columnCount && !options.model)) {
              throw new InputError(
                `a token here has ${row.fields.length} columns where ${columnCount} are needed; give every token the same columns`,
                { line: index + 1 },
              );
            }
            sink.add(row, index + 1);
          }
          sink.endSentence();
          return sentence;
        });
        return (tags) => {
          let next = 0;
          const write = ({ rows, withTags }: Sentence): string => {
            next += rows.length;
            return JSON.stringify(withTags(tags.slice(next - rows.length, next)));
          };
          return sentences.map((sentence) => (sentence ? write(sentence) : "")).join("\n");
        };
      },
    };
  },
  holds: { tags: true, columns: true, spaces: true },
  writeSentence: (rows) => `${JSON.stringify(sentenceRecord(rows))}\n`,
};
