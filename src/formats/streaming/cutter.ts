/** Cuts inputs into blocks of whole sentences, so that where their chunks happen to end changes nothing. */

import { InputError } from "../../errors.ts";
import { LIMITS } from "../../limits.ts";
import { type Notify, splitBlocks } from "../column-parser.ts";
import { OutlinedDocument } from "../document.ts";
import type { Format, LineSyntax, Outline, Syntax, SyntaxOptions } from "../format.ts";
import { formatNamed } from "../index.ts";
import {
  BLOCK_BYTES,
  bodyStart,
  characterStart,
  decodeText,
  encodeText,
  endsLine,
  glance,
  lastLineStart,
  longLineError,
  markLength,
  SAMPLE_BYTES,
  takeSample,
  withoutMark,
} from "../lines.ts";
import { TEXT_END } from "../vertical.ts";
import { Backlog } from "./backlog.ts";
import { delimiterOf, nameFile } from "./file-names.ts";
import { type Layout, layoutOf, type Plan } from "./layout.ts";
import { checkOverwrite, endsOpening, noticesOf } from "./opening.ts";
import type { Input, StreamOptions } from "./options.ts";

/** The next thing to do, in order of output. Lines in an error count from the end of the step before it. */
export interface Step {
  /** Valid until the next step is asked for. They are tagged if they have a layout, and otherwise copied. */
  bytes: Uint8Array;
  layout?: Layout;
  outline?: Outline;
  /** The lines of input that a copy stands for. */
  lineCount?: number;
  /** The input that begins here. */
  input?: Input;
}

/** After this many milliseconds of silence within the sample, the user is told what is being waited for. */
const SAMPLE_PATIENCE = 2000;
/** After a chunk this large more is probably on its way, and worth a moment's wait to fill the block. */
const BULK_BYTES = 2 ** 14;
const BULK_PATIENCE = 2;

/** Up to this many taggings of each sentence, a block keeps its usual size. */
const MOST_COPIES = 4;

const WAITING = `waiting for ${SAMPLE_BYTES / 1024} KB, or the end, to tell the format; give --format to have each sentence answered at once`;

const SEVERAL_DOCUMENTS =
  "XML documents one after another are not XML; give -o FOLDER/, or --to xml for their sentences alone";
const DECLARATION_BYTES = 256;

/**
 * The lines that settle the layout: the first sentence if the format is named, and else a full sample. They
 * depend on the bytes alone, so a pause can delay the answer but never change it.
 */
