import { UsageError } from "../../errors.ts";
import { usableThreads } from "../../runtime/with-threads.ts";
import type { Tagger } from "../../taggers/tagger.ts";
import { engineOf } from "../../taggers/tagging/engine.ts";
import { formatNamed } from "../index.ts";
import { strictDecoder } from "../lines.ts";
import { withoutRepeats } from "../notices.ts";
import { BlockTagger, type TaggedBlock } from "./block-tagger.ts";
import { cutInputs, type Step } from "./cutter.ts";
import { Joiner } from "./joiner.ts";
import type { Chunks, Input, StreamOptions, TaggingOptions } from "./options.ts";
import { copyInto, Workers } from "./workers.ts";

/** A step's place in the output. It is settled once it has an `outcome`. */
interface Slot {
  step?: Step;
  outcome?: TaggedBlock | { error: unknown } | "end";
}

/** Blocks that the caller's thread may finish ahead of a worker's. This bounds the memory. */
const MOST_AHEAD = 32;

/** Checks a stream's options, and gives those that are plain data for every thread. */
export function taggingOptionsOf(options: StreamOptions): TaggingOptions {
  const { encoding, threads, reuseBuffers, onProgress, onNotice, signal, ...tagging } = options;
  if (tagging.to && !formatNamed(tagging.to).holds.tags)
    throw new UsageError(`${tagging.to} cannot hold tags; choose another, such as inline`);
  if (encoding !== undefined) strictDecoder(encoding);
  return tagging;
}

/**
 * Tags inputs one after another, sharing the workers. `expectedBytes` lets those start early, even while the model is
 * still being loaded.
 */
export async function* tagInputs(
  tagger: Tagger | Promise<Tagger>,
  inputs: readonly Input[],
  options: StreamOptions = {},
  expectedBytes = 0,
): AsyncGenerator<Uint8Array, void> {
  const workers = new Workers(usableThreads(options.threads) - 1);
  try {
    workers.expect(expectedBytes);
    yield* tagInOrder(await tagger, inputs, options, workers);
  } finally {
    workers.stop();
  }
}

async function* tagInOrder(
  { contents }: Tagger,
  inputs: readonly Input[],
  options: StreamOptions,
  workers: Workers,
): AsyncGenerator<Uint8Array, void> {
  const { reuseBuffers, onProgress, onNotice, signal } = options;
  const tagging = { ...taggingOptionsOf(options), hasSeveralInputs: inputs.length > 1 };
  workers.open({ contents, options: tagging });
  const local = new BlockTagger(engineOf({ contents }), tagging);
  const steps = cutInputs(inputs, local.plan, options.encoding, onNotice && withoutRepeats(onNotice));
  const joiner = new Joiner(tagging);
  const queue: Slot[] = [];
  const spares: ArrayBuffer[] = [];
  const hold = (bytes: Uint8Array): Uint8Array<ArrayBuffer> => copyInto(spares.pop(), bytes);
  const progress = { bytes: 0, tokens: 0 };
  let bytesRead = 0;
  let mayRead = true;
  let isClosed = false;
  let wake = (): void => {};
  const onAbort = (): void => wake();

  /** Reads the next step, and does it here or in a worker. After the end or a fault, no other is read. */
  async function takeStep(slot: Slot): Promise<Slot["outcome"]> {
    const { done, value: step } = await steps.next();
    if (done) return "end";
    const { bytes, layout, outline } = step;
    slot.step = step;
    bytesRead += bytes.length;
    workers.expect(bytesRead);
    const offer = (): Promise<TaggedBlock> | undefined =>
      layout && workers.offer(layout, () => hold(bytes), outline);
    let handed = offer();
    if (layout && !handed) {
      // The rest of the program has its turn, and workers may say that they have room after all.
      await new Promise((resolve) => (globalThis.setImmediate ?? setTimeout)(resolve));
      if (isClosed) return "end";
      handed = offer();
    }
    if (!handed) {
      const tagged = local.tag(step);
      slot.outcome = { ...tagged, bytes: hold(tagged.bytes) };
    }
    mayRead = true;
    wake();
    return handed ?? slot.outcome;
  }

  signal?.addEventListener("abort", onAbort);
  try {
    while (true) {
      signal?.throwIfAborted();
      const { step, outcome } = queue[0] ?? {};
      if (outcome === "end") return;
      if (outcome) {
        if ("error" in outcome) throw joiner.place(outcome.error);
        queue.shift();
        const bytes = joiner.add(step as Step, outcome);
        progress.bytes += step?.layout ? step.bytes.length : 0;
        progress.tokens += outcome.tokenCount;
        if (bytes.length > 0) yield reuseBuffers ? bytes : bytes.slice();
        spares.push(outcome.bytes.buffer as ArrayBuffer);
        if (outcome.tokenCount > 0) onProgress?.({ ...progress });
      } else if (mayRead && queue.length < MOST_AHEAD + workers.capacity) {
        const slot: Slot = {};
        mayRead = false;
        queue.push(slot);
        takeStep(slot)
          .catch((error) => ({ error }))
          .then((settled) => {
            slot.outcome = settled;
            wake();
          });
      } else await new Promise<void>((resolve) => (wake = resolve));
    }
  } finally {
    isClosed = true;
    signal?.removeEventListener("abort", onAbort);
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
