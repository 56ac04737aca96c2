/** One output for each input, with all cores at work across the files. */
import { existsSync, mkdirSync, type Stats, statSync } from "node:fs";
import { basename, dirname, join, normalize } from "node:path";
import { InputError, locate, UsageError } from "../errors.ts";
import { BLOCK_BYTES } from "../formats/lines.ts";
import { withoutRepeats } from "../formats/notices.ts";
import { planFor } from "../formats/streaming/layout.ts";
import type { StreamProgress } from "../formats/streaming/options.ts";
import { taggingOptionsOf } from "../formats/streaming/tag-stream.ts";
import { BYTES_PER_WORKER } from "../formats/streaming/workers.ts";
import { Thread } from "../runtime/thread.ts";
import { usableThreads } from "../runtime/with-threads.ts";
import type { Tagger } from "../taggers/tagger.ts";
import { engineOf } from "../taggers/tagging/engine.ts";
import {
  emptyReport,
  type FilePair,
  faultOf,
  type Remark,
  type Report,
  type Share,
  State,
  tagShare,
} from "./folder-share.ts";
import { listFiles, STANDARD_INPUT } from "./input-files.ts";
import { type FileOptions, tagFiles } from "./tag-files.ts";
import { writeOneOfMany } from "./write-file.ts";

export interface FolderOptions extends FileOptions {
  /** Other files, such as the model's, that no output may replace. */
  keep?: readonly string[];
}

/** Opening, writing and renaming a file take about as long as tagging this many bytes. */
const FILE_BYTES = 2000;
/** A file this large is worth starting threads for. */
const LARGE_BYTES = 8 * BYTES_PER_WORKER;

const identityOf = ({ dev, ino }: Stats): string => `${dev}:${ino}`;

/** Each input with its output. Refuses an output that would replace an input, or another output. */
function pairFiles(paths: readonly string[], folder: string, keep: readonly string[]): FilePair[] {
  const read = new Set(keep.filter(existsSync).map((path) => identityOf(statSync(path))));
  const root = join(folder, "/");
  const pairs = new Map<string, FilePair>();
  for (const path of paths) {
    if (path === STANDARD_INPUT)
      throw new UsageError("standard input has no name to give its output; name a file with -o");
    const within = normalize(`${path}/`).replace(/^\.[\\/]$/, "");
    for (const input of listFiles(path)) {
      const output = root + (input === path ? basename(path) : input.slice(within.length));
      const rival = pairs.get(output)?.input;
      if (rival !== undefined) {
        const reason = `would be written for both ${rival} and ${input}; tag them into two folders`;
        throw new InputError(reason, { file: output });
      }
      const status = statSync(input);
      read.add(identityOf(status));
      pairs.set(output, { input, output, size: status.isFile() ? status.size : Number.NaN });
    }
  }
  for (const file of existsSync(root) ? pairs.keys() : []) {
    if (existsSync(file) && read.has(identityOf(statSync(file))))
      throw new InputError("is an input, and an output would replace it; write to another folder", { file });
  }
  return [...pairs.values()];
}

/** Small files go together, up to about a block's worth. */
function groupsOf(files: FilePair[]): FilePair[][] {
  const groups: FilePair[][] = [];
  let room = 0;
  for (const pair of files) {
    const bytes = pair.size + FILE_BYTES;
    if (!(bytes <= room)) {
      groups.push([]);
      room = BLOCK_BYTES;
    }
    groups[groups.length - 1].push(pair);
    room -= bytes;
  }
  return groups;
}

function makeFolder(file: string): void {
  try {
    mkdirSync(file, { recursive: true });
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new InputError(`cannot be made a folder (${code}); choose another name`, { file });
  }
}

