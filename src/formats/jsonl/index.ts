/** JSON Lines, a sentence a line: `{"tokens": [...], "tags": [...]}`. A token is a word, or an array of columns. */

import { normalizeTag, targetNamed } from "../../corpus/targets.ts";
import { InputError } from "../../errors.ts";
import type { Fault, Format, ParsedRow, ParsedSyntax, SyntaxOptions } from "../format.ts";
import { boundaryAfter, isBlank, splitLines } from "../lines.ts";
import { findList, holdsIntegers, type Members, ownKey, type Sentence, TOKEN_KEYS } from "./keys.ts";
import { findLabelledText, readLabelledText } from "./labelled-text.ts";
import { locate, rewriteLines } from "./rewrite.ts";
import { recordWriter } from "./writer.ts";

const TAG_KEYS = ["tags", "labels", "pos_tags", "upos", "pos", "ner_tags"];
const SHAPE = '{"tokens": ["a", "word"], "tags": ["DET", "NOUN"]}';

function isStrings(value: unknown): value is string[] {
  return Array.isArray(value) && value.length > 0 && value.every((item) => typeof item === "string");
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
        return {
          rows,
          write: (...tagging) => rewriteLines(lines, sentences, options, ...tagging),
          faults: sentences.flatMap((sentence) => sentence?.faults ?? []),
        };
      },
    };
  },
  holds: { tags: true, columns: true, spaces: true, targets: true },
  writer: recordWriter,
};
