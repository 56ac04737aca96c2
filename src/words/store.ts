/** A tagger's one table of words, in its one memory. See assembly/words/store.ts. */
import { binary, type Exports, structs } from "../generated/tagging.ts";
import { type Arena, CACHE_LINE, type Region, type Struct } from "../runtime/arena.ts";
import { createArena, instantiate } from "../runtime/loader.ts";
import { describeCharacter } from "./characters.ts";
import { encodeAll, readText, TextList } from "./text-list.ts";

/** What an entry's key is. */
export const Kind = { word: 0, row: 1 << 28, record: 2 << 28, verbatim: 3 << 28 } as const;

/** Past this size the store starts afresh, so that ever-new words cannot exhaust memory. */
const MOST_BYTES = 72 * 2 ** 20;
const FIRST_SLOTS = 2 ** 14;
const BASIC_POINTS = 0x10000;
const ROWS_AT_ONCE = 1024;

type Heap = Struct<keyof typeof structs.Heap.fields>;

export class WordStore {
  readonly kernels: Exports;
  readonly arena: Arena;
  /** The kernels' WordStore. */
  readonly pointer: number;
  /** Rises whenever the store is cleared, after which no earlier id means anything. */
  generation = 0;
  readonly #struct: Struct<keyof typeof structs.WordStore.fields>;
  readonly #entries: Heap;
  readonly #data: Heap;
  readonly #texts: TextList;
  readonly #bytes: Region<Uint8Array>;
  readonly #bounds: Region<Int32Array>;
  readonly #ids: Region<Int32Array>;
  readonly #answer: Region<Uint16Array>;
  readonly #questions: ((text: string) => number)[] = [];
  readonly #memos: unknown[][] = [];
  readonly #parts = new Map<unknown, unknown>();
  #isSound = true;
  #charged = 0;
  #entryBytes: number = structs.Entry.size;

