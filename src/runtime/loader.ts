import { LimitError, TagloomError } from "../errors.ts";
import { Arena } from "./arena.ts";

/** An embedded kernel module, as the build generates it. */
export interface Binary<Exports> {
  /** Its bytes, for `decode`. */
  text: string;
  /** Where the limits of its imported memory are: five bytes that say "unshared, with no maximum". */
  limitsAt: number;
  /** Never set: it only carries the type of the module's exports. */
  exports?: Exports;
}

/** A module instance and the memory that it works in. Dropping all that use a memory frees it. */
export interface Instance<Exports> {
  kernels: Exports;
  arena: Arena;
  module: WebAssembly.Module;
}

const MOST_PAGES = 65536;
const FEWEST_SHARED_PAGES = 1024;
/** "Shared, from 1 page to MOST_PAGES". No kernel uses atomics, so nothing else in a binary depends on sharing. */
const SHARED_LIMITS = [0x03, 0x01, 0x80, 0x80, 0x04];

const unsharedModules = new WeakMap<object, WebAssembly.Module>();
const sharedModules = new WeakMap<object, WebAssembly.Module>();

/**
 * A byte below 80 is one character, and another has a prefix that counts its eighties. A server compresses this
 * nearly as well as the bytes themselves, and a fifth better than base64, which hides their repeats.
 */
function decode(text: string): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(text.length);
  let end = 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code < 40) bytes[end] = 80 * (code - 35);
    else bytes[end++] += code - 40;
  }
  return bytes.subarray(0, end);
}

function compile(binary: Binary<unknown>, isShared: boolean): WebAssembly.Module {
  const bytes = decode(binary.text);
  if (isShared) bytes.set(SHARED_LIMITS, binary.limitsAt);
  try {
    return new WebAssembly.Module(bytes);
  } catch (cause) {
    throw new TagloomError("tagloom needs WebAssembly with SIMD, which this runtime lacks or forbids", {
      cause,
    });
  }
}

/**
 * A new memory for a job on `threads` threads. For one thread it names no maximum, so a host sets aside only what
 * the job grows into. A shared one must name its maximum, and a phone refuses a large one, so that is halved
 * until it is granted.
 */
export function createArena(threads = 1): Arena {
  for (let maximum = MOST_PAGES; ; maximum /= 2) {
    try {
      return new Arena(new WebAssembly.Memory({ initial: 1, ...(threads > 1 && { maximum, shared: true }) }));
    } catch (cause) {
      if (threads > 1 && maximum > FEWEST_SHARED_PAGES) continue;
      throw new LimitError(
        "no more WebAssembly memory can be had; hold fewer taggers at once, use fewer threads, or under ulimit -v run Node with --disable-wasm-trap-handler",
        { cause },
      );
    }
  }
}

/** Binds a compiled module to a memory. Threads that share a memory each bind it once. */
export function bind<Exports>(module: WebAssembly.Module, memory: WebAssembly.Memory, host = {}): Exports {
  return new WebAssembly.Instance(module, { env: { memory }, host }).exports as Exports;
}

/** Makes an instance in `arena`, compiling the binary on first use. That writes its tables to the first page. */
export function instantiate<Exports>(
  binary: Binary<Exports>,
  arena = createArena(),
  host = {},
): Instance<Exports> {
  const isShared = String(arena.memory.buffer) === "[object SharedArrayBuffer]";
  const modules = isShared ? sharedModules : unsharedModules;
  const module = modules.get(binary) ?? compile(binary, isShared);
  modules.set(binary, module);
  return { kernels: bind(module, arena.memory, host), arena, module };
}
