/** What a word's embedding is summed from. See assembly/taggers/lstm/features.ts. */
import { compileViews } from "../../features/compile.ts";
import { binary, type Exports } from "../../generated/lstm.ts";
import { structs } from "../../generated/tagging.ts";
import type { Region } from "../../runtime/arena.ts";
import { instantiate } from "../../runtime/loader.ts";
import type { KeyTable } from "../../words/key-table.ts";
import type { WordStore } from "../../words/store.ts";
import { viewOf } from "../counting/word-views.ts";

const KINDS = ["word:", "shape:", "prefix:", "suffix:", "inner:"];
/** The kernel lists no more than this for one word. */
const MOST_FEATURES = 128;
const LISTED_BYTES = 16;

export class WordFeatures {
  /** The network's module, in the store's memory. */
  readonly kernels: Exports;
  /** What `lookUp` last found. */
  readonly found: number;
  readonly #words: WordStore;
  readonly #views: number;
  readonly #word: Region<Int32Array>;
  readonly #list: number;
  readonly #kinds: number;
  readonly #keys: number;

  constructor(words: WordStore) {
    const { arena } = words;
    this.kernels = instantiate(binary, arena, { allocate: (bytes: number) => arena.allocate(bytes) }).kernels;
    this.found = arena.allocate(4 * MOST_FEATURES);
    this.#words = words;
    this.#views = compileViews(words, [viewOf("lower"), viewOf("shape")]);
    this.#word = arena.region(Int32Array, 1);
    this.#list = arena.allocate(LISTED_BYTES * MOST_FEATURES);
    this.#kinds = words.fingerprint(KINDS, arena.allocate(8 * KINDS.length), 8);
    this.#keys = arena.allocate(8 * MOST_FEATURES);
  }

  /** Lists a word's features, and gives their number. */
  #listFor(word: number): number {
    const { arena, kernels } = this.#words;
    this.#word.view[0] = word;
    // This is called for the texts that it leaves. The fingerprints are not needed.
    kernels.fingerprintViews(this.#views, this.#word.pointer, 1, this.#keys, 1);
    const texts = arena.integers[(this.#views + structs.Views.fields.texts[0]) >>> 2];
    return this.kernels.listFeatures(texts, this.#list);
  }

  /** The names of a word's features. The first is its form. */
  namesOf(word: number): string[] {
    const words = this.#words;
    return Array.from({ length: this.#listFor(word) }, (_, index) => {
      const listed = this.#list + LISTED_BYTES * index;
      return KINDS[words.arena.integers[listed / 4 + 2]] + words.textAt(listed);
    });
  }

  /** Finds what a table of names has for each of a word's features, and gives their number. No string is made. */
  lookUp(word: number, table: KeyTable): number {
    const count = this.#listFor(word);
    this.kernels.hashFeatures(this.#list, count, this.#kinds, this.#keys);
    this.#words.kernels.findKeys(table.pointer, this.#keys, count, this.found, 4);
    return count;
  }
}
