/** The learner's counts, as records in flat arrays. A record is known by its offset, and 0 is none. */

/** A key is a head, three values and their hash. */
export const HASH = 4;
export const KEY_SIZE = 5;

/** A situation's fields: its head and values, then these. */
export const RIGHT = 4;
export const IS_COUNTED = 5;
export const IS_LISTED = 6;
export const NEWEST_RULE = 7;
const SITUATION_SIZE = 8;

/** A rule's fields. OLDER is the situation's rule before it. */
export const TO = 0;
export const FIXED = 1;
export const OLDER = 2;
export const SITUATION = 3;
export const RULE_SIZE = 4;

export function hashOf(head: number, first: number, second: number, third: number): number {
  const hash = Math.imul(Math.imul(head, 0x2c1b3c6d) + first, 0x9e3779b1);
  return Math.imul(Math.imul((hash ^ (hash >>> 15)) + second, 0x85ebca6b) + third, 0x27d4eb2f);
}

function doubled(items: Int32Array): Int32Array {
  const grown = new Int32Array(2 * items.length);
  grown.set(items);
  return grown;
}

export class Situations {
  /** Both are replaced as they grow. Records are in order of age, so those of one token lie together. */
  records: Int32Array = new Int32Array(1024);
  rules: Int32Array = new Int32Array(1024);
  rulesEnd = RULE_SIZE;
  #recordsEnd = SITUATION_SIZE;
  /** Pairs of a hash and its situation. At most half are taken. */
  #slots = new Int32Array(512);

  /** Never read: it keeps the loads in `warm` from being optimised away. */
  touched = 0;

  /** Loads what `find` will read for the keys up to `end`. Here no branch waits on a load, so cache misses overlap. */
  warm(keys: Int32Array, end: number): void {
    const { records, rules } = this;
    const slots = this.#slots;
    const mask = slots.length - 2;
    let touched = 0;
    for (let key = 0; key < end; key += KEY_SIZE)
      touched ^= rules[records[slots[((keys[key + HASH] >>> Math.clz32(mask)) & mask) + 1] + NEWEST_RULE]];
    this.touched = touched;
  }

  /** The situation with the key at `key` in `keys`, which is added if it is new. */
  find(keys: Int32Array, key: number): number {
    const { records } = this;
    const slots = this.#slots;
    const mask = slots.length - 2;
    const hash = keys[key + HASH];
    let slot = (hash >>> Math.clz32(mask)) & mask;
    for (; slots[slot + 1] !== 0; slot = (slot + 2) & mask) {
      const at = slots[slot + 1];
      if (slots[slot] !== hash || records[at] !== keys[key] || records[at + 1] !== keys[key + 1]) continue;
      if (records[at + 2] === keys[key + 2] && records[at + 3] === keys[key + 3]) return at;
    }
    const situation = this.#recordsEnd;
    slots[slot] = hash;
    slots[slot + 1] = situation;
    for (let field = 0; field < HASH; field++) records[situation + field] = keys[key + field];
    this.#recordsEnd += SITUATION_SIZE;
    if (this.#recordsEnd === records.length) this.#grow();
    return situation;
  }

  #grow(): void {
    const old = this.#slots;
    const slots = new Int32Array(2 * old.length);
    const mask = slots.length - 2;
    for (let at = 0; at < old.length; at += 2) {
      if (old[at + 1] === 0) continue;
      let slot = (old[at] >>> Math.clz32(mask)) & mask;
      while (slots[slot + 1] !== 0) slot = (slot + 2) & mask;
      slots[slot] = old[at];
      slots[slot + 1] = old[at + 1];
    }
    this.#slots = slots;
    this.records = doubled(this.records);
  }

  /** Adds `change` to the tokens that the situation's rule for the tag `to` fixes, and gives their count. */
  addFixed(situation: number, to: number, change: number): number {
    const { records, rules } = this;
    let rule = records[situation + NEWEST_RULE];
    while (rule !== 0 && rules[rule + TO] !== to) rule = rules[rule + OLDER];
    if (rule === 0) {
      rule = this.rulesEnd;
      rules[rule + TO] = to;
      rules[rule + OLDER] = records[situation + NEWEST_RULE];
      rules[rule + SITUATION] = situation;
      records[situation + NEWEST_RULE] = rule;
      this.rulesEnd += RULE_SIZE;
      if (this.rulesEnd === rules.length) this.rules = doubled(rules);
    }
    this.rules[rule + FIXED] += change;
    return this.rules[rule + FIXED];
  }
}
