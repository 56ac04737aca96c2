/** Cuts inputs into blocks of whole sentences, so that where their chunks happen to end changes nothing. */

import { InputError } from "../../errors.ts";
import { LIMITS } from "../../limits.ts";
import { longLineError } from "../block-reader.ts";
import type { Syntax } from "../format.ts";
import { formatNamed } from "../index.ts";
import {
  bodyStart,
  decodeText,
  encodeText,
  endsLine,
  glance,
  isBlank,
  lastLineStart,
  lineAt,
  markLength,
  SAMPLE_BYTES,
  takeSample,
} from "../lines.ts";
import { blockEnd } from "../parse.ts";
import { Backlog, BLOCK_BYTES } from "./backlog.ts";
import type { BlockTagger } from "./block-tagger.ts";
import type { Layout } from "./layout.ts";
import type { Input } from "./options.ts";

/**
 * The next thing to do, in order of output. `bytes` is valid until the next step is asked for. Lines in
 * an error count from the end of the step before it.
 */
export type Step =
  | { kind: "file"; file: string | undefined }
  | { kind: "copy"; bytes: Uint8Array; lineCount: number }
  | { kind: "tag"; bytes: Uint8Array; layout: Layout };

/** After this many milliseconds of silence, the layout is settled from less than a full sample. */
const SAMPLE_PATIENCE = 40;
/** After a chunk this large more is probably on its way, and worth a moment's wait to fill the block. */
const BULK_BYTES = 2 ** 14;
const BULK_PATIENCE = 2;

/** Up to this many taggings of each sentence, a block keeps its usual size. */
const MOST_COPIES = 4;

const LINE_END = new Uint8Array([10]);

/** Whether a part of a sample leaves no doubt: it has a whole sentence, in a layout that it could not outgrow. */
function isDecisive({ lines, format, syntax }: Layout, bytes: Uint8Array): boolean {
  const filled = lines.slice(syntax.preambleLines).filter((line) => !isBlank(line));
  const couldBeRow = format === "text" && filled.length === 1 && !/[.!?।॥۔]$| \S+ /.test(filled[0].trimEnd());
  return (
    filled.length > 0 &&
    (!couldBeRow || isBlank(lines[lines.length - 1])) &&
    syntax.lastBoundary(bytes, 0) > 0
  );
}

async function settleLayout(backlog: Backlog, tagger: BlockTagger): Promise<Layout> {
  let patience: number | undefined;
  let searched = SAMPLE_BYTES;
  while (!backlog.isEnded) {
    const { bytes } = backlog;
    if (bytes.length > searched && lastLineStart(bytes, bytes.length, searched) > searched) break;
    searched = Math.max(searched, bytes.length - 2);
    // A line this long is no row of a table, and its opening tells as much as the whole would.
    if (bytes.length > BLOCK_BYTES) return tagger.open(takeSample(bytes.subarray(0, lastGap(bytes))).lines);
    const isPaused = (await backlog.read(patience)) < 0;
    patience = isPaused ? undefined : SAMPLE_PATIENCE;
    if (!isPaused) continue;
    const whole = backlog.bytes.subarray(0, lastLineStart(backlog.bytes, backlog.bytes.length));
    try {
      const layout = tagger.open(takeSample(whole).lines);
      if (isDecisive(layout, whole)) return layout;
    } catch (error) {
      // More lines may settle it; if not, the full sample fails in the same way.
      if (!(error instanceof InputError) || /\n\s*\n/.test(glance(whole))) throw error;
    }
  }
  return tagger.open(takeSample(backlog.bytes).lines);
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
function* blocksOf(bytes: Uint8Array, layout: Layout, copies: number): Generator<Step> {
  const wanted = Math.ceil((MOST_COPIES * BLOCK_BYTES) / copies);
  for (let start = 0, end = 0; start < bytes.length; start = end) {
    end = copies > MOST_COPIES ? blockEnd(bytes, start, layout.syntax, wanted) : bytes.length;
    yield { kind: "tag", bytes: bytes.subarray(start, end), layout };
  }
}

async function* cutBody(backlog: Backlog, layout: Layout, copies: number): AsyncGenerator<Step> {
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
  tagger: BlockTagger,
  encoding: string | undefined,
  copies = 1,
): AsyncGenerator<Step> {
  /** What must be written before another file's output, so that its first sentence stands apart. */
  let gap: string | undefined;
  for await (const { chunks, file } of inputs) {
    yield { kind: "file", file };
    const backlog = new Backlog(chunks, encoding);
    try {
      const layout = await settleLayout(backlog, tagger);
      if (backlog.bytes.length === 0) continue;
      const { format, syntax, to } = layout;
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
