import { decodeBase64 } from "#platform";
import { TagloomError } from "../errors.ts";
import { Arena } from "./arena.ts";

/** An embedded kernel module, as the build generates it. */
export interface Binary<Exports> {
  base64: string;
  shared: boolean;
  /** Never set: it only carries the type of the module's exports. */
  exports?: Exports;
}

/** A module instance with a memory of its own. Dropping it frees that memory. */
export interface Instance<Exports> {
  kernels: Exports;
  arena: Arena;
  module: WebAssembly.Module;
}

const modules = new WeakMap<object, WebAssembly.Module>();

function compile(binary: Binary<unknown>): WebAssembly.Module {
  try {
    return new WebAssembly.Module(decodeBase64(binary.base64));
  } catch (cause) {
    throw new TagloomError("tagloom needs WebAssembly with SIMD, which this runtime lacks or forbids", {
      cause,
    });
  }
}

/** Binds a compiled module to a memory. Threads that share a memory each bind it once. */
export function bind<Exports>(module: WebAssembly.Module, memory: WebAssembly.Memory): Exports {
  return new WebAssembly.Instance(module, { env: { memory } }).exports as Exports;
}

/** Makes a fresh instance, compiling the binary on first use. */
export function instantiate<Exports>(binary: Binary<Exports>): Instance<Exports> {
  const module = modules.get(binary) ?? compile(binary);
  modules.set(binary, module);
  const memory = new WebAssembly.Memory({ initial: 1, maximum: 65536, shared: binary.shared });
  return { kernels: bind(module, memory), arena: new Arena(memory), module };
}
