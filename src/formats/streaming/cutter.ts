/** Cuts inputs into blocks of whole sentences, so that where their chunks happen to end changes nothing. */

import { InputError } from "../../errors.ts";
import { LIMITS } from "../../limits.ts";
import type { ModelContents } from "../../taggers/contents.ts";
import { longLineError } from "../block-reader.ts";
import type { Syntax, SyntaxOptions } from "../format.ts";
import { formatNamed } from "../index.ts";
import {
  bodyStart,
  decodeText,
  encodeText,
  endsLine,
  lastLineStart,
  lineAt,
  markLength,
  SAMPLE_BYTES,
  takeSample,
} from "../lines.ts";
import { blockEnd, withoutRepeats } from "../parse.ts";
import { Backlog, BLOCK_BYTES } from "./backlog.ts";
import type { Layout } from "./layout.ts";
import { checkOverwrite, endsOpening, noticesOf } from "./opening.ts";
import type { Input, StreamOptions } from "./options.ts";

/**
 * The next thing to do, in order of output. `bytes` is valid until the next step is asked for. Lines in
 * an error count from the end of the step before it.
 */
export type Step =
  | { kind: "file"; file: string | undefined }
  | { kind: "copy"; bytes: Uint8Array; lineCount: number }
  | { kind: "tag"; bytes: Uint8Array; layout: Layout };

/** After this many milliseconds of silence within the sample, the user is told what is being waited for. */
const SAMPLE_PATIENCE = 2000;
/** After a chunk this large more is probably on its way, and worth a moment's wait to fill the block. */
const BULK_BYTES = 2 ** 14;
const BULK_PATIENCE = 2;

/** Up to this many taggings of each sentence, a block keeps its usual size. */
const MOST_COPIES = 4;

const WAITING = `waiting for ${SAMPLE_BYTES / 1024} KB, or the end, to tell the format; give --format to have each sentence answered at once`;

const LINE_END = new Uint8Array([10]);

/**
 * The lines that settle the layout: the first sentence if the format is named, and else a full sample. They
 * depend on the bytes alone, so a pause can delay the answer but never change it.
 */
async function readOpening(backlog: Backlog, options: SyntaxOptions, onPause: () => void): Promise<string[]> {
  for (let whole = 0; ; ) {
    // A line longer than a block is no row of a table, and its opening tells as much as the whole would.
    const bytes = backlog.bytes.subarray(0, lastGap(backlog.bytes));
    const known = whole;
    whole = lastLineStart(bytes, bytes.length, known);
    const isFull = backlog.isEnded || whole > SAMPLE_BYTES || backlog.bytes.length > BLOCK_BYTES;
    if (isFull || (options.format && whole > known)) {
      const { lines } = takeSample(isFull ? bytes : bytes.subarray(0, whole));
      const last = lines.findIndex((_, index) => endsOpening(lines, index, options));
      if (last >= 0 || isFull) return last < 0 ? lines : lines.slice(0, last + 1);
    }
    if ((await backlog.read(whole > 0 && !options.format ? SAMPLE_PATIENCE : undefined)) >= 0) continue;
    onPause();
    await backlog.read();
  }
}

/** The last place within a block's length that is surely not inside a character. */
function lastGap(bytes: Uint8Array): number {
  let at = BLOCK_BYTES;
  while (at > 0 && (bytes[at] & 0xc0) === 0x80) at--;
  return at;
}

/** The title and header, as output has them. */
function rewritePreamble(bytes: Uint8Array, { format, syntax, to }: Layout, isFirst: boolean): Uint8Array {
  if (to) return new Uint8Array(0);
  // These two are files that other programs wrote, and may know by their byte-order mark.
  const keepsMark = isFirst && (format === "conllu" || format === "csv");
  const text = decodeText(keepsMark ? bytes : bytes.subarray(markLength(bytes)));
  const { taggedHeader, preambleLines } = syntax;
  if (!taggedHeader || !preambleLines) return encodeText(text);
  return encodeText(text.replace(/(?<![^\r\n])[^\r\n]+(?=[\r\n]*$)/, taggedHeader));
}

