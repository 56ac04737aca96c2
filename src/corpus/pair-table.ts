/** Numbers distinct pairs of 32-bit integers from 0. With (parent, symbol) pairs it is a trie. */
export class PairTable {
  size = 0;
  /** [id] → the pair's halves. They are longer than `size`, and are replaced as the table grows. */
  firsts: Int32Array;
  seconds: Int32Array;
  /** [hash] → id + 1, or 0 if free. At most half are taken. */
  #slots: Int32Array;

  constructor(expected = 0) {
    const capacity = 2 ** Math.ceil(Math.log2(expected + 16));
    this.firsts = new Int32Array(capacity);
    this.seconds = new Int32Array(capacity);
    this.#slots = new Int32Array(2 * capacity);
  }

  /** A table of the given distinct pairs, numbered in their order. */
  static of(firsts: ArrayLike<number>, seconds: ArrayLike<number>): PairTable {
    const table = new PairTable(firsts.length);
    for (let id = 0; id < firsts.length; id++) table.add(firsts[id], seconds[id]);
    return table;
  }

  #slotOf(first: number, second: number): number {
    const slots = this.#slots;
    const mask = slots.length - 1;
    let slot = Math.imul(Math.imul(first, 0x2c1b3c6d) + second, 0x9e3779b1) >>> Math.clz32(mask);
    for (; slots[slot] !== 0; slot = (slot + 1) & mask) {
      if (this.firsts[slots[slot] - 1] === first && this.seconds[slots[slot] - 1] === second) break;
    }
    return slot;
  }

  /** The pair's id, or -1. */
  find(first: number, second: number): number {
    return this.#slots[this.#slotOf(first, second)] - 1;
  }

  add(first: number, second: number): number {
    const slot = this.#slotOf(first, second);
    if (this.#slots[slot] !== 0) return this.#slots[slot] - 1;
    this.firsts[this.size] = first;
    this.seconds[this.size] = second;
    this.#slots[slot] = ++this.size;
    if (this.size === this.firsts.length) {
      const grown = PairTable.of(this.firsts, this.seconds);
      this.firsts = grown.firsts;
      this.seconds = grown.seconds;
      this.#slots = grown.#slots;
    }
    return this.size - 1;
  }
}