  /** `normalize` gives a word as the model sees it. It must be local, as src/text/normalize.ts explains. */
  constructor(normalize: (text: string) => string = (text) => text) {
    const arena = createArena();
    const { kernels } = instantiate(binary, arena, {
      allocate: (bytes: number): number => {
        // If the arena refuses, the kernel is stopped with some entry half filled.
        this.#isSound = false;
        const address = arena.allocate(bytes >>> 0);
        this.#isSound = true;
        return address;
      },
      describeCharacter: (point: number, entry: number): void =>
        arena.integers.set(describeCharacter(point, normalize), entry >>> 2),
      ask: (question: number, start: number, length: number): number =>
        this.#questions[question](readText(arena, start, length)),
    });
    this.kernels = kernels;
    this.arena = arena;
    this.#entries = arena.struct(structs.Heap);
    this.#data = arena.struct(structs.Heap);
    this.#texts = new TextList(arena);
    this.#bytes = arena.region(Uint8Array);
    this.#bounds = arena.region(Int32Array);
    this.#ids = arena.region(Int32Array);
    this.#answer = arena.region(Uint16Array);
    this.#struct = arena.struct(structs.WordStore, {
      slots: arena.allocate(4 * FIRST_SLOTS),
      mask: FIRST_SLOTS - 1,
      entryBytes: CACHE_LINE,
      entries: this.#entries,
      data: this.#data,
      scratch: arena.struct(structs.Heap),
      characters: arena.allocate(8 * BASIC_POINTS),
    });
    this.pointer = this.#struct.pointer;
    // assembly/words/spelling.ts knows these three by their numbers.
    this.addTransform(normalize);
    this.addTransform((text) => text.toLowerCase());
    this.addTransform((text) => text.toUpperCase());
  }

  /** The store's one instance of a class. Memory is never given back, so what owns some is made only once. */
  shared<Part>(type: new (words: WordStore) => Part): Part {
    if (!this.#parts.has(type)) this.#parts.set(type, new type(this));
    return this.#parts.get(type) as Part;
  }

  /** Gives the offset of a new 32-bit field in every entry. This may clear the store, so call it between batches. */
  addField(): number {
    const offset = this.#entryBytes;
    this.#entryBytes += 4;
    if (offset % CACHE_LINE === 0) {
      this.#struct.set({ entryBytes: offset + CACHE_LINE });
      this.clear();
    }
    return offset;
  }

  /** Lets kernels `ask` a function of a text, by the number that this gives. */
  addQuestion(answer: (text: string) => number): number {
    return this.#questions.push(answer) - 1;
  }

  /** The same for a function that gives a text, which kernels call through `transform`. */
  addTransform(apply: (text: string) => string): number {
    return this.addQuestion((text) => {
      const result = apply(text);
      const units = this.#answer.reserve(2 + result.length).view;
      for (let index = 0; index < result.length; index++) units[2 + index] = result.charCodeAt(index);
      this.arena.integers[this.#answer.pointer / 4] = result.length;
      return this.#answer.pointer;
    });
  }

  /** Makes a function of a word's id that does its work once for each word. It adds a field. */
  memo<Value>(work: (word: number) => Value): (word: number) => Value {
    const field = this.addField();
    const values: Value[] = [];
    this.#memos.push(values);
    return (word) => {
      const index = this.arena.integers[(word + field) >>> 2];
      if (index > 0) return values[index - 1];
      const count = values.push(work(word));
      this.arena.integers[(word + field) >>> 2] = count;
      return values[count - 1];
    };
  }

  /** Writes to an address the id of each token, whose `width` columns follow each other in `texts`. */
  intern(texts: readonly string[], target: number, width = 1, kind: number = Kind.word): void {
    const bounds = this.#bounds.reserve(3 * texts.length);
    encodeAll(texts, this.#bytes, bounds);
    this.kernels.internTokens(this.pointer, bounds.pointer, texts.length / width, width, kind, target);
  }

  /** The same, giving the ids. */
  idsOf(texts: readonly string[], width = 1): Int32Array {
    this.intern(texts, this.#ids.reserve(texts.length / width).pointer, width);
    return this.#ids.view.slice(0, texts.length / width);
  }

  /** The ids of the chosen rows of a table, which is given as [column][row]. */
  internRows(columns: readonly (readonly string[])[], rows: ArrayLike<number>): Int32Array {
    const ids = new Int32Array(rows.length);
    for (let first = 0; first < rows.length; first += ROWS_AT_ONCE) {
      const count = Math.min(ROWS_AT_ONCE, rows.length - first);
      const texts: string[] = [];
      for (let index = first; index < first + count; index++)
        for (const column of columns) texts.push(column[rows[index]]);
      ids.set(this.idsOf(texts, columns.length), first);
    }
    return ids;
  }

  /** Makes a function that gives the address of these texts' ids, as verbatim words, however often they are cleared. */
  pin(texts: readonly string[]): () => number {
    const ids = this.arena.allocate(4 * texts.length);
    let generation = -1;
    return () => {
      if (generation !== this.generation) this.intern(texts, ids, 1, Kind.verbatim);
      generation = this.generation;
      return ids;
    };
  }

  /** Writes the texts' fingerprints `step` bytes apart, and gives `target`. A step of 8 leaves their hashes, and 8 bytes more. */
  fingerprint(texts: readonly string[], target: number, step: number): number {
    const { units, ends } = this.#texts.load(texts);
    this.kernels.fingerprintTexts(units.pointer, ends.pointer, texts.length, target, step);
    return target;
  }

  /** The string of the kernels' Text at an address. */
  textAt(address: number): string {
    const { integers } = this.arena;
    return readText(this.arena, integers[address >>> 2], integers[(address >>> 2) + 1]);
  }

  /** A word as the model sees it. A row reads as its first column. */
  textOf(word: number): string {
    this.kernels.spellWord(this.pointer, word);
    return this.textAt(word + structs.Entry.fields.text[0]);
  }

  /** Counts towards the store's limit some memory elsewhere, which is freed when the store is cleared. */
  charge(bytes: number): void {
    this.#charged += bytes;
  }

  /** Keeps the store within its limit. Whoever starts a batch calls this first. */
  trim(): void {
    if (!this.#isSound || this.#entries.get("bytes") + this.#data.get("bytes") + this.#charged > MOST_BYTES)
      this.clear();
  }

  clear(): void {
    if (this.#struct.get("count") > 0) this.kernels.clearWords(this.pointer);
    for (const values of this.#memos) values.length = 0;
    this.generation++;
    this.#isSound = true;
    this.#charged = 0;
  }
}
