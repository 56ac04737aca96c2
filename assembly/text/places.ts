/** What is made of the tokens' places, which are (start, end) addresses in UTF-8 text. */

/** Replaces the places with offsets in UTF-16 units, where `text` is at 0. */
export function countUnits(text: usize, places: usize, count: i32): void {
  const last = places + (count << 3);
  for (let units: u64 = 0; places < last; text += 64) {
    // Each byte but a continuation starts a unit, and the lead of four bytes another.
    let leads: u64 = 0;
    let pairs: u64 = 0;
    for (let part = 0; part < 64; part += 16) {
      leads |= (<u64>i8x16.bitmask(i8x16.gt_s(v128.load(text + part), i8x16.splat(<i8>0xbf)))) << part;
      pairs |= (<u64>i8x16.bitmask(i8x16.ge_u(v128.load(text + part), i8x16.splat(<i8>0xf0)))) << part;
    }
    for (; places < last && load<usize>(places) - text < 64; places += 4) {
      const before = ((<u64>1) << (load<usize>(places) - text)) - 1;
      store<i32>(places, <i32>(units + popcnt(leads & before) + popcnt(pairs & before)));
    }
    units += popcnt(leads) + popcnt(pairs);
  }
}
