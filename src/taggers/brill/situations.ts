/** The learner's counts, as records in flat arrays. A record is known by its offset, and 0 is none. */

/** A situation's fields: its key, which is a head and three values; then these. */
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

  /** The situation with this key. If there is none, it is added, or else the answer is 0. */
  find(head: number, first: number, second: number, third: number, mayAdd: boolean): number {
    const { records } = this;
    const slots = this.#slots;
    const mask = slots.length - 2;
    let hash = Math.imul(Math.imul(head, 0x2c1b3c6d) + first, 0x9e3779b1);
    hash = Math.imul(Math.imul((hash ^ (hash >>> 15)) + second, 0x85ebca6b) + third, 0x27d4eb2f);
    let slot = (hash >>> Math.clz32(mask)) & mask;
    for (; slots[slot + 1] !== 0; slot = (slot + 2) & mask) {
      const at = slots[slot + 1];
      if (slots[slot] !== hash || records[at] !== head || records[at + 1] !== first) continue;
      if (records[at + 2] === second && records[at + 3] === third) return at;
    }
    if (!mayAdd) return 0;
    const situation = this.#recordsEnd;
    slots[slot] = hash;
    slots[slot + 1] = situation;
    records[situation] = head;
    records[situation + 1] = first;
    records[situation + 2] = second;
    records[situation + 3] = third;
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
