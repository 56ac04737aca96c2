/** The entities and phrases of a tokenised sentence, as keys of its JSON record. */
import type { SpanKeys } from "../../corpus/spans.ts";
import { InputError } from "../../errors.ts";
import type { Row } from "../format.ts";
import { freeName } from "../records/passages.ts";
import { textOfRows } from "../running-text.ts";

function refuse(reason: string, line?: number): never {
  throw new InputError(`${reason}; rename that key, or leave out --to jsonl and --phrases`, { line });
}

/**
 * Offsets are into the record's own `text`. One that has none gains it, with spaces wherever the gaps are unknown.
 * Spans that it has already may be someone's annotation, and are kept.
 */
export function spanKeysOf(
  rows: readonly (Row & { line?: number })[],
  spanKeys: SpanKeys,
  record: Record<string, unknown> = {},
): object {
  const line = rows[0]?.line;
  const { text = textOfRows(rows) } = record;
  if (typeof text !== "string") return refuse('spans need "text" to be a string', line);
  let [start, end] = [0, 0];
  const tokens = rows.map(({ fields, tag = "", part }) => {
    // A multiword token's words all have its place.
    if (part?.index) return { tag, start, end };
    const word = part?.text ?? fields[0];
    start = text.indexOf(word, end);
    if (start < 0) refuse(`spans need each token to be in "text", and ${JSON.stringify(word)} is not`, line);
    end = start + word.length;
    return { tag, start, end };
  });
  const isTaken = (key: string): boolean => Object.hasOwn(record, key);
  const lists = Object.entries(spanKeys(text, [tokens]));
  const keys = Object.fromEntries(lists.map(([key, spans]) => [freeName(key, isTaken), spans]));
  return record.text === undefined ? { text, ...keys } : keys;
}
