/** The threads of a training run. They take shares of a list of jobs, or form a crew. */
import { canShareMemory } from "#platform";
import { type Crew, withCrew } from "./crew.ts";
import type { Instance } from "./loader.ts";
import { Thread } from "./thread.ts";

/** A thread is worth its start for each this many tokens of a corpus. */
const TOKENS_PER_THREAD = 5000;

export function threadsFor(tokens: number): number {
  return 1 + Math.floor(tokens / TOKENS_PER_THREAD);
}

export class Team {
  /** The most threads a crew can have, the caller's included. */
  readonly size: number;
  readonly #threads: number;
  readonly #helpers: Thread[] = [];

  constructor(threads: number) {
    this.#threads = threads;
    this.size = canShareMemory() ? threads : 1;
  }

  /** Starts the helpers now, so that they are ready sooner. Browsers start a worker only while its owner is idle. */
  async start(size = this.size): Promise<void> {
    while (this.#helpers.length < size - 1) this.#helpers.push(new Thread());
    // A helper that fails to start only leaves more work to the others.
    await Promise.allSettled(
      this.#helpers.slice(0, size - 1).map((helper) => helper.call("prepare", undefined)),
    );
  }

  /**
   * Divides a request's items among up to `most` threads, and gives the results in order. The caller's share goes to
   * `work`, and each other to the same function as the `job` of worker.ts, on a copy: no memory need be shared.
   */
  async share<Request extends { items: unknown[] }, Result>(
    job: string,
    request: Request,
    most: number,
    work: (share: Request) => Result[] | Promise<Result[]>,
  ): Promise<Result[]> {
    const { items } = request;
    const size = Math.max(1, Math.min(most, this.#threads, items.length));
    const edge = (thread: number): number => Math.ceil((thread * items.length) / size);
    const [own, ...others] = Array.from({ length: size }, (_, thread) => ({
      ...request,
      items: items.slice(edge(thread), edge(thread + 1)),
    }));
    await this.start(size);
    // What a helper fails at is done here, where a fault in the work itself shows again.
    const answers = others.map((share, helper) =>
      this.#helpers[helper].call<Result[]>(job, share).catch(() => {}),
    );
    const results = await work(own);
    for (const [helper, share] of others.entries())
      results.push(...((await answers[helper]) ?? (await work(share))));
    return results;
  }

  /** The same numbers in a form that `share` does not copy for each thread, if the host allows that. */
  publish(items: Int32Array): Int32Array {
    if (this.size === 1) return items;
    const shared = new Int32Array(new SharedArrayBuffer(items.byteLength));
    shared.set(items);
    return shared;
  }

  /** Lends up to `most` threads to `work`. For more than one, the instance's arena must have been made for several. */
  lend<Exports, Result>(
    instance: Instance<Exports>,
    most: number,
    work: (crew: Crew<Exports>) => Result,
  ): Result {
    const size = Math.max(1, Math.min(most, this.size));
    if (size > 1) void this.start(size);
    return withCrew(instance, this.#helpers.slice(0, size - 1), work);
  }

  stop(): void {
    for (const helper of this.#helpers.splice(0)) helper.stop();
  }
}
