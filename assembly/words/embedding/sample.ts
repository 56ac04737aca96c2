/**
 * A sample of bounded size from the places where words occur, and the counts of their contexts in it.
 *
 * Each occurrence draws a number u in [0, 1), and is kept while u · (its word's count) < quota. Counts only rise and
 * the quota only falls, so what is left of a word is a uniform sample: all of a rare one, and about `quota` of the rest.
 */
import { addTo } from "../../runtime/vector";

/** A token is twice its word's number, plus 1 if it has a capital. Word 0 stands outside the sentence. */
@unmanaged
export class Occurrence {
  draw: f32;
  token: u32;
  /** The words at -2, -1, +1 and +2. */
  farBefore: u32;
  before: u32;
  after: u32;
  farAfter: u32;
}

@unmanaged
export class Sample {
  /** Occurrence [capacity], of which `size` are in use. */
  occurrences: usize;
  size: i32;
  capacity: i32;
  quota: f32;
  /** f64 [word] its count in the whole text. */
  counts: usize;
  random: u32;
}

// @inline
function occurrenceAt(sample: Sample, index: i32): Occurrence {
  return changetype<Occurrence>(sample.occurrences + index * offsetof<Occurrence>());
}

// @inline
function isKept(sample: Sample, occurrence: Occurrence): bool {
  return occurrence.draw * load<f64>(sample.counts + ((occurrence.token >> 1) << 3)) < sample.quota;
}

/** Drops the occurrences that are now over the quota. */
export function thinSample(sample: Sample): void {
  let size = 0;
  for (let index = 0; index < sample.size; index++) {
    const occurrence = occurrenceAt(sample, index);
    if (!isKept(sample, occurrence)) continue;
    memory.copy(
      changetype<usize>(occurrenceAt(sample, size++)),
      changetype<usize>(occurrence),
      offsetof<Occurrence>(),
    );
  }
  sample.size = size;
}

function makeRoom(sample: Sample): void {
  for (thinSample(sample); sample.size > sample.capacity - (sample.capacity >> 3); thinSample(sample))
    sample.quota *= 0.75;
}

// @inline
function wordAt(sentence: usize, length: i32, at: i32): u32 {
  return <u32>at < <u32>length ? load<u32>(sentence + (at << 2)) >> 1 : 0;
}

export function sampleSentences(sample: Sample, tokens: usize, starts: usize, sentenceCount: i32): void {
  for (; sentenceCount > 0; sentenceCount--, starts += 4) {
    const sentence = tokens + (load<i32>(starts) << 2);
    const length = load<i32>(starts, 4) - load<i32>(starts);
    for (let at = 0; at < length; at++) {
      const occurrence = occurrenceAt(sample, sample.size);
      const count = sample.counts + (wordAt(sentence, length, at) << 3);
      store<f64>(count, load<f64>(count) + 1);
      sample.random = sample.random * 747796405 + 2891336453;
      occurrence.draw = <f32>(sample.random >> 8) / 16777216;
      // The first word's capital says nothing of the word.
      occurrence.token = load<u32>(sentence + (at << 2)) & select<u32>(~0, ~1, at > 0);
      occurrence.farBefore = wordAt(sentence, length, at - 2);
      occurrence.before = wordAt(sentence, length, at - 1);
      occurrence.after = wordAt(sentence, length, at + 1);
      occurrence.farAfter = wordAt(sentence, length, at + 2);
      sample.size += <i32>isKept(sample, occurrence);
      if (sample.size === sample.capacity) makeRoom(sample);
    }
  }
}

/** A sparse matrix with a row for each word. Its columns are [position][context], and last one for a capital. */
@unmanaged
export class Contexts {
  rowCount: i32;
  contextCount: i32;
  /** i32 [word] → its row or -1, and → the context that it is to its neighbours. */
  rowOfWord: usize;
  contextOfWord: usize;
  /** i32 [row + 1] → first cell. A cell is an i32 column and an f32 value. */
  starts: usize;
  cells: usize;
  /** f32 [column] its total count. */
  totals: usize;
  /** Zeroed scratch: i32 [row] and [occurrence], which chain a row's occurrences from 1; and f32 [column]. */
  lasts: usize;
  previous: usize;
  tallies: usize;
}

/** Adds 1 to a column of the row under way, and gives the end of its cells. */
// @inline
function tally(matrix: Contexts, column: i32, end: usize): usize {
  const isNew = load<f32>(matrix.tallies + (column << 2)) === 0;
  addTo(matrix.tallies + (column << 2), 1);
  store<i32>(end, column);
  return end + ((<usize>isNew) << 3);
}

export function countContexts(sample: Sample, matrix: Contexts): void {
  for (let index = 0; index < sample.size; index++) {
    const row = load<i32>(matrix.rowOfWord + ((occurrenceAt(sample, index).token >> 1) << 2));
    if (row < 0) continue;
    store<i32>(matrix.previous + (index << 2), load<i32>(matrix.lasts + (row << 2)));
    store<i32>(matrix.lasts + (row << 2), index + 1);
  }
  let end = matrix.cells;
  for (let row = 0; row < matrix.rowCount; row++) {
    const start = end;
    for (let link = load<i32>(matrix.lasts + (row << 2)); link > 0; ) {
      const occurrence = occurrenceAt(sample, link - 1);
      for (let position = 0; position < 4; position++) {
        const word = load<u32>(
          changetype<usize>(occurrence) + (position << 2),
          offsetof<Occurrence>("farBefore"),
        );
        end = tally(
          matrix,
          position * matrix.contextCount + load<i32>(matrix.contextOfWord + (word << 2)),
          end,
        );
      }
      if (occurrence.token & 1) end = tally(matrix, 4 * matrix.contextCount, end);
      link = load<i32>(matrix.previous + ((link - 1) << 2));
    }
    for (let cell = start; cell < end; cell += 8) {
      const column = load<i32>(cell) << 2;
      store<f32>(cell, load<f32>(matrix.tallies + column), 4);
      addTo(matrix.totals + column, load<f32>(cell, 4));
      store<f32>(matrix.tallies + column, 0);
    }
    store<i32>(matrix.starts + (row << 2), <i32>((end - matrix.cells) >> 3), 4);
  }
}

/** Makes each cell √count · f32 weights[column], and then gives each row the length 1. */
export function weighContexts(matrix: Contexts, weights: usize): void {
  for (let row = 0; row < matrix.rowCount; row++) {
    const start = matrix.cells + (load<i32>(matrix.starts + (row << 2)) << 3);
    const end = matrix.cells + (load<i32>(matrix.starts + (row << 2), 4) << 3);
    let squares: f32 = 0;
    for (let cell = start; cell < end; cell += 8) {
      const value = sqrt(load<f32>(cell, 4)) * load<f32>(weights + (load<i32>(cell) << 2));
      store<f32>(cell, value, 4);
      squares += value * value;
    }
    for (let cell = start; cell < end; cell += 8) store<f32>(cell, load<f32>(cell, 4) / sqrt(squares), 4);
  }
}
