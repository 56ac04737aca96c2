import { coreCount } from "#platform";
import { UsageError } from "../../errors.ts";
import type { Tagger } from "../../taggers/tagger.ts";
import { formatNamed } from "../index.ts";
import { placed } from "../lines.ts";
import { BlockTagger, type TaggedBlock } from "./block-tagger.ts";
import { copyInto } from "./buffers.ts";
import { cutInputs, type Step } from "./cutter.ts";
import type { Chunks, Input, StreamOptions } from "./options.ts";
import { checkScores } from "./scores.ts";
import { Workers } from "./workers.ts";

/** A step's place in the output. It is settled once it has an `outcome`. */
interface Slot {
  inputBytes: number;
  outcome?: TaggedBlock | { file: string | undefined } | { error: unknown };
}

/** Blocks that the caller's thread may finish ahead of a worker's. This bounds the memory. */
const MOST_AHEAD = 32;

/** Lets messages from workers, and the rest of the program, have their turn. */
function nextTurn(): Promise<void> {
  return new Promise((resolve) => (globalThis.setImmediate ?? setTimeout)(resolve));
}

/** Tags inputs one after another, sharing the workers. `expectedBytes` lets those start early. */
export async function* tagInputs(
  tagger: Tagger,
  inputs: Iterable<Input> | AsyncIterable<Input>,
  options: StreamOptions = {},
  expectedBytes = 0,
): AsyncGenerator<Uint8Array, void> {
  const { encoding, threads = coreCount(), reuseBuffers, onProgress, onNotice, signal, ...tagging } = options;
  const target = tagging.to && formatNamed(tagging.to);
  if (target && !target.holds.tags)
    throw new UsageError(`${tagging.to} cannot hold tags; choose another, such as inline`);
  if (!Number.isInteger(threads) || threads < 1)
    throw new UsageError("threads must be a whole number, 1 or more");
  checkScores(tagger, tagging);

  const local = new BlockTagger(tagger, tagging);
  // A sentence's number depends on all those before it, so one thread writes them all.
  const workers = new Workers(
    { contents: tagger.contents, options: tagging },
    target?.isNumbered ? 0 : threads - 1,
  );
  const steps = cutInputs(inputs, tagger.contents, (lines) => local.open(lines), options);
  const queue: Slot[] = [];
  const spares: ArrayBuffer[] = [];
  const progress = { bytes: 0, tokens: 0 };
  let bytesRead = 0;
  let arrived: IteratorResult<Step> | { error: unknown } | undefined;
  let state: "idle" | "reading" | "ended" = "idle";
  let wake = (): void => {};
  const onAbort = (): void => wake();

  /** Calls back with a promise's value or error, and wakes the loop. */
  function watch<Value>(promise: Promise<Value>, keep: (outcome: Value | { error: unknown }) => void): void {
    promise.then(keep, (error) => keep({ error })).then(() => wake());
  }

  function begin(step: Step): Slot {
    const hold = (bytes: Uint8Array): Uint8Array<ArrayBuffer> => copyInto(spares.pop(), bytes);
    if (step.kind === "file") return { inputBytes: 0, outcome: { file: step.file } };
    if (step.kind === "copy")
      return {
        inputBytes: 0,
        outcome: { bytes: hold(step.bytes), lineCount: step.lineCount, tokenCount: 0 },
      };
    const slot: Slot = { inputBytes: step.bytes.length };
    bytesRead += step.bytes.length;
    workers.expect(bytesRead);
    try {
      const handed = workers.offer(step.layout, () => hold(step.bytes));
      if (handed) watch(handed, (outcome) => Object.assign(slot, { outcome }));
      else {
        const tagged = local.tag(step.bytes, step.layout);
        slot.outcome = { ...tagged, bytes: hold(tagged.bytes) };
      }
    } catch (error) {
      slot.outcome = { error };
    }
    return slot;
  }

  let file: string | undefined;
  let linesBefore = 0;
  signal?.addEventListener("abort", onAbort);
  try {
    workers.expect(expectedBytes);
    while (state !== "ended" || queue.length > 0) {
      signal?.throwIfAborted();
      const head = queue[0];
      if (arrived) {
        const next = arrived;
        arrived = undefined;
        state = "error" in next || next.done ? "ended" : "idle";
        if ("error" in next) queue.push({ inputBytes: 0, outcome: next });
        else if (!next.done) queue.push(begin(next.value));
        if (queue.at(-1)?.outcome && bytesRead > 0) await nextTurn();
      } else if (head?.outcome) {
        const { outcome } = head;
        queue.shift();
        if ("error" in outcome) throw placed(outcome.error, file, linesBefore);
        if ("file" in outcome) {
          [file, linesBefore] = [outcome.file, 0];
          continue;
        }
        linesBefore += outcome.lineCount;
        progress.bytes += head.inputBytes;
        progress.tokens += outcome.tokenCount;
        if (outcome.bytes.length > 0) yield reuseBuffers ? outcome.bytes : outcome.bytes.slice();
        spares.push(outcome.bytes.buffer as ArrayBuffer);
        if (outcome.tokenCount > 0) onProgress?.({ ...progress });
      } else if (state === "idle" && queue.length < MOST_AHEAD + workers.capacity) {
        state = "reading";
        watch(steps.next(), (outcome) => {
          arrived = outcome;
        });
      } else {
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      }
    }
  } finally {
    signal?.removeEventListener("abort", onAbort);
    workers.stop();
    // Not awaited, since the source may be blocked on a read that never returns.
    steps.return(undefined).catch(() => {});
  }
}

/**
 * Tags text of any size and format, and yields UTF-8 output in the input's order. It reads only a bounded
 * way ahead of the consumer, and answers each sentence as soon as it is whole.
 */
export function tagStream(
  tagger: Tagger,
  chunks: Chunks,
  { file, ...options }: StreamOptions & Pick<Input, "file"> = {},
): AsyncGenerator<Uint8Array, void> {
  return tagInputs(tagger, [{ chunks, file }], options);
}
