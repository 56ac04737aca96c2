/** Cuts inputs into blocks of whole sentences, so that where their chunks happen to end changes nothing. */

import { InputError, type Place } from "../../errors.ts";
import { LIMITS } from "../../limits.ts";
import type { ModelContents } from "../../taggers/contents.ts";
import { splitBlocks } from "../column-parser.ts";
import type { Syntax, SyntaxOptions } from "../format.ts";
import { formatNamed } from "../index.ts";
import {
  BLOCK_BYTES,
  bodyStart,
  decodeText,
  encodeText,
  endsLine,
  lastLineStart,
  longLineError,
  markLength,
  SAMPLE_BYTES,
  takeSample,
} from "../lines.ts";
import { Backlog } from "./backlog.ts";
import type { BlockTagger, Layout } from "./block-tagger.ts";
import { checkOverwrite, endsOpening, noticesOf } from "./opening.ts";
import type { Input, StreamOptions } from "./options.ts";

/** The next thing to do, in order of output. Lines in an error count from the end of the step before it. */
export interface Step {
  /** Valid until the next step is asked for. They are tagged if they have a layout, and otherwise copied. */
  bytes: Uint8Array;
  layout?: Layout;
  /** The lines of input that a copy stands for. */
  lineCount?: number;
  /** The input that begins here. */
  input?: Input;
}

export type Notify = (reason: string, place: Place) => void;

/** After this many milliseconds of silence within the sample, the user is told what is being waited for. */
const SAMPLE_PATIENCE = 2000;
/** After a chunk this large more is probably on its way, and worth a moment's wait to fill the block. */
const BULK_BYTES = 2 ** 14;
const BULK_PATIENCE = 2;

/** Up to this many taggings of each sentence, a block keeps its usual size. */
const MOST_COPIES = 4;

const WAITING = `waiting for ${SAMPLE_BYTES / 1024} KB, or the end, to tell the format; give --format to have each sentence answered at once`;

const isWithinCharacter = (byte: number): boolean => (byte & 0xc0) === 0x80;

/**
 * The lines that settle the layout: the first sentence if the format is named, and else a full sample. They
 * depend on the bytes alone, so a pause can delay the answer but never change it.
 */
async function readOpening(backlog: Backlog, options: SyntaxOptions, onPause: () => void): Promise<string[]> {
  for (let whole = 0; ; ) {
    // A line longer than a block is no row of a table, and its opening tells as much as the whole would.
    let end = BLOCK_BYTES;
    while (end > 0 && isWithinCharacter(backlog.bytes[end])) end--;
    const bytes = backlog.bytes.subarray(0, end);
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
  for (const block of splitBlocks(bytes, layout.syntax, wanted)) yield { bytes: block, layout };
}

export async function* cutBody(backlog: Backlog, layout: Layout, copies: number): AsyncGenerator<Step> {
  const { syntax } = layout;
  let searched = 0;
  while (!backlog.isEnded) {
    const boundary = syntax.lastBoundary(backlog.bytes, searched);
    yield* blocksOf(backlog.bytes.subarray(0, boundary), layout, copies);
    backlog.drop(boundary);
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
  contents: ModelContents,
  { encoding, nbest: copies = 1 }: StreamOptions,
  notify?: Notify,
): AsyncGenerator<Step> {
  const { options } = tagger;
  /** What must be written before another file's output, so that its first sentence stands apart. */
  let gap: string | undefined;
  for await (const input of inputs) {
    const { chunks, file } = input;
    yield { input, bytes: new Uint8Array(0) };
    const backlog = new Backlog(chunks, encoding);
    try {
      const layout = tagger.open(await readOpening(backlog, options, () => notify?.(WAITING, { file })));
      if (backlog.bytes.length === 0) continue;
      const { format, syntax, to, targets } = layout;
      if (!to && (targets?.[0] ?? options.target) === options.target) checkOverwrite(layout, options);
      if (notify) for (const notice of noticesOf(layout, contents, options)) notify(notice, { file });
      const names = targets && to === "columns" && options.marginals ? [...targets, "probability"] : targets;
      const header = gap === undefined && to ? formatNamed(to).writeHeader?.(syntax.columnCount, names) : gap;
      if (header) yield { bytes: encodeText(header) };
      const start = bodyStart(backlog.bytes, syntax);
      const preamble = rewritePreamble(backlog.bytes.subarray(0, start), layout, gap === undefined);
      yield { bytes: preamble, lineCount: syntax.preambleLines };
      backlog.drop(start);
      yield* cutBody(backlog, layout, copies);
      gap = "";
      if (backlog.bytes.length === 0) continue;
      if (!endsLine(backlog.bytes[backlog.bytes.length - 1])) {
        if (format === "conllu" && !to) gap = "\n";
        else backlog.append(encodeText("\n"));
      }
      const { length } = backlog.bytes;
      const needsBlank = !to && (format === "columns" || format === "conllu");
      if (needsBlank && syntax.lastBoundary(backlog.bytes, length - 1) !== length) gap += "\n";
      yield* blocksOf(backlog.bytes, layout, copies);
    } finally {
      backlog.close();
    }
  }
}
