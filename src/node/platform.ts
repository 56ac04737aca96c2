/** What the portable code needs from its host, reached as `#platform`. */
import Module from "node:module";
import { availableParallelism } from "node:os";
import { type MessagePort, parentPort, Worker } from "node:worker_threads";
import { constants, gzipSync, inflateRawSync } from "node:zlib";
import { TagloomError } from "../errors.ts";
import { fetchModel } from "../model/fetch.ts";
import type { Port, WorkerPort } from "../runtime/thread.ts";
import { pathOf, readUnzipped } from "./input-files.ts";

export { isUtf8 } from "node:buffer";
export { recordFiller } from "./record-filler.ts";

export const coreCount: () => number = availableParallelism;

/** Whether a new worker starts only while its owner is idle. */
export const WORKERS_WAIT_FOR_OWNER: boolean = false;

/** Whether workers can share one memory. */
export function canShareMemory(): boolean {
  return true;
}

/** Writes a text's UTF-16 units at the start of `target`. */
export function writeUnits(text: string, { buffer, byteOffset }: Uint16Array): void {
  Buffer.from(buffer, byteOffset, 2 * text.length).write(text, "utf16le");
}

export function decodeBase64(text: string): Uint8Array<ArrayBuffer> {
  return Buffer.from(text, "base64");
}

/** The bytes in a gzip file, uncompressed. */
export function wrapInGzip(bytes: Uint8Array): Uint8Array {
  return gzipSync(bytes, { level: 0, chunkSize: 2 ** 20 });
}

/** Undoes raw deflate, to at most `size` bytes. */
export async function inflate(bytes: Uint8Array, size: number): Promise<Uint8Array> {
  return inflateRawSync(bytes, { chunkSize: size + constants.Z_MIN_CHUNK, maxOutputLength: size });
}

/** The bytes at a URL or a path. A file is unzipped if it is gzip. */
export async function readAddress(address: string | URL): Promise<Uint8Array> {
  if (/^(https?|data|blob):/.test(String(address))) return fetchModel(address);
  return readUnzipped(pathOf(String(address)));
}

function portOf(end: Worker | MessagePort): Port {
  return {
    post: (message, transfer) => end.postMessage(message, transfer),
    listen: (receive) => void end.on("message", receive as (message: unknown) => void),
  };
}

/** The workers' script stays behind when a bundler takes this code out of the package. */
function workerScript(): string {
  try {
    // A bundler rewrites a plain `createRequire(...).resolve(...)` into something that is no path.
    return Reflect.apply(Module.createRequire, Module, [import.meta.url]).resolve("#tagloom-worker");
  } catch (cause) {
    throw new TagloomError(
      'training needs the script of its worker threads, which a bundle leaves out; keep the package external: --external:tagloom in esbuild, externals in webpack, serverExternalPackages: ["tagloom"] in Next.js',
      { cause },
    );
  }
}

export function startWorker(): WorkerPort {
  // The host program's flags, such as --input-type, need not suit our script. At a plain `new Worker`,
  // Turbopack would bundle every file beside this one.
  const worker: Worker = Reflect.construct(Worker, [workerScript(), { execArgv: [] }]);
  return {
    ...portOf(worker),
    onDeath(report) {
      worker.on("error", report).on("exit", (status) => report(new Error(`it exited with status ${status}`)));
    },
    terminate: () => void worker.terminate(),
  };
}

/** Inside a worker, the port to its owner. */
export function ownerPort(): Port {
  return portOf(parentPort as MessagePort);
}