/** Each thread tags whole files. None is ended in the middle of one, which would leave its draft behind. */
async function tagSideBySide(
  share: Omit<Share, "state">,
  workerCount: number,
  onEvent: (report: Report) => void,
  signal?: AbortSignal,
): Promise<void> {
  const state = new Int32Array(new SharedArrayBuffer(4 * (State.firstWorker + workerCount)));
  const errors: unknown[] = [];
  const fail = (error: unknown): void => {
    errors.push(error);
    Atomics.store(state, State.isStopped, 1);
  };
  const onAbort = (): void => fail(signal?.reason);
  const hasStarted = (worker: number): boolean => Atomics.load(state, State.firstWorker + worker) !== 0;
  signal?.throwIfAborted();
  signal?.addEventListener("abort", onAbort);
  const threads = Array.from({ length: workerCount }, () => new Thread());
  const calls = threads.map((thread, worker) =>
    thread
      .call("tagFolder", { ...share, state, worker }, { onEvent })
      .catch((error) => hasStarted(worker) && fail(error)),
  );
  await tagShare({ ...share, state }, onEvent).catch(fail);
  await Promise.all(calls.filter((_, worker) => hasStarted(worker)));
  signal?.removeEventListener("abort", onAbort);
  const [error] = errors;
  for (const thread of threads) thread.stop();
  if (error) throw error;
}

/**
 * Tags files and folders into `folder`, each file under its name within the folder that was given. Each output is
 * whole or absent. A file that cannot be read does not stop the others, and the error comes at the end.
 */
export async function tagFolder(
  tagger: Tagger,
  paths: string | readonly string[],
  folder: string,
  { keep = [], ...options }: FolderOptions = {},
): Promise<StreamProgress & { files: number }> {
  const { encoding, onProgress, onNotice, signal } = options;
  const tagging = taggingOptionsOf(options);
  // Options that do not suit the model are refused before any folder is made.
  planFor(engineOf(tagger), tagging);
  const threads = usableThreads(options.threads);
  const files = pairFiles([paths].flat(), folder, keep);
  const isNew = !existsSync(folder);
  for (const parent of new Set(files.map(({ output }) => dirname(output)))) makeFolder(parent);

  const bytesIn = (pairs: FilePair[]): number => pairs.reduce((sum, { size }) => sum + (size || 0), 0);
  const total = bytesIn(files);
  const notify = withoutRepeats(onNotice);
  const done = { bytes: 0, tokens: 0 };
  const faults: Remark[] = [];
  function hear(report: Report): void {
    done.bytes += report.bytes;
    done.tokens += report.tokens;
    for (const { reason, ...place } of report.notices) notify(reason, place);
    for (const fault of report.faults) faults.push(fault);
    onProgress?.({ ...done, fraction: Math.min(1, done.bytes / (total || 1)) });
  }

  // A file that is more than one thread's share is cut into blocks for all of them.
  const isLarge = ({ size }: FilePair): boolean => size > Math.max(LARGE_BYTES, total / threads / 2);
  for (const { input, output } of files.filter(isLarge)) {
    const before = { ...done };
    const onProgress = ({ bytes, tokens }: StreamProgress): void =>
      hear({
        ...emptyReport(),
        bytes: before.bytes + bytes - done.bytes,
        tokens: before.tokens + tokens - done.tokens,
      });
    await writeOneOfMany(
      output,
      tagFiles(tagger, input, { ...options, onProgress, reuseBuffers: true }),
    ).catch((error) => faults.push(faultOf(error, input)));
  }
  // The large go first, so that the threads end together.
  const rest = files.filter((pair) => !isLarge(pair)).sort((first, second) => second.size - first.size);
  const worth = Math.floor((bytesIn(rest) + FILE_BYTES * rest.length) / BYTES_PER_WORKER);
  const workerCount = Math.max(0, Math.min(threads - 1, rest.length - 1, worth));
  const share = { contents: tagger.contents, options: tagging, encoding, groups: groupsOf(rest), isNew };
  await tagSideBySide(share, workerCount, hear, signal);

  if (faults.length === 0) return { ...done, files: files.length };
  const [first, ...others] = faults.sort((one, other) => (String(one.file) < String(other.file) ? -1 : 1));
  for (const fault of others) onNotice?.(locate(fault.reason, fault));
  throw new InputError(`${first.reason} (${faults.length} of ${files.length} files not tagged)`, first);
}