async function readOpening(backlog: Backlog, options: SyntaxOptions, onPause: () => void): Promise<string[]> {
  for (let whole = 0; ; ) {
    // A line longer than a block is no row of a table, and its opening tells as much as the whole would.
    const bytes = backlog.bytes.subarray(
      0,
      backlog.bytes.length > BLOCK_BYTES ? characterStart(backlog.bytes, BLOCK_BYTES) : undefined,
    );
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
function rewritePreamble(bytes: Uint8Array, layout: Layout, isFirst: boolean, namesFiles = false): string {
  const { format, syntax, to } = layout;
  if (to) return "";
  const { taggedHeader, preambleLines } = syntax;
  const text = decodeText(bytes.subarray(markLength(bytes)));
  const isTextTable = format === "csv" && "outliner" in syntax;
  // Other programs may know these files by their byte-order mark, and Excel needs one to read UTF-8.
  const hasMark = isTextTable || (markLength(bytes) > 0 && ["conllu", "csv", "xml"].includes(format));
  const mark = isFirst && hasMark ? "\ufeff" : "";
  const fileName = namesFiles && format === "csv" ? `file${delimiterOf(layout)}` : "";
  if (!taggedHeader) return mark + text;
  if (!preambleLines) return isTextTable ? `${mark}${fileName}${taggedHeader("")}\n` : mark;
  return mark + text.replace(/(?<![^\r\n])[^\r\n]+(?=[\r\n]*$)/, (header) => fileName + taggedHeader(header));
}

/** Output is UTF-8, whatever an XML declaration says that the input was. */
function declareUtf8(backlog: Backlog): void {
  const opening = glance(backlog.bytes.subarray(0, DECLARATION_BYTES));
  const [old, start] = /^(<\?xml\s[^>]*encoding\s*=\s*["'])[\w.-]+/.exec(opening) ?? [];
  if (!old) return;
  const rest = backlog.bytes.slice(old.length);
  backlog.drop(backlog.bytes.length);
  backlog.append(encodeText(`${start}UTF-8`));
  backlog.append(rest);
}

function checkLimits(bytes: Uint8Array, syntax: Syntax): void {
  if (bytes.length <= LIMITS.lineBytes) return;
  const limit = `longer than ${LIMITS.lineBytes / 2 ** 20} MB`;
  if ("outliner" in syntax)
    throw new InputError(
      `the record, sentence or markup that starts here is ${limit}; check that it is closed, or split it`,
      { line: 1 },
    );
  if (lastLineStart(bytes, bytes.length) === 0 && !("tokenizer" in syntax)) throw longLineError(1);
  throw new InputError(
    `the sentence that starts here is ${limit}; mark where sentences end, or check --format`,
    { line: 1 },
  );
}

/** Each sentence is written `copies` times, so the blocks shrink to keep their output small. */
const blockBytesFor = (copies: number): number => Math.ceil((MOST_COPIES * BLOCK_BYTES) / copies);

/** Whole sentences to tag. */
export function* blocksOf(bytes: Uint8Array, layout: Layout, copies: number): Generator<Step> {
  for (const block of splitBlocks(bytes, layout.syntax as LineSyntax, blockBytesFor(copies)))
    yield { bytes: block, layout };
}

/** Reads at least a chunk, and up to a block if more is coming fast. */
async function readMore(backlog: Backlog, least = BLOCK_BYTES): Promise<void> {
  const known = backlog.bytes.length;
  let size = await backlog.read();
  while (size >= BULK_BYTES && backlog.bytes.length - known < least) size = await backlog.read(BULK_PATIENCE);
}

export async function* cutBody(backlog: Backlog, layout: Layout, copies: number): AsyncGenerator<Step> {
  const syntax = layout.syntax as LineSyntax;
  let searched = 0;
  while (!backlog.isEnded) {
    const boundary = syntax.lastBoundary(backlog.bytes, searched);
    yield* blocksOf(backlog.bytes.subarray(0, boundary), layout, copies);
    backlog.drop(boundary);
    checkLimits(backlog.bytes, syntax);
    // Whether a line ends a sentence may depend on the next, so the last few are looked at again.
    searched = Math.max(0, backlog.bytes.length - 1024);
    await readMore(backlog);
  }
}

/** Cuts the whole body of an input, and gives what must stand between its output and the next input's. */
async function* cutLines(backlog: Backlog, layout: Layout, copies: number): AsyncGenerator<Step, string> {
  const { format, to } = layout;
  let gap = "";
  yield* cutBody(backlog, layout, copies);
  if (backlog.bytes.length === 0) return gap;
  if (!endsLine(backlog.bytes[backlog.bytes.length - 1])) {
    if (format === "conllu" && !to) gap = "\n";
    else backlog.append(encodeText("\n"));
  }
  const { bytes } = backlog;
  const needsBlank = !to && (format === "columns" || format === "conllu");
  if (needsBlank && (layout.syntax as LineSyntax).lastBoundary(bytes, bytes.length - 1) !== bytes.length)
    gap += "\n";
  yield* blocksOf(bytes, layout, copies);
  return gap;
}

/** The same for a document, each of whose blocks comes with its outline. */
async function* cutDocument(
  backlog: Backlog,
  layout: Layout,
  copies: number,
  document: OutlinedDocument,
): AsyncGenerator<Step, string> {
  let gap = "";
  while (true) {
    let length = 0;
    for (const block of document.blocks(
      backlog.bytes,
      backlog.isEnded,
      Math.min(BLOCK_BYTES, blockBytesFor(copies)),
    )) {
      length += block.bytes.length;
      gap = layout.to || endsLine(block.bytes[block.bytes.length - 1]) ? "" : "\n";
      yield { ...block, layout };
    }
    backlog.drop(length);
    if (backlog.isEnded) break;
    checkLimits(backlog.bytes, layout.syntax);
    // An unfinished record is looked through again, so a long one is left until it has grown by half.
    await readMore(backlog, Math.max(BLOCK_BYTES, backlog.bytes.length / 2));
  }
  // A closing fence is left.
  if (!layout.to) yield { bytes: backlog.bytes };
  return gap;
}

/** What a format that is written anew has before its first sentence. */
function headerOf({ syntax, to, targets }: Layout, { marginals, withFilename }: StreamOptions): string {
  const names = targets && to === "columns" && marginals ? [...targets, "probability"] : targets;
  const header = (to && formatNamed(to).writeHeader?.(syntax.columnCount, names)) ?? "";
  return withFilename && to === "csv" ? `file,${header}` : header;
}

export async function* cutInputs(
  inputs: readonly Input[],
  plan: Plan,
  { encoding, nbest: copies = 1 }: StreamOptions,
  notify?: Notify,
): AsyncGenerator<Step> {
  const { contents, options } = plan;
  const { startText, writeFooter } = options.to ? formatNamed(options.to) : ({} as Partial<Format>);
  /** What must be written before another file's output, so that its first sentence stands apart. */
  let gap: string | undefined;
  /** The header of the last table of running text, which the next need not repeat. */
  let lastHeader: string | undefined;
  let count = 0;
  let isEnclosed = false;
  for (const input of inputs) {
    const { chunks, file } = input;
    yield { input, bytes: new Uint8Array(0) };
    const backlog = new Backlog(chunks, encoding);
    try {
      const layout = layoutOf(await readOpening(backlog, options, () => notify?.(WAITING, { file })), plan);
      if (backlog.bytes.length === 0) continue;
      const { format, syntax, to, targets } = layout;
      if (!to && (targets?.[0] ?? options.target) === options.target) checkOverwrite(layout, options);
      if (options.withFilename) nameFile(new Uint8Array(0), layout, "");
      if (notify) for (const notice of noticesOf(layout, contents, options)) notify(notice, { file });
      if (format === "xml" && !to && gap !== undefined) notify?.(SEVERAL_DOCUMENTS, { file });
      const start = bodyStart(backlog.bytes, syntax);
      const preamble = rewritePreamble(
        backlog.bytes.subarray(0, start),
        layout,
        gap === undefined,
        options.withFilename,
      );
      const isRepeated = withoutMark(preamble) === lastHeader;
      lastHeader = format === "csv" && "outliner" in syntax ? withoutMark(preamble) : undefined;
      const textStart = to && startText ? startText(++count, file) : "";
      isEnclosed ||= to !== undefined && gap === undefined;
      const opening = (gap ?? headerOf(layout, options)) + textStart + (isRepeated ? "" : preamble);
      if (opening || start > 0) yield { bytes: encodeText(opening), lineCount: syntax.preambleLines };
      backlog.drop(start);
      if ("outliner" in syntax) {
        if (format === "xml" && encoding !== undefined) declareUtf8(backlog);
        const document = new OutlinedDocument(syntax.outliner, syntax.preambleLines);
        gap = yield* cutDocument(backlog, layout, copies, document);
        for (const { reason, line } of document.notices) notify?.(reason, { file, line });
      } else gap = yield* cutLines(backlog, layout, copies);
      if (textStart) yield { bytes: encodeText(TEXT_END) };
    } finally {
      backlog.close();
    }
  }
  if (isEnclosed && writeFooter) yield { bytes: encodeText(writeFooter()) };
}
