/**
 * JSON Lines of running text with labelled spans of characters, as doccano, spaCy, Prodigy and Label Studio keep it.
 * It is read as a corpus of BIO tags.
 */
import { normalizeTag } from "../../corpus/targets.ts";
import { InputError } from "../../errors.ts";
import { tokenize } from "../../morphology/tokenize.ts";
import type { TextToken } from "../../text/tokenizer.ts";
import type { Fault, FormatOptions, ParsedRow } from "../format.ts";

const TEXT_KEYS = ["text", "data", "content"];
const SPAN_KEYS = ["entities", "ents", "spans", "label", "labels"];
const SHAPE = 'write each span as [start, end, "LABEL"]';

export interface LabelledText {
  text: string;
  key?: string;
  /** Nothing if the text was not annotated. An empty list says that it has no entity. */
  spans?: unknown[];
}

/** Its offsets are in UTF-16 code units, and `name` is for messages. */
interface LabelledSpan {
  start: number;
  end: number;
  label: string;
  name: string;
}

function partsOf(span: unknown): unknown[] {
  if (Array.isArray(span)) return span.slice(0, 3);
  const { start, start_offset, end, end_offset, label, labels, type, text } = Object(span);
  return [start ?? start_offset, end ?? end_offset, label ?? (labels?.length === 1 ? labels[0] : type), text];
}

function isSpan(value: unknown): boolean {
  return typeof value === "object" && partsOf(value)[1] !== undefined;
}

/** The keys of one of spaCy's training examples, which is a pair of a text and its annotation. */
export function membersOfPair(record: unknown): Record<string, unknown> | undefined {
  const isPair = Array.isArray(record) && record.length === 2 && record[1]?.constructor === Object;
  return isPair ? { ...record[1], text: record[0] } : undefined;
}

/** The text of a record, and its spans under `column` or a usual key. */
export function findLabelledText(record: unknown, column?: string | number): LabelledText | undefined {
  const members: Record<string, unknown> = membersOfPair(record) ?? Object(record);
  const text = TEXT_KEYS.map((key) => members[key]).find((value) => typeof value === "string");
  if (text === undefined) return undefined;
  const spansIn = (key: string): unknown[] | undefined => {
    const value = members[key];
    return Array.isArray(value) && (value.length === 0 || value.some(isSpan)) ? value : undefined;
  };
  const keys = (column === undefined ? SPAN_KEYS : [String(column)]).filter(spansIn);
  const key = keys.find((name) => spansIn(name)?.length) ?? keys.at(0);
  // Prodigy keeps the examples that its user turned down.
  const isRejected = members.answer === "reject" || members.answer === "ignore";
  return { text, key, spans: key === undefined || isRejected ? undefined : spansIn(key) };
}

/** [code point] → its offset in code units, and last the text's length. Nothing where the two counts agree. */
function unitsOf(text: string): number[] | undefined {
  if (!/[\ud800-\udbff]/.test(text)) return undefined;
  const units = [0];
  for (const character of text) units.push(units[units.length - 1] + character.length);
  return units;
}

function readSpans(text: string, given: unknown[], line: number): LabelledSpan[] {
  const units = unitsOf(text);
  const length = units ? units.length - 1 : text.length;
  return given.map((span, index) => {
    const refuse = (fault: string): never => {
      throw new InputError(`span ${index + 1} ${fault}`, { line });
    };
    const [from, to, kind, quoted] = partsOf(span) as [number, number, unknown, unknown];
    const label =
      typeof kind === "string" || typeof kind === "number" ? normalizeTag(String(kind)) : undefined;
    if (!Number.isInteger(from) || !Number.isInteger(to) || label === undefined)
      return refuse(`is not a start, an end and one label; ${SHAPE}`);
    // Python counts code points. A span that quotes its text shows if it was counted as in JavaScript, as ours are.
    const inPoints = [units?.[from] ?? from, units?.[to] ?? to];
    const fits = ([start, end]: number[]): boolean => end <= text.length && text.slice(start, end) === quoted;
    const isInUnits = fits([from, to]) && !(to <= length && fits(inPoints));
    const [start, end] = isInUnits ? [from, to] : inPoints;
    if (from < 0 || from >= to || (to > length && !isInUnits))
      refuse(
        `runs from ${from} to ${to} in a text of ${length} characters; count from 0, and end after its last character`,
      );
    const held = text.slice(start, end);
    if (typeof quoted === "string" && quoted.trim() !== held.trim())
      refuse(`quotes ${JSON.stringify(quoted)}, but its offsets hold ${JSON.stringify(held)}; mend them`);
    if (held.trim() === "") refuse("holds only white space; mend its offsets");
    const name = `${JSON.stringify(held.trim().slice(0, 60))} (${label})`;
    return { start: end - held.trimStart().length, end: start + held.trimEnd().length, label, name };
  });
}

/** Tags cannot show two spans at once. Of those that overlap, the first to start is kept, and then the longest. */
function withoutOverlaps(spans: LabelledSpan[], line: number, faults: Fault[]): LabelledSpan[] {
  const kept: LabelledSpan[] = [];
  for (const span of spans.toSorted(
    (first, second) => first.start - second.start || second.end - first.end,
  )) {
    const last = kept.at(-1);
    if (!last || last.end <= span.start) kept.push(span);
    else if (span.start !== last.start || span.end !== last.end || span.label !== last.label) {
      const reason = `the span ${span.name} overlaps ${last.name}`;
      faults.push({
        line,
        reason,
        outcome: "and is left out",
        kind: "spans left out as they overlap another",
      });
    }
  }
  return kept;
}

/** A record's tokens with BIO tags, or with none if it has no list of spans. A span is never moved to fit the tokens. */
export function readLabelledText(
  { text, spans: given }: LabelledText,
  line: number,
  faults: Fault[],
  language: FormatOptions["language"],
): ParsedRow[] {
  const spans = withoutOverlaps(readSpans(text, given ?? [], line), line, faults);
  const rows: ParsedRow[] = [];
  let [next, lastEnd] = [0, 0];
  let reported: LabelledSpan | undefined;
  let isBegun = false;

  /** Adds a token's characters from `start` up to the next edge of a span, and gives where they end. */
  function addPart(token: TextToken, start: number, isFirst: boolean): number {
    const span: LabelledSpan | undefined = spans[next];
    const isInside = span !== undefined && span.start <= start;
    const end = Math.min(token.end, (isInside ? span.end : span?.start) ?? token.end);
    if (end < token.end && span !== reported) {
      const reason = `the span ${span.name} cuts the token ${JSON.stringify(token.text.slice(0, 60))}`;
      faults.push({ line, reason, outcome: "which is split there", kind: "spans that cut a token" });
      reported = span;
    }
    const tag = isInside ? `${isBegun ? "I" : "B"}-${span.label}` : given && "O";
    if (rows.length > 0) rows[rows.length - 1].gap = text.slice(lastEnd, start);
    // A sentence does not end within a span.
    rows.push({ fields: [text.slice(start, end)], tag, line, opensSentence: isFirst && !isBegun });
    lastEnd = end;
    isBegun = isInside;
    return end;
  }

  for (const tokens of tokenize(text, language)) {
    for (const token of tokens) {
      for (let start = token.start; start < token.end; ) {
        for (; spans[next]?.end <= start; next++) isBegun = false;
        start = addPart(token, start, start === tokens[0].start);
      }
    }
  }
  return rows;
}
