/**
 * A crew runs a kernel over numbered batches in one shared memory. The caller works through the batches itself, and
 * helpers claim some whenever they are free, so nobody waits for a thread to start. A kernel's result must therefore
 * not depend on which thread runs which batch.
 */
import { TagloomError } from "../errors.ts";
import { bind, type Instance } from "./loader.ts";
import type { Thread } from "./thread.ts";

/** `task` is a pointer to the kernel's arguments; `thread` runs from 0 to the crew's size - 1. */
type BatchKernel = (task: number, batch: number, thread: number) => void;
type BatchKernelName<Exports> = {
  [Name in keyof Exports]: Exports[Name] extends BatchKernel ? Name : never;
}[keyof Exports];

// Slots of the control array. Tickets count up across runs, so a late helper cannot claim a stale batch.
const NEXT_TICKET = 0;
const FIRST_TICKET = 1;
const KERNEL = 2;
const TASK = 3;
const FAILED = 4;
const TICKET_LIMIT = 16;
const FINISHED = 32;
const CONTROL_BYTES = 256;
const DISMISSED = -1;
/** Runs follow each other closely, and waking a sleeping thread takes longer than this many polls. */
const POLLS = 100_000;

function waitWhileEqual(control: Int32Array, slot: number, value: number): void {
  for (let poll = 0; poll < POLLS; poll++) if (Atomics.load(control, slot) !== value) return;
  Atomics.wait(control, slot, value);
}

function claimBatches(control: Int32Array, kernels: BatchKernel[], thread: number): void {
  for (;;) {
    const ticket = Atomics.load(control, NEXT_TICKET);
    if (ticket >= Atomics.load(control, TICKET_LIMIT)) return;
    if (Atomics.compareExchange(control, NEXT_TICKET, ticket, ticket + 1) !== ticket) continue;
    try {
      kernels[control[KERNEL]](control[TASK], ticket - control[FIRST_TICKET], thread);
    } catch (error) {
      Atomics.store(control, FAILED, 1);
      throw error;
    } finally {
      Atomics.add(control, FINISHED, 1);
      Atomics.notify(control, FINISHED);
    }
  }
}

interface Assignment {
  module: WebAssembly.Module;
  memory: WebAssembly.Memory;
  control: Int32Array;
  thread: number;
}

/** The helper's job: claims batches until it is dismissed. */
export function assist({ module, memory, control, thread }: Assignment): void {
  const kernels = Object.values(bind<Record<string, BatchKernel>>(module, memory));
  for (;;) {
    const limit = Atomics.load(control, TICKET_LIMIT);
    if (limit === DISMISSED) return;
    claimBatches(control, kernels, thread);
    waitWhileEqual(control, TICKET_LIMIT, limit);
  }
}

/** The threads at work on one instance. */
export interface Crew<Exports> {
  size: number;
  /** Calls `kernel(task, batch, thread)` for every batch below `batchCount`, and returns when all are done. */
  run(kernel: BatchKernelName<Exports>, task: number, batchCount: number): void;
}

/** Gives `work` a crew of the caller and these helpers, who are dismissed when it ends. */
export function withCrew<Exports, Result>(
  instance: Instance<Exports>,
  helpers: readonly Thread[],
  work: (crew: Crew<Exports>) => Result,
): Result {
  const size = helpers.length + 1;
  const names = Object.keys(instance.kernels as object);
  const kernels = Object.values(instance.kernels as Record<string, BatchKernel>);
  if (size === 1) {
    return work({
      size,
      run(name, task, batchCount) {
        const kernel = kernels[names.indexOf(name as string)];
        for (let batch = 0; batch < batchCount; batch++) kernel(task, batch, 0);
      },
    });
  }
  const control = new Int32Array(new SharedArrayBuffer(CONTROL_BYTES));
  for (let thread = 1; thread < size; thread++) {
    const assignment: Assignment = {
      module: instance.module,
      memory: instance.arena.memory,
      control,
      thread,
    };
    // A failure that matters reaches the caller through the FAILED slot.
    helpers[thread - 1].call("assist", assignment).catch(() => {});
  }
  const setLimit = (limit: number): void => {
    Atomics.store(control, TICKET_LIMIT, limit);
    Atomics.notify(control, TICKET_LIMIT);
  };
  try {
    return work({
      size,
      run(name, task, batchCount) {
        const first = control[TICKET_LIMIT];
        control[FIRST_TICKET] = first;
        control[KERNEL] = names.indexOf(name as string);
        control[TASK] = task;
        setLimit(first + batchCount);
        claimBatches(control, kernels, 0);
        for (
          let finished = first;
          finished < first + batchCount;
          finished = Atomics.load(control, FINISHED)
        ) {
          waitWhileEqual(control, FINISHED, finished);
        }
        if (Atomics.load(control, FAILED)) throw new TagloomError("a worker thread failed during training");
      },
    });
  } finally {
    setLimit(DISMISSED);
  }
}