function checkLimits(bytes: Uint8Array, syntax: Syntax): void {
  if (bytes.length <= LIMITS.lineBytes) return;
  if (lastLineStart(bytes, bytes.length) === 0 && !("tokenizer" in syntax)) throw longLineError(1);
  throw new InputError(
    `the sentence that starts here is longer than ${LIMITS.lineBytes / 2 ** 20} MB; mark where sentences end, or check --format`,
    { line: 1 },
  );
}

/** Whole sentences to tag. Each is written `copies` times, so the blocks shrink to keep their output small. */
export function* blocksOf(bytes: Uint8Array, layout: Layout, copies: number): Generator<Step> {
  const wanted = Math.ceil((MOST_COPIES * BLOCK_BYTES) / copies);
  for (let start = 0, end = 0; start < bytes.length; start = end) {
    end = copies > MOST_COPIES ? blockEnd(bytes, start, layout.syntax, wanted) : bytes.length;
    yield { kind: "tag", bytes: bytes.subarray(start, end), layout };
  }
}

export async function* cutBody(backlog: Backlog, layout: Layout, copies: number): AsyncGenerator<Step> {
  const { syntax } = layout;
  let searched = 0;
  while (!backlog.isEnded) {
    const boundary = syntax.lastBoundary(backlog.bytes, searched);
    if (boundary > 0) {
      yield* blocksOf(backlog.bytes.subarray(0, boundary), layout, copies);
      backlog.drop(boundary);
    }
    checkLimits(backlog.bytes, syntax);
    const known = backlog.bytes.length;
    // Whether a line ends a sentence may depend on the next, so the last few are looked at again.
    searched = Math.max(0, known - 1024);
    let size = await backlog.read();
    while (size >= BULK_BYTES && backlog.bytes.length - known < BLOCK_BYTES)
      size = await backlog.read(BULK_PATIENCE);
  }
}

export async function* cutInputs(
  inputs: Iterable<Input> | AsyncIterable<Input>,
  contents: ModelContents,
  open: (lines: string[]) => Layout,
  options: StreamOptions,
): AsyncGenerator<Step> {
  const { encoding, onNotice, nbest: copies = 1 } = options;
  const reading = { ...options, model: contents.model, target: contents.target };
  const notify = withoutRepeats(onNotice);
  /** What must be written before another file's output, so that its first sentence stands apart. */
  let gap: string | undefined;
  for await (const { chunks, file } of inputs) {
    yield { kind: "file", file };
    const backlog = new Backlog(chunks, encoding);
    try {
      const layout = open(await readOpening(backlog, reading, () => notify(WAITING, file)));
      if (backlog.bytes.length === 0) continue;
      const { format, syntax, to } = layout;
      if (!to) checkOverwrite(layout, reading);
      if (onNotice) for (const notice of noticesOf(layout, contents, reading)) notify(notice, file);
      const header = gap === undefined && to ? formatNamed(to).writeHeader?.(syntax.columnCount) : gap;
      if (header) yield { kind: "copy", bytes: encodeText(header), lineCount: 0 };
      const start = bodyStart(backlog.bytes, syntax);
      const preamble = rewritePreamble(backlog.bytes.subarray(0, start), layout, gap === undefined);
      yield { kind: "copy", bytes: preamble, lineCount: syntax.preambleLines ?? 0 };
      backlog.drop(start);
      yield* cutBody(backlog, layout, copies);
      gap = "";
      if (backlog.bytes.length === 0) continue;
      if (!endsLine(backlog.bytes[backlog.bytes.length - 1])) {
        if (format === "conllu" && !to) gap = "\n";
        else backlog.append(LINE_END);
      }
      const isOpen = syntax.lastBoundary(backlog.bytes, backlog.bytes.length - 1) !== backlog.bytes.length;
      if (!to && isOpen && (format === "columns" || format === "conllu")) gap += "\n";
      yield* blocksOf(backlog.bytes, layout, copies);
    } catch (error) {
      const isUnplaced = error instanceof InputError && error.line === undefined && error.file === undefined;
      if (!isUnplaced || encoding === undefined) throw error;
      throw new InputError(error.reason, { line: lineAt(backlog.bytes, backlog.bytes.length) });
    } finally {
      backlog.close();
    }
  }
}
