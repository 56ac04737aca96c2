/** What the portable code needs from a browser, reached as `#platform` on a page and in workers alike. */
import { gzipSync } from "fflate";
import { workerAddress } from "#worker-address";
import type { Port, WorkerPort } from "../runtime/thread.ts";

export { fetchModel as readAddress } from "../model/fetch.ts";
export { recordFiller } from "./record-filler.ts";

export function coreCount(): number {
  return navigator.hardwareConcurrency;
}

export const WORKERS_WAIT_FOR_OWNER: boolean = true;

/** Whether workers can share one memory. */
export function canShareMemory(): boolean {
  return crossOriginIsolated;
}

export function isUtf8(bytes: Uint8Array): boolean {
  try {
    new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    return true;
  } catch {
    return false;
  }
}

/** Writes a text's UTF-16 units at the start of `target`. */
export function writeUnits(text: string, target: Uint16Array): void {
  for (let index = 0; index < text.length; index++) target[index] = text.charCodeAt(index);
}

export function decodeBase64(text: string): Uint8Array<ArrayBuffer> {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = characters.charCodeAt(index);
  return bytes;
}

/** The bytes in a gzip file, uncompressed. */
export function wrapInGzip(bytes: Uint8Array): Uint8Array {
  return gzipSync(bytes, { level: 0 });
}

/** Undoes raw deflate, to at most `size` bytes. */
export async function inflate(bytes: Uint8Array, size: number): Promise<Uint8Array> {
  const inflated = new Uint8Array(size);
  let end = 0;
  const write = (block: Uint8Array): void => {
    inflated.set(block, end);
    end += block.length;
  };
  await new Response(bytes.slice()).body
    ?.pipeThrough(new DecompressionStream("deflate-raw"))
    .pipeTo(new WritableStream({ write }));
  return inflated.subarray(0, end);
}

/** A worker's script arrives some time after it is asked for, so the first messages wait for it. */
export function startWorker(): WorkerPort {
  let worker: Worker | undefined;
  let isEnded = false;
  let receive: (message: never) => void;
  let report: (error: Error) => void;
  const waiting: unknown[] = [];
  workerAddress()
    .then((address) => {
      if (isEnded) return;
      worker = new Worker(address, { name: "tagloom" });
      worker.onmessage = ({ data }) => receive(data as never);
      worker.onmessageerror = () => report(new Error("its answer could not be read"));
      worker.onerror = (event) => {
        event.preventDefault();
        report(new Error(event.message || "it could not start; the page must allow worker-src blob:"));
      };
      for (const message of waiting.splice(0)) worker.postMessage(message);
    })
    .catch((error) => report(error));
  return {
    post(message, transfer) {
      if (worker) worker.postMessage(message, { transfer });
      else waiting.push(structuredClone(message, { transfer }));
    },
    listen(listener) {
      receive = listener;
    },
    onDeath(listener) {
      report = listener;
    },
    terminate() {
      isEnded = true;
      worker?.terminate();
    },
  };
}

/** Inside a worker, the port to its owner. */
export function ownerPort(): Port {
  return {
    post: (message, transfer) => postMessage(message, { transfer }),
    listen: (receive) => addEventListener("message", ({ data }) => receive(data as never)),
  };
}
