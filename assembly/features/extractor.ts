/**
 * From a batch's words to its tokens' attributes. All that depends on one word alone is worked out when the word is
 * first met, and kept in its record:
 *
 *   fingerprints   16 bytes for each view that a template spanning positions reads
 *   references     u32 for each template of one position that is not summed
 *   summed rows    for each other position, the sum of its templates' weights. Neighbouring tokens will want them
 *                  all, so they lie side by side, as f32 or, where that is exact, as i16 in units of 1/64
 */
import { Rows, scoreItems } from "../lattice/rows";
import { claim } from "../runtime/heap";
import { findKeys, KeyTable } from "../words/keys";
import { Entry } from "../words/store";
import { makeKeys, Template } from "./templates";
import { fingerprintViews, Views } from "./views";

/** New words are taken this many at a time, so that the cache misses of their look-ups overlap. */
export const NEW_WORDS = 32;
export const NARROW_UNIT: f32 = 1 / 64.0;

@unmanaged
export class ColumnGroup {
  views: Views;
  /** The field of a word's entry that points to its record. */
  field: usize;
  /** Whole cache lines. */
  recordBytes: usize;
  /** i32 [keptCount] the views whose fingerprints are kept. */
  kept: usize;
  keptCount: i32;
  /** Template [templateCount]: first those with references of their own, then each sum's, from `sumStarts[sum]`. */
  templates: usize;
  templateCount: i32;
  sumStarts: usize;
  sumCount: i32;
  table: KeyTable;
  rows: Rows;
  /** The size of one summed row in a record, and whether it is i16. */
  sumBytes: usize;
  isNarrow: i32;
  /** Scratch for the new words: their ids, [view][word] fingerprints, [word][template] keys and references, and sums. */
  waiting: usize;
  fingerprints: usize;
  keys: usize;
  references: usize;
  sums: usize;
  /** The one position of these templates, at which item i is i. */
  counting: usize;
}

/** Stores a summed row. It writes whole vectors, into the next row or the record's last bytes. */
// @inline
function putSum(group: ColumnGroup, target: usize, sums: usize): void {
  const scale = f32x4.splat(1 / NARROW_UNIT);
  for (const end = target + group.sumBytes; target < end; target += 16, sums += 16) {
    let cells = v128.load(sums);
    if (group.isNarrow) {
      sums += 16;
      const high = i32x4.trunc_sat_f32x4_s(f32x4.mul(v128.load(sums), scale));
      cells = i16x8.narrow_i32x4_s(i32x4.trunc_sat_f32x4_s(f32x4.mul(cells, scale)), high);
    }
    v128.store(target, cells);
  }
}

function fillRecords(group: ColumnGroup, count: i32): void {
  const width = group.templateCount;
  fingerprintViews(group.views, group.waiting, count, group.fingerprints, NEW_WORDS);
  for (let index = 0; index < width; index++) {
    const template = load<Template>(group.templates + (index << 2));
    makeKeys(template, group.counting, 0, count, group.keys + (index << 3), width << 3);
  }
  findKeys(group.table, group.keys, count * width, group.references, 4);
  for (let word = 0; word < count; word++) {
    const references = group.references + ((word * width) << 2);
    let at = load<usize>(load<usize>(group.waiting + (word << 2)) + group.field);
    for (let index = 0; index < group.keptCount; index++, at += 16) {
      const view = load<i32>(group.kept + (index << 2));
      v128.store(at, v128.load(group.fingerprints + ((view * NEW_WORDS + word) << 4)));
    }
    for (let index = 0; index < load<i32>(group.sumStarts); index++, at += 4)
      store<u32>(at, load<u32>(references + (index << 2)));
    if (group.sumCount === 0) continue;
    scoreItems(group.rows, references, group.sumStarts, group.sumCount, group.sums);
    for (let sum = 0; sum < group.sumCount; sum++, at += group.sumBytes)
      putSum(group, at, group.sums + sum * group.rows.rowBytes);
  }
}

/** Writes the address of each word's record to `records`, making those that are missing. */
export function findRecords(group: ColumnGroup, words: usize, count: i32, records: usize): void {
  const field = group.field;
  let waiting = 0;
  for (const end = words + (count << 2); words < end; words += 4, records += 4) {
    const entry = load<usize>(words);
    if (load<usize>(entry + field) === 0) {
      store<usize>(entry + field, claim(group.views.words.entries, group.recordBytes));
      store<Entry>(group.waiting + (waiting << 2), changetype<Entry>(entry));
      if (++waiting === NEW_WORDS) {
        fillRecords(group, waiting);
        waiting = 0;
      }
    }
    store<usize>(records, load<usize>(entry + field));
  }
  if (waiting > 0) fillRecords(group, waiting);
}

/** Brings records into the cache. Rare words' are far off, and in a loop this short the waits for them overlap. */
export function fetchRecords(group: ColumnGroup, records: usize, count: i32): i32 {
  const last = group.recordBytes - 64;
  let touched = 0;
  for (let line: usize = 0; line <= last; line += 192) {
    const second = min(line + 64, last);
    const third = min(line + 128, last);
    for (let at = records, end = records + (count << 2); at < end; at += 4) {
      const record = load<usize>(at);
      touched |= load<i32>(record + line) | load<i32>(record + second) | load<i32>(record + third);
    }
  }
  return touched;
}

/** Places in the records around a token: [count] × 8 bytes, a position and an offset in the record found there. */
@unmanaged
export class Places {
  list: usize;
  count: i32;
}

/** Templates that are looked up at each token, and references that its neighbours' records hold. */
@unmanaged
export class TokenFeatures {
  /** [position] → the address of [token] the record there. */
  positions: usize;
  own: Places;
  templates: usize;
  templateCount: i32;
  table: KeyTable;
  /** Scratch for one template's keys. */
  keys: usize;
}

/** The records at a place's position, from token `first` on. */
// @inline
export function recordsAt(positions: usize, place: usize, first: i32): usize {
  return load<usize>(positions + (load<u32>(place) << 2)) + (first << 2);
}

/** Writes the references of `count` tokens from `first`. A token's are `step` apart, and tokens `tokenStep`. */
export function findReferences(
  features: TokenFeatures,
  first: i32,
  count: i32,
  target: usize,
  step: usize,
  tokenStep: usize,
): void {
  for (let index = 0; index < features.own.count; index++, target += step) {
    const place = features.own.list + (index << 3);
    const records = recordsAt(features.positions, place, first);
    const offset = load<usize>(place, 4);
    for (let token = 0; token < count; token++)
      store<u32>(target + token * tokenStep, load<u32>(load<usize>(records + (token << 2)) + offset));
  }
  for (let index = 0; index < features.templateCount; index++, target += step) {
    makeKeys(
      load<Template>(features.templates + (index << 2)),
      features.positions,
      first,
      count,
      features.keys,
      8,
    );
    findKeys(features.table, features.keys, count, target, tokenStep);
  }
}
