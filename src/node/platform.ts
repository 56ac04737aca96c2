/** What the portable code needs from its host, reached as `#platform`. */
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { type MessagePort, parentPort, Worker } from "node:worker_threads";
import { fetchModel } from "../model/fetch.ts";
import type { Port, WorkerPort } from "../runtime/thread.ts";
import { readUnzipped } from "./input-files.ts";

export const coreCount: () => number = availableParallelism;

/** Whether workers can share one memory. */
export function canShareMemory(): boolean {
  return true;
}

export function decodeBase64(text: string): Uint8Array<ArrayBuffer> {
  return Buffer.from(text, "base64");
}

/** Undoes raw deflate, to at most `size` bytes. zlib is at full speed from the first byte, and loaded only here. */
export function inflate(bytes: Uint8Array, size: number): Uint8Array {
  const zlib: typeof import("node:zlib") = createRequire(import.meta.url)("node:zlib");
  return zlib.inflateRawSync(bytes, { chunkSize: size + zlib.constants.Z_MIN_CHUNK, maxOutputLength: size });
}

/** The bytes at a URL or a path. A file is unzipped if it is gzip. */
export async function readAddress(address: string | URL): Promise<Uint8Array> {
  if (/^(https?|data|blob):/.test(String(address))) return fetchModel(address);
  return readUnzipped(String(address).startsWith("file:") ? fileURLToPath(address) : String(address));
}

function portOf(end: Worker | MessagePort): Port {
  return {
    post: (message, transfer) => end.postMessage(message, transfer),
    listen: (receive) => void end.on("message", receive as (message: unknown) => void),
  };
}

export function startWorker(): WorkerPort {
  // The host program's flags, such as --input-type, need not suit our script.
  const worker = new Worker(createRequire(import.meta.url).resolve("#worker"), { execArgv: [] });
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
