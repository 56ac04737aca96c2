/** The worker threads of a stream, and what each of them does. */
import { type JobContext, Thread } from "../../runtime/thread.ts";
import type { ModelContents } from "../../taggers/contents.ts";
import { loadCodeFor } from "../../taggers/lazy-code.ts";
import { engineOf } from "../../taggers/tagging/engine.ts";
import type { Outline } from "../format.ts";
import { BlockTagger, type TaggedBlock } from "./block-tagger.ts";
import { type Layout, layoutOf } from "./layout.ts";
import type { TaggingOptions } from "./options.ts";

type Start = { contents: ModelContents; options: TaggingOptions };
/** The buffer goes back with the output in it. An input's opening lines come with a worker's first block of it. */
type Request = { bytes: Uint8Array<ArrayBuffer>; lines?: string[]; outline?: Outline };

/** A worker takes a while to start and to meet the vocabulary, so one more is started for each such share. */
export const BYTES_PER_WORKER = 2 ** 21;
/** Blocks handed to a worker at once: enough that it never idles while its owner is busy with one. */
const DEPTH = 4;

interface Member {
  thread: Thread;
  /** Blocks it has not finished. It counts as full until it has opened the model. */
  load: number;
  layout?: Layout;
}

/** A copy of `bytes` in `spare` if that is large enough, or else in a new buffer with room for tags. */
export function copyInto(spare: ArrayBuffer | undefined, bytes: Uint8Array): Uint8Array<ArrayBuffer> {
  const buffer = spare && spare.byteLength >= bytes.length ? spare : new ArrayBuffer(2 * bytes.length);
  const copy = new Uint8Array(buffer, 0, bytes.length);
  copy.set(bytes);
  return copy;
}

/** Threads are started as the input proves large enough to need them. */
export class Workers {
  #start: Start | undefined;
  #most: number;
  readonly #members: Member[] = [];

  constructor(most: number) {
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
      prepare(member, this.#start);
    }
  }

  /** Gives the model to the workers, now or when they start. */
  open(start: Start): void {
    this.#start = start;
    for (const member of this.#members) prepare(member, start);
  }

  /** Hands a block to the least busy worker, or gives nothing if all are full. `copy` makes the bytes to move. */
  offer(
    layout: Layout,
    copy: () => Uint8Array<ArrayBuffer>,
    outline?: Outline,
  ): Promise<TaggedBlock> | undefined {
    const [member] = this.#members.toSorted((first, second) => first.load - second.load);
    if (!member || member.load >= DEPTH) return undefined;
    member.load++;
    return send(member, layout, copy(), outline).finally(() => member.load--);
  }

  stop(): void {
    this.#most = 0;
    for (const { thread } of this.#members) thread.stop();
  }
}

/**
 * Without the model, the worker only loads its code. One that lacks its script, or the memory for the model, stays
 * full, which leaves its share to the other threads.
 */
function prepare(member: Member, start: Start | undefined): void {
  member.thread.call("tag", start).then(
    () => {
      if (start) member.load = 0;
    },
    () => member.thread.stop(),
  );
}

function send(
  member: Member,
  layout: Layout,
  bytes: Uint8Array<ArrayBuffer>,
  outline?: Outline,
): Promise<TaggedBlock> {
  const request: Request = { bytes, outline, lines: member.layout === layout ? undefined : layout.lines };
  member.layout = layout;
  return member.thread.call("tag", request, {
    transfer: [bytes, ...Object.values(outline ?? {})].flatMap((each) =>
      ArrayBuffer.isView(each) ? (each.buffer as ArrayBuffer) : [],
    ),
  });
}

let workerTagger: BlockTagger;
let workerLayout: Layout;

/** A worker's side: first nothing or the model, and then one block after another. */
export async function tagInWorker(
  request: Start | Request | undefined,
  { transfer }: JobContext,
): Promise<TaggedBlock | undefined> {
  if (!request) return undefined;
  if ("contents" in request) {
    await loadCodeFor(request.contents);
    workerTagger = new BlockTagger(engineOf(request), request.options);
    return undefined;
  }
  if (request.lines) workerLayout = layoutOf(request.lines, workerTagger.plan);
  const tagged = workerTagger.tag({ ...request, layout: workerLayout });
  const bytes = copyInto(request.bytes.buffer, tagged.bytes);
  transfer(bytes.buffer);
  return { ...tagged, bytes };
}
