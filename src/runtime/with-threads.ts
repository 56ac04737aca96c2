import { coreCount } from "#platform";
import { checkCount } from "../errors.ts";
import { Thread } from "./thread.ts";

/** Each thread takes memory, and no result depends on how many there are. */
const MOST_THREADS_PER_CORE = 4;

/** How many threads to start when a user asks for `threads`. */
export function usableThreads(threads = coreCount()): number {
  checkCount("threads", threads);
  return Math.min(threads, MOST_THREADS_PER_CORE * coreCount());
}

/** Lends worker threads to `work`, and ends them when it is done, fails or is aborted. */
export async function withThreads<Result>(
  count: number,
  signal: AbortSignal | undefined,
  work: (threads: Thread[]) => Promise<Result>,
): Promise<Result> {
  signal?.throwIfAborted();
  const threads = Array.from({ length: count }, () => new Thread());
  const stop = (): void => {
    for (const thread of threads) thread.stop(signal?.reason);
  };
  signal?.addEventListener("abort", stop);
  try {
    return await work(threads);
  } finally {
    signal?.removeEventListener("abort", stop);
    stop();
  }
}
