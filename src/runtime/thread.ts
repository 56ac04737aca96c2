import { startWorker } from "#platform";
import { InputError, LimitError, ModelError, TagloomError, UsageError } from "../errors.ts";

/** One end of the channel between a worker and its owner, whatever the platform calls it. */
export interface Port {
  post(message: unknown, transfer?: ArrayBuffer[]): void;
  listen(receive: (message: never) => void): void;
}

/** The owner's end, which also controls the worker's life. */
export interface WorkerPort extends Port {
  /** Calls back if the worker fails to start, crashes or exits. */
  onDeath(report: (error: Error) => void): void;
  terminate(): void;
}

/** What a job running in a worker can do besides returning its result. */
export interface JobContext {
  /** Sends an event to the caller's `onEvent` at once. */
  emit(event: unknown): void;
  /** Moves these buffers to the caller with the result, in place of a copy. */
  transfer(...buffers: ArrayBuffer[]): void;
}

export type Job = (input: never, context: JobContext) => unknown;

interface Request {
  id: number;
  job: string;
  input: never;
}

interface SentError {
  name: string;
  message: string;
  stack?: string;
}

type Reply = { id: number } & ({ event: unknown } | { result: unknown } | { error: SentError });

interface Call {
  resolve(result: unknown): void;
  reject(error: unknown): void;
  onEvent?(event: never): void;
}

const ERROR_TYPES = { InputError, LimitError, ModelError, TagloomError, UsageError };

/** Cloning loses an error's class and fields, so they travel as plain data. */
function reviveError(sent: SentError): Error {
  const type = ERROR_TYPES[sent.name as keyof typeof ERROR_TYPES] ?? Error;
  return Object.assign(new type(sent.message), sent);
}

/** A worker thread that runs the jobs listed in worker.ts, in the order they are asked for. */
export class Thread {
  readonly #port: WorkerPort | undefined;
  readonly #calls = new Map<number, Call>();
  #nextId = 0;
  #failure: unknown;

  /** A worker that cannot be started fails its calls, like one that dies. */
  constructor() {
    try {
      this.#port = startWorker();
    } catch (error) {
      this.#failure = error;
      return;
    }
    this.#port.listen((reply: Reply) => this.#receive(reply));
    this.#port.onDeath((cause) =>
      this.stop(new TagloomError(`a worker thread died: ${cause.message}`, { cause })),
    );
  }

  call<Result>(
    job: string,
    input: unknown,
    { onEvent, transfer }: { onEvent?(event: never): void; transfer?: ArrayBuffer[] } = {},
  ): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.#failure || !this.#port) throw this.#failure;
      const id = this.#nextId++;
      this.#port.post({ id, job, input }, transfer);
      this.#calls.set(id, { resolve, reject, onEvent });
    });
  }

  /** Ends the worker wherever it is. Calls under way, and later ones, fail with `reason`. */
  stop(reason: unknown = new TagloomError("the worker thread was stopped")): void {
    this.#failure ??= reason;
    this.#port?.terminate();
    for (const call of this.#calls.values()) call.reject(this.#failure);
    this.#calls.clear();
  }

  #receive(reply: Reply): void {
    const call = this.#calls.get(reply.id);
    if ("event" in reply) {
      try {
        call?.onEvent?.(reply.event as never);
      } catch (error) {
        this.stop(error);
      }
      return;
    }
    this.#calls.delete(reply.id);
    if ("error" in reply) call?.reject(reviveError(reply.error));
    else call?.resolve(reply.result);
  }
}

/** The worker's side: answers requests one after another. Each job's code is loaded when first asked for. */
export function serve(port: Port, jobs: Record<string, () => Promise<Job>>): void {
  async function answer({ id, job, input }: Request): Promise<void> {
    const moved: ArrayBuffer[] = [];
    try {
      const run = await jobs[job]();
      const result = await run(input, {
        emit: (event) => port.post({ id, event }),
        transfer: (...buffers) => void moved.push(...buffers),
      });
      port.post({ id, result }, moved);
    } catch (thrown) {
      const { name, message, stack, ...fields } = thrown as Error;
      port.post({ id, error: { ...fields, name, message, stack } });
    }
  }
  let queue = Promise.resolve();
  port.listen((request: Request) => {
    queue = queue.then(() => answer(request));
  });
}
