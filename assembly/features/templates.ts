/** A template, ready to give the hashes of the attributes that it expands to. */
@unmanaged
export class Template {
  macroCount: i32;
  /** [macro] × 8 bytes: its position, and a base address. */
  macros: usize;
  /** [macro + 1] the fingerprints of the text around the macros. */
  literals: usize;
  /** A macro's fingerprint for an item is at base + item · scale. */
  scale: usize;
}

/**
 * Writes the template's key for `count` places from `first`, `step` bytes apart. `positions` is [position] → the
 * address of u32 [place], the item that a macro finds there.
 */
export function makeKeys(
  template: Template,
  positions: usize,
  first: i32,
  count: i32,
  keys: usize,
  step: usize,
): void {
  const end = keys + count * step;
  const scale = template.scale;
  const opening = load<u64>(template.literals);
  if (template.macroCount === 0) for (let key = keys; key < end; key += step) store<u64>(key, opening);
  for (let macro = 0; macro < template.macroCount; macro++) {
    let items = load<usize>(positions + (load<u32>(template.macros + (macro << 3)) << 2)) + (first << 2);
    const base = load<usize>(template.macros + (macro << 3), 4);
    const literalHash = load<u64>(template.literals + (macro << 4), 16);
    const literalPower = load<u64>(template.literals + (macro << 4), 24);
    for (let key = keys; key < end; key += step, items += 4) {
      const part = base + load<usize>(items) * scale;
      const joined = select<u64>(load<u64>(key), opening, macro) * load<u64>(part, 8) + load<u64>(part);
      store<u64>(key, joined * literalPower + literalHash);
    }
  }
}
