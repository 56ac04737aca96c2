/** UTF-8 bytes and their lines. A line ends in LF, CR LF, CR, or the CR CR LF of a file converted twice. */

import { InputError, UsageError } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { LINE_FEED, RETURN } from "./ascii.ts";
import type { LineSyntax, Sample, Syntax } from "./format.ts";

/** Input is read, and handed to threads, in blocks of about this size, which stay in the processor's cache. */
export const BLOCK_BYTES = 2 ** 18;
/** A parser makes objects for each token. In a larger block they live long enough to cost the collector a quarter of the time. */
const PARSED_BLOCK_BYTES = 2 ** 15;
/** How much of a file's opening settles its layout. */
export const SAMPLE_BYTES = 32_768;

export function splitLines(text: string): string[] {
  return text.split(text.includes("\r") ? /\r{0,2}\n|\r/ : "\n");
}

/** The length of the line end that starts at an offset. */
export function lineEndLength(text: string, at: number): number {
  if (text.charCodeAt(at) === LINE_FEED) return 1;
  return text.startsWith("\r\n", at) ? 2 : text.startsWith("\r\r\n", at) ? 3 : 1;
}

export function countLineEnds(text: string): number {
  if (text.includes("\r")) return splitLines(text).length - 1;
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

export function isBlank(line: string): boolean {
  return line.trim() === "";
}

export function encodeText(text: string): Uint8Array {
  return new TextEncoder().encode(text);
}

let lenientDecoder: TextDecoder | undefined;

/** Decodes without complaint, for a look at bytes that are checked when they are read. */
export function glance(bytes: Uint8Array): string {
  lenientDecoder ??= new TextDecoder("utf-8", { ignoreBOM: true });
  return lenientDecoder.decode(bytes);
}

export function endsLine(byte: number): boolean {
  return byte === LINE_FEED || byte === RETURN;
}

/** Where the line after the one that holds `offset` starts. */
export function nextLineStart(bytes: Uint8Array, offset: number): number {
  let at = offset;
  while (at < bytes.length && !endsLine(bytes[at])) at++;
  if (bytes[at] === RETURN && bytes[at + 1] === LINE_FEED) return at + 2;
  if (bytes[at] === RETURN && bytes[at + 1] === RETURN && bytes[at + 2] === LINE_FEED) return at + 3;
  return Math.min(at + 1, bytes.length);
}

/** The last place at or before `offset` that is surely between two characters, whatever bytes are still to come. */
export function characterStart(bytes: Uint8Array, offset: number): number {
  let at = Math.min(offset, bytes.length);
  if (at === bytes.length && bytes[at - 1] >= 0x80) at--;
  for (let steps = 0; steps < 3 && at > 0 && (bytes[at] & 0xc0) === 0x80; steps++) at--;
  return at;
}

/** The line, from 1, that holds a byte. */
export function lineAt(bytes: Uint8Array, offset: number): number {
  return countLineEnds(glance(bytes.subarray(0, offset))) + 1;
}

export function strictDecoder(encoding = "utf-8"): TextDecoder {
  try {
    return new TextDecoder(encoding, { fatal: true, ignoreBOM: true });
  } catch {
    throw new UsageError(`"${encoding}" is not a known encoding; try utf-16le, windows-1252 or gb18030`);
  }
}

/** The error for bytes that a strict decoder refused, with the line of the first bad one. */
export function encodingError(bytes: Uint8Array, encoding = "utf-8"): InputError {
  // The longest opening that decodes, found by halving.
  let text = "";
  for (let good = 0, bad = bytes.length + 1; bad - good > 1; ) {
    const middle = (good + bad) >>> 1;
    try {
      text = strictDecoder(encoding).decode(bytes.subarray(0, middle), { stream: true });
      good = middle;
    } catch {
      bad = middle;
    }
  }
  return notEncodedError(encoding, countLineEnds(text) + 1);
}

export function notEncodedError(encoding: string, line: number): InputError {
  return new InputError(
    `this is not valid ${encoding.toUpperCase()}; save the file as UTF-8, or name its encoding with --encoding (such as utf-16le or windows-1252)`,
    { line },
  );
}

export function longLineError(line: number): InputError {
  const megabytes = LIMITS.lineBytes / 2 ** 20;
  return new InputError(`the line is longer than ${megabytes} MB; break it into sentences`, { line });
}

/** Decodes text, refusing bad bytes with their line. A byte-order mark is kept. */
export function decodeText(bytes: Uint8Array, encoding?: string): string {
  const decoder = strictDecoder(encoding);
  try {
    return decoder.decode(bytes);
  } catch {
    throw encodingError(bytes, encoding);
  }
}

export function withoutMark(text: string): string {
  return text.charCodeAt(0) === 0xfeff ? text.slice(1) : text;
}

/** The length of the byte-order mark that the bytes start with: 3 or 0. */
export function markLength(bytes: Uint8Array): number {
  return bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0;
}

/** The whole lines that cover the first SAMPLE_BYTES. */
export function takeSample(bytes: Uint8Array): Sample {
  const text = decodeText(bytes.subarray(0, nextLineStart(bytes, SAMPLE_BYTES)));
  const lines = splitLines(text).map(withoutMark);
  if (lines.at(-1) === "") lines.pop();
  if (text.includes("\0")) {
    const line = lines.findIndex((each) => each.includes("\0")) + 1;
    const remedy = "for UTF-16, give --encoding utf-16le";
    throw new InputError(`this is binary data or UTF-16, not UTF-8 text; ${remedy}`, { line });
  }
  return { lines };
}

/** The start of the last line that begins at or before `offset`, counting only line ends that are surely whole. */
export function lastLineStart(bytes: Uint8Array, offset: number, floor = 0): number {
  for (let at = offset; at > floor; at--) {
    if (bytes[at - 1] === LINE_FEED) return at;
    if (bytes[at - 1] !== RETURN || at >= bytes.length || bytes[at] === LINE_FEED) continue;
    if (bytes[at] !== RETURN || (at + 1 < bytes.length && bytes[at + 1] !== LINE_FEED)) return at;
  }
  return floor;
}

/**
 * A syntax's `lastBoundary`, from a test of whether a sentence ends with a line. The test also gets the next
 * line that is not blank, if that has come. Without a test, every line ends a sentence.
 */
export function boundaryAfter(
  isLast: (line: string, next: string | undefined) => boolean = () => true,
): LineSyntax["lastBoundary"] {
  return (bytes, from) => {
    let next: string | undefined;
    let end = lastLineStart(bytes, bytes.length, Math.max(0, from - 1));
    while (end > 0 && end >= from) {
      const start = lastLineStart(bytes, end - 1);
      const [line] = splitLines(withoutMark(glance(bytes.subarray(start, end))));
      if (isLast(line, next)) return end;
      if (!isBlank(line)) next = line;
      end = start;
    }
    return 0;
  };
}

/** Cuts whole sentences into blocks of about `most` bytes. */
export function* splitBlocks(
  bytes: Uint8Array,
  syntax: LineSyntax,
  most = BLOCK_BYTES,
): Generator<Uint8Array> {
  const wanted = "readRows" in syntax ? Math.min(most, PARSED_BLOCK_BYTES) : most;
  for (let rest = bytes, size = wanted; rest.length > 0; ) {
    const end = size < rest.length ? syntax.lastBoundary(rest.subarray(0, size), 0) : rest.length;
    if (end > 0) yield rest.subarray(0, end);
    [rest, size] = [rest.subarray(end), end > 0 ? wanted : 4 * size];
  }
}

/** Where the lines after a title and header start. */
export function bodyStart(bytes: Uint8Array, syntax: Syntax): number {
  let at = markLength(bytes);
  for (let line = 0; line < (syntax.preambleLines ?? 0); line++) at = nextLineStart(bytes, at);
  return at;
}

/** An error from part of a file, placed in the whole of it. Other errors pass unchanged. */
export function placed(error: unknown, file: string | undefined, linesBefore = 0): unknown {
  if (!(error instanceof InputError)) return error;
  const line = error.line === undefined ? undefined : error.line + linesBefore;
  return new InputError(error.reason, { file: error.file ?? file, line });
}
