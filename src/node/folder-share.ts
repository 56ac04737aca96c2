/** One thread's share of a folder: it takes the next file that no thread has, and reads, tags and writes it alone. */
import { setImmediate } from "node:timers/promises";
import { InputError, type Place, TagloomError } from "../errors.ts";
import { placed } from "../formats/lines.ts";
import { BlockTagger } from "../formats/streaming/block-tagger.ts";
import { cutInputs } from "../formats/streaming/cutter.ts";
import { nameFile } from "../formats/streaming/file-names.ts";
import type { Input, TaggingOptions } from "../formats/streaming/options.ts";
import type { JobContext } from "../runtime/thread.ts";
import type { ModelContents } from "../taggers/contents.ts";
import { engineOf } from "../taggers/engine.ts";
import { readFileChunks } from "./tag-files.ts";
import { writeOneOfMany } from "./write-file.ts";

export interface FilePair {
  input: string;
  output: string;
  /** NaN for a pipe. */
  size: number;
}

/** The places in `Share.state`. After these, each worker has one that it sets before it takes a file. */
export const State = { nextFile: 0, isStopped: 1, firstWorker: 2 } as const;

export interface Share {
  contents: ModelContents;
  options: TaggingOptions;
  encoding: string | undefined;
  files: FilePair[];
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

export const emptyReport = (): Report => ({ bytes: 0, tokens: 0, notices: [], faults: [] });

/** A fault in one file is no reason to leave the others untagged. One in writing, which has a code, is. */
export function faultOf(error: unknown, input: string): Remark {
  if (!(error instanceof TagloomError) || "code" in error) throw error;
  if (!(error instanceof InputError)) return { reason: error.message, file: input };
  return { reason: error.reason, file: error.file ?? input, line: error.line };
}

export async function tagShare(share: Share, send: (report: Report) => void): Promise<void> {
  const { contents, options, encoding, files, state } = share;
  const tagger = new BlockTagger(engineOf(share), options);
  const cutting = { encoding, nbest: options.nbest };
  const isStopped = (): boolean => Atomics.load(state, State.isStopped) !== 0;
  const notify = (reason: string, place: Place): number => report.notices.push({ reason, ...place });
  let report = emptyReport();
  let reportedAt = performance.now();

  async function* tagged(input: Input): AsyncGenerator<Uint8Array> {
    let linesBefore = 0;
    tagger.startOutput();
    try {
      for await (const step of cutInputs([input], tagger, contents, cutting, notify)) {
        if (isStopped()) throw new TagloomError("the run was stopped");
        const {
          bytes,
          lineCount = 0,
          tokenCount,
        } = step.layout ? tagger.tag(step.bytes, step.layout, step.outline) : { ...step, tokenCount: 0 };
        linesBefore += lineCount;
        report.bytes += step.layout ? step.bytes.length : 0;
        report.tokens += tokenCount;
        if (options.withFilename && step.layout) yield nameFile(bytes, step.layout, input.file);
        // Another run on the same tagger could use these bytes again before they are written.
        else if (bytes.length > 0) yield Buffer.from(bytes);
        if (performance.now() - reportedAt < REPORT_INTERVAL) continue;
        send(report);
        [report, reportedAt] = [emptyReport(), performance.now()];
        await setImmediate();
      }
    } catch (error) {
      throw placed(error, input.file, linesBefore);
    }
  }

  while (!isStopped()) {
    const pair = files[Atomics.add(state, State.nextFile, 1)];
    if (!pair) break;
    const { input, output, size } = pair;
    try {
      await writeOneOfMany(output, tagged({ file: input, chunks: readFileChunks(input, { size }) }));
    } catch (error) {
      report.faults.push(faultOf(error, input));
    }
  }
  send(report);
}

export function tagShareInWorker(share: Share & { worker: number }, { emit }: JobContext): Promise<void> {
  // A worker that cannot open the model has taken nothing, and leaves its share to the others.
  engineOf(share);
  Atomics.store(share.state, State.firstWorker + share.worker, 1);
  return tagShare(share, emit);
}
