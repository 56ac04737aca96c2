import { Thread } from "../../runtime/thread.ts";
import type { TaggedBlock } from "./block-tagger.ts";
import type { Layout } from "./layout.ts";
import type { BlockRequest, StartRequest } from "./tagging-job.ts";

/** A worker takes a while to start and to meet the vocabulary, so one more is started for each such share. */
const BYTES_PER_WORKER = 2 ** 21;
/** Blocks handed to a worker at once: enough that it never idles while its owner is busy with one. */
const DEPTH = 4;

interface Member {
  thread: Thread;
  /** Blocks it has not finished. It counts as full until it has started. */
  load: number;
  layout?: Layout;
}

/** The worker threads of one stream, started as the input proves large enough to need them. */
export class Workers {
  readonly #start: StartRequest;
  readonly #most: number;
  readonly #members: Member[] = [];

  constructor(start: StartRequest, most: number) {
    this.#start = start;
    this.#most = most;
  }

  /** How many blocks they can have under way. */
  get capacity(): number {
    return DEPTH * this.#members.length;
  }

  /** Starts as many workers as an input of this size is worth. */
  expect(bytes: number): void {
    while (this.#members.length < Math.min(this.#most, Math.floor(bytes / BYTES_PER_WORKER))) {
      const member = { thread: new Thread(), load: DEPTH };
      this.#members.push(member);
      member.thread.call("tag", this.#start).catch(() => member.thread.stop());
    }
  }

  /**
   * An empty block makes a worker take all the memory that the layout calls for. One that lacks that, or its
   * script, stays full, which leaves its share to the other threads.
   */
  #rehearse(member: Member, layout: Layout): void {
    member.layout = layout;
    const request: BlockRequest = { bytes: new Uint8Array(0), lines: layout.lines };
    member.thread.call("tag", request).then(
      () => {
        member.load = 0;
      },
      () => member.thread.stop(),
    );
  }

  /** Hands a block to the least busy worker, or gives nothing if all are full. `copy` makes the bytes to move. */
  offer(layout: Layout, copy: () => Uint8Array<ArrayBuffer>): Promise<TaggedBlock> | undefined {
    for (const member of this.#members) if (!member.layout) this.#rehearse(member, layout);
    const least = Math.min(...this.#members.map(({ load }) => load));
    const member = this.#members.find(({ load }) => load === least);
    if (!member || member.load >= DEPTH) return undefined;
    const request: BlockRequest = {
      bytes: copy(),
      lines: member.layout === layout ? undefined : layout.lines,
    };
    member.layout = layout;
    member.load++;
    return member.thread
      .call<TaggedBlock>("tag", request, { transfer: [request.bytes.buffer] })
      .finally(() => member.load--);
  }

  stop(): void {
    for (const { thread } of this.#members) thread.stop();
  }
}
