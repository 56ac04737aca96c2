/** One thread's share of a folder: it takes the next files that no thread has, and reads, tags and writes them alone. */
import { setImmediate } from "node:timers/promises";
import { InputError, type Place, TagloomError } from "../errors.ts";
import { BlockTagger } from "../formats/streaming/block-tagger.ts";
import { cutInputs, type Step } from "../formats/streaming/cutter.ts";
import { Joiner } from "../formats/streaming/joiner.ts";
import type { Chunks, Input, TaggingOptions } from "../formats/streaming/options.ts";
import type { JobContext } from "../runtime/thread.ts";
import type { ModelContents } from "../taggers/contents.ts";
import { engineOf } from "../taggers/tagging/engine.ts";
import { readFileChunks } from "./file-chunks.ts";
import { writeOneOfMany } from "./write-file.ts";

export interface FilePair {
  input: string;
  output: string;
  /** NaN for a pipe. */
  size: number;
}

/** The places in `Share.state`. After these, each worker has one that it sets before it takes a file. */
export const State = { nextGroup: 0, isStopped: 1, firstWorker: 2 } as const;

export interface Share {
  contents: ModelContents;
  options: TaggingOptions;
  encoding: string | undefined;
  groups: FilePair[][];
  /** Whether the outputs' folder has just been made, and so holds nothing to replace. */
  isNew: boolean;
  /** In memory that all the threads share. */
  state: Int32Array;
}

export type Remark = Place & { reason: string };

/** What a thread has done since its last report. */
export interface Report {
  bytes: number;
  tokens: number;
  notices: Remark[];
  /** Why each file that has no output has none. */
  faults: Remark[];
}

/** Milliseconds between a thread's reports, at each of which the rest of the program has its turn. */
const REPORT_INTERVAL = 50;

/** More chunks, steps or blocks than a small file has. */
const PREFETCHED = 6;

export const emptyReport = (): Report => ({ bytes: 0, tokens: 0, notices: [], faults: [] });

/** A fault in one file is no reason to leave the others untagged. One in writing, which has a code, is. */
export function faultOf(error: unknown, input: string): Remark {
  if (!(error instanceof TagloomError) || "code" in error) throw error;
  if (!(error instanceof InputError)) return { reason: error.message, file: input };
  return { reason: error.reason, file: error.file ?? input, line: error.line };
}

/** Takes a source's first few items now. The result gives those, and then the rest or the error. */
async function prefetch<Item>(
  source: AsyncGenerator<Item>,
  keep: (item: Item) => Item,
): Promise<Iterable<Item> | AsyncIterable<Item>> {
  const items: Item[] = [];
  async function* replay(failure?: { error: unknown }): AsyncGenerator<Item> {
    try {
      yield* items;
      if (failure) throw failure.error;
      yield* source;
    } finally {
      await source.return(undefined);
    }
  }
  try {
    while (items.length < PREFETCHED) {
      const next = await source.next();
      if (next.done) return items;
      items.push(keep(next.value));
    }
  } catch (error) {
    return replay({ error });
  }
  return replay();
}

export async function tagShare(share: Share, send: (report: Report) => void): Promise<void> {
  const { options, encoding, groups, isNew, state } = share;
  const tagger = new BlockTagger(engineOf(share), options);
  const isStopped = (): boolean => Atomics.load(state, State.isStopped) !== 0;
  const notify = (reason: string, place: Place): number => report.notices.push({ reason, ...place });
  let report = emptyReport();
  let reportedAt = performance.now();

  async function* tagged(steps: Iterable<Step> | AsyncIterable<Step>): AsyncGenerator<Uint8Array> {
    const joiner = new Joiner(options);
    try {
      for await (const step of steps) {
        if (isStopped()) throw new TagloomError("the run was stopped");
        const block = tagger.tag(step);
        const bytes = joiner.add(step, block);
        if (step.layout) report.bytes += step.bytes.length;
        report.tokens += block.tokenCount;
        // The tagger will use its own bytes again before these are written.
        if (bytes.length > 0) yield Buffer.from(bytes);
        if (performance.now() - reportedAt < REPORT_INTERVAL) continue;
        send(report);
        [report, reportedAt] = [emptyReport(), performance.now()];
        await setImmediate();
      }
    } catch (error) {
      throw joiner.place(error);
    }
  }

  // Each stage is done for a whole group before the next, which keeps its code and tables in the processor's cache.
  while (!isStopped()) {
    const files = groups[Atomics.add(state, State.nextGroup, 1)];
    if (!files) break;
    const inputs: Input[] = [];
    const cuts: (Iterable<Step> | AsyncIterable<Step>)[] = [];
    const outputs: Chunks[] = [];
    for (const { input: file, size } of files)
      inputs.push({
        file,
        chunks: await prefetch(readFileChunks(file, { size }), (chunk) => Buffer.from(chunk)),
      });
    for (const input of inputs) {
      const steps = cutInputs([input], tagger.plan, encoding, notify);
      cuts.push(await prefetch(steps, (step) => ({ ...step, bytes: Buffer.from(step.bytes) })));
    }
    for (const steps of cuts) outputs.push(await prefetch(tagged(steps), (bytes) => bytes));
    for (const [at, { input, output }] of files.entries())
      await writeOneOfMany(output, outputs[at], isNew).catch((error) =>
        report.faults.push(faultOf(error, input)),
      );
  }
  send(report);
}

export function tagShareInWorker(share: Share & { worker: number }, { emit }: JobContext): Promise<void> {
  // A worker that cannot open the model has taken nothing, and leaves its share to the others.
  engineOf(share);
  Atomics.store(share.state, State.firstWorker + share.worker, 1);
  return tagShare(share, emit);
}
