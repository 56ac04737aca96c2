import { runInThisContext } from "node:vm";

/** The time to optimise a function grows faster than its length. */
const KEYS_AT_ONCE = 16;

type Filler = (record: Record<string, number>, values: Float32Array, start: number) => void;

/**
 * Makes a function that sets `record[keys[i]] = values[start + i]` for every key. A statement that always stores under
 * the same key is up to ten times as fast as one in a loop, so each key gets its own. The code holds only indices,
 * never the keys' text.
 */
export function recordFiller(keys: readonly string[]): Filler {
  const statements = keys.map((_, index) => `record[keys[${index}]] = values[start + ${index}];`);
  const parts: Filler[] = [];
  while (statements.length > 0) {
    const body = statements.splice(0, KEYS_AT_ONCE).join("\n");
    parts.push(runInThisContext(`(keys) => (record, values, start) => {\n${body}\n}`)(keys));
  }
  return (record, values, start) => {
    for (const fill of parts) fill(record, values, start);
  };
}
