import { Thread } from "./thread.ts";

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
