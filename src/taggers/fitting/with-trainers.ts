import type { Thread } from "../../runtime/thread.ts";
import { withThreads } from "../../runtime/with-threads.ts";

/** Lends `work` threads that are already loading the trainers, so that it can get their corpus ready meanwhile. */
export function withTrainers<Result>(
  count: number,
  signal: AbortSignal | undefined,
  work: (threads: Thread[]) => Promise<Result>,
): Promise<Result> {
  return withThreads(count, signal, (threads) => {
    // A thread that fails here fails its next call too.
    for (const thread of threads) thread.call("prepare", undefined).catch(() => {});
    return work(threads);
  });
}
