/** Cuts inputs into blocks of whole sentences, so that where their chunks happen to end changes nothing. */

import { InputError } from "../../errors.ts";
import { LIMITS } from "../../limits.ts";
import type { LineSyntax, Outline, Syntax } from "../format.ts";
import {
  BLOCK_BYTES,
  bodyStart,
  encodeText,
  endsLine,
  glance,
  lastLineStart,
  longLineError,
  SAMPLE_BYTES,
  splitBlocks,
} from "../lines.ts";
import type { Notify } from "../notices.ts";
import { OutlinedDocument } from "../reading/document.ts";
import { Backlog } from "./backlog.ts";
import { checkOverwrite, noticesOf } from "./checks.ts";
import { nameFile } from "./file-names.ts";
import { type Layout, layoutOf, type Plan } from "./layout.ts";
import { readOpening } from "./opening.ts";
import type { Input } from "./options.ts";
import { Surroundings } from "./surroundings.ts";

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

/** After a chunk this large more is probably on its way, and worth a moment's wait to fill the block. */
const BULK_BYTES = 2 ** 14;
const BULK_PATIENCE = 2;

/** Up to this many taggings of each sentence, a block keeps its usual size. */
const MOST_COPIES = 4;

const WAITING = `waiting for ${SAMPLE_BYTES / 1024} KB, or the end, to tell the format; give --format to have each sentence answered at once`;

const SEVERAL_DOCUMENTS =
  "XML documents one after another are not XML; give -o FOLDER/, or --to xml for their sentences alone";
const DECLARATION_BYTES = 256;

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

/** Refuses an input that must not be tagged as it is laid out, and says what the user should know of it. */
function inspect(layout: Layout, { contents, options }: Plan, notify?: (reason: string) => void): void {
  const { to, targets } = layout;
  if (!to && (targets?.[0] ?? options.target) === options.target) checkOverwrite(layout, options);
  if (options.withFilename) nameFile(new Uint8Array(0), layout, "");
  if (notify) for (const notice of noticesOf(layout, contents, options)) notify(notice);
}

export async function* cutInputs(
  inputs: readonly Input[],
  plan: Plan,
  encoding: string | undefined,
  notify?: Notify,
): AsyncGenerator<Step> {
  const { nbest: copies = 1 } = plan.options;
  const surroundings = new Surroundings(plan.options);
  for (const input of inputs) {
    const { chunks, file } = input;
    const tell = notify && ((reason: string, line?: number): void => notify(reason, { file, line }));
    yield { input, bytes: new Uint8Array(0) };
    const backlog = new Backlog(chunks, encoding);
    try {
      const layout = layoutOf(await readOpening(backlog, plan.options, () => tell?.(WAITING)), plan);
      if (backlog.bytes.length === 0) continue;
      const { format, syntax, to } = layout;
      inspect(layout, plan, tell);
      if (format === "xml" && !to && surroundings.count > 0) tell?.(SEVERAL_DOCUMENTS);
      const start = bodyStart(backlog.bytes, syntax);
      const opening = surroundings.open(layout, backlog.bytes.subarray(0, start), file);
      if (opening || start > 0) yield { bytes: encodeText(opening), lineCount: syntax.preambleLines };
      backlog.drop(start);
      let gap: string;
      if ("outliner" in syntax) {
        if (format === "xml" && encoding !== undefined) declareUtf8(backlog);
        const document = new OutlinedDocument(syntax.outliner, syntax.preambleLines);
        gap = yield* cutDocument(backlog, layout, copies, document);
        for (const { reason, line } of document.notices) tell?.(reason, line);
      } else gap = yield* cutLines(backlog, layout, copies);
      const closing = surroundings.close(layout, gap);
      if (closing) yield { bytes: encodeText(closing) };
    } finally {
      backlog.close();
    }
  }
  if (surroundings.footer) yield { bytes: encodeText(surroundings.footer) };
}
