import { extendHash } from "./fingerprints";

const COLON: u32 = 58;

/** A name: the one numbered `head`, unless that is -1, then a colon if it has one, then the units from `start` to `end`. */
@unmanaged
class Name {
  head: i32;
  hasColon: i32;
  start: u32;
  end: u32;
}

/** Writes the u64 hashes of `count` names. */
export function hashNames(units: usize, names: usize, count: i32, keys: usize): void {
  for (let index = 0; index < count; index++) {
    const name = changetype<Name>(names + index * offsetof<Name>());
    let hash = name.head < 0 ? 0 : load<u64>(keys + (name.head << 3));
    if (name.hasColon) hash = extendHash(hash, COLON);
    for (let at = units + (name.start << 1), end = units + (name.end << 1); at < end; at += 2)
      hash = extendHash(hash, load<u16>(at));
    store<u64>(keys + (index << 3), hash);
  }
}
