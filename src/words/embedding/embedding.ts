/** Words as vectors, sorted into classes. Nothing here depends on any tags, so one embedding serves many models. */
import { Random } from "../../random.ts";
import { range } from "../../runtime/range.ts";
import { type Rows, Space } from "./space.ts";

/** How many of the commonest words are kept. */
export const MOST_WORDS = 100_000;

export interface WordVectors {
  /** In lower case, distinct, and commonest first. */
  words: string[];
  /** The floats in a vector: a multiple of 8. */
  width: number;
  /** [word][width] */
  vectors: Float32Array;
}

/** Its vectors have the length 1. */
export interface Embedding extends WordVectors {
  /** [word] → class, and [class][width] their centres. */
  classes: Int32Array;
  centres: Float32Array;
  /** [class] → the broad class that it is part of. */
  broadClasses: Int32Array;
}

/** A class, counted from 1, fits in a byte. */
const CLASSES = 255;
const BROAD_CLASSES = 48;
const WORDS_PER_CLASS = 8;
/** The centres are fitted to this many of the commonest words, whose vectors are the surest. */
const FITTED_WORDS = 30_000;
const ROUNDS = 10;

/** Spherical k-means on the first rows of a table, from centres chosen at random among them. */
function findCentres(space: Space, { vectors, rows }: Rows, count: number): Rows {
  const { width } = space;
  const { arena, kernels } = space.instance;
  const seeds = new Float32Array(count * width);
  for (const [centre, row] of new Random(1).permutation(rows.length).subarray(0, count).entries())
    seeds.set(vectors.view.subarray(row * width, (row + 1) * width), centre * width);
  const centres = space.load(seeds);
  const classes = arena.region(Int32Array, rows.length);
  for (let round = 0; round < ROUNDS; round++) {
    classes.load(space.nearest({ vectors, rows }, centres, 1));
    // Each centre counts as one more member, so that it stays where it is if it has no other.
    kernels.sumByClass(vectors.pointer, rows.length, 4 * width, classes.pointer, centres.vectors.pointer);
    space.normalise(centres.vectors);
  }
  return centres;
}

export function embed({ words, width, vectors }: WordVectors): Embedding {
  const space = new Space(width);
  const all = space.load(vectors);
  space.normalise(all.vectors);
  const fitted = { ...all, rows: range(Math.min(words.length, FITTED_WORDS)) };
  const centres = findCentres(space, fitted, Math.min(CLASSES, Math.ceil(words.length / WORDS_PER_CLASS)));
  const broad = findCentres(space, centres, Math.min(BROAD_CLASSES, centres.rows.length));
  return {
    words,
    width,
    classes: space.nearest(all, centres, 1),
    broadClasses: space.nearest(centres, broad, 1),
    vectors: all.vectors.view.slice(),
    centres: centres.vectors.view.slice(),
  };
}
