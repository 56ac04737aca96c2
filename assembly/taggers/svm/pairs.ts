/**
 * Tagging with the pruned kernel's own weights, from left to right. A token comes with the scores of its attributes
 * one by one. To those are added the rows of its previous labels, and of its pairs, which only common attributes have.
 */
import { NARROW_UNIT } from "../../features/extractor";
import { highestOf } from "../../runtime/softmax";
import { indexOfValue } from "../../runtime/vector";

@unmanaged
export class PairScorer {
  labelCount: i32;
  /** The length of a token's f32 scores. */
  scoreBytes: usize;
  history: i32;
  /** i32 [history][labels + 1], then the constant → common attribute, from 1, or 0 if it is not one. */
  unnamed: usize;
  /** Each of those has a row of its own, in that order, from this one. */
  firstUnnamedRow: i32;
  /** u16 [common attribute][common attribute] → row, from 1, or 0. Each line is `lineBytes` long. */
  table: usize;
  lineBytes: usize;
  /** i8 [row][label], in units of NARROW_UNIT. Row 0 is never read. */
  rows: usize;
  templateCount: i32;
  /** Working space: a token's common attributes, its rows, and their i16 sum. */
  found: usize;
  foundRows: usize;
  sums: usize;
}

/** Lists an attribute at `end` if it is common, as its offset in a line, and gives the list's new end. */
// @inline
function keep(end: usize, attribute: i32): usize {
  store<i32>(end, attribute << 1);
  return end + ((<usize>(attribute !== 0)) << 2);
}

/** Lists from `rowsEnd` the rows of the pairs of the attributes found up to `end`, and gives their end. */
function findRows(scorer: PairScorer, end: usize, rowsEnd: usize): usize {
  const table = scorer.table;
  const lineLength = scorer.lineBytes >> 1;
  for (let first = scorer.found; first < end; first += 4) {
    const line = table + load<usize>(first) * lineLength;
    for (let second = first + 4; second < end; second += 4) {
      const row = <u32>load<u16>(line + load<usize>(second));
      store<u32>(rowsEnd, row);
      rowsEnd += (<usize>(row !== 0)) << 2;
    }
  }
  return rowsEnd;
}

/** Sums the rows listed up to `end`, 24 labels at a time, in registers. It reads past a row's last label. */
function sumRows(scorer: PairScorer, end: usize): void {
  const labelCount = <usize>scorer.labelCount;
  for (let label: usize = 0; label < labelCount; label += 24) {
    const rows = scorer.rows + label;
    let first = i16x8.splat(0);
    let second = first;
    let third = first;
    for (let at = scorer.foundRows; at < end; at += 4) {
      const row = rows + load<usize>(at) * labelCount;
      first = i16x8.add_sat_s(first, v128.load8x8_s(row));
      second = i16x8.add_sat_s(second, v128.load8x8_s(row, 8));
      third = i16x8.add_sat_s(third, v128.load8x8_s(row, 16));
    }
    const sums = scorer.sums + (label << 1);
    v128.store(sums, first);
    v128.store(sums, second, 16);
    v128.store(sums, third, 32);
  }
}

/** Adds the sums to a token's scores, and gives the label with the highest. */
// @inline
function pickLabel(scorer: PairScorer, scores: usize): i32 {
  const bytes = scorer.scoreBytes;
  const unit = f32x4.splat(NARROW_UNIT);
  for (let at = (<usize>scorer.labelCount) << 2; at < bytes; at += 4) store<f32>(scores + at, -Infinity);
  for (let at: usize = 0; at < bytes; at += 16) {
    const sums = f32x4.convert_i32x4_s(v128.load16x4_s(scorer.sums + (at >> 1)));
    v128.store(scores + at, f32x4.add(v128.load(scores + at), f32x4.mul(sums, unit)));
  }
  return indexOfValue(scores, highestOf(scores, bytes), bytes);
}

/** Writes a sentence's labels, given its scores and i32 [token][template] → common attribute, or 0. */
export function tagSentence(
  scorer: PairScorer,
  scores: usize,
  attributes: usize,
  length: i32,
  labels: usize,
): void {
  const labelCount = scorer.labelCount;
  for (let token = 0; token < length; token++, scores += scorer.scoreBytes, labels += 4) {
    let end = scorer.found;
    for (const last = attributes + (scorer.templateCount << 2); attributes < last; attributes += 4)
      end = keep(end, load<i32>(attributes));
    let rowsEnd = scorer.foundRows;
    for (let slot = 0; slot <= scorer.history; slot++, rowsEnd += 4) {
      let attribute = slot * (labelCount + 1);
      if (slot < scorer.history)
        attribute += slot < token ? load<i32>(labels - ((slot + 1) << 2)) : labelCount;
      store<i32>(rowsEnd, scorer.firstUnnamedRow + attribute);
      end = keep(end, load<i32>(scorer.unnamed + (attribute << 2)));
    }
    sumRows(scorer, findRows(scorer, end, rowsEnd));
    store<i32>(labels, pickLabel(scorer, scores));
  }
}
