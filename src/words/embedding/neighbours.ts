import type { Embedding } from "./embedding.ts";
import { Space } from "./space.ts";

/** A word's neighbours are sought only among this many of the anchors: those nearest to the centre of its class. */
const CANDIDATES = 2048;

/** Calls back with each word and the `wanted` anchors nearest to it, nearest first. It is never among them itself. */
export function visitNeighbours(
  { width, vectors, classes, centres }: Embedding,
  anchors: readonly number[],
  wanted: number,
  visit: (word: number, neighbours: Int32Array) => void,
): void {
  if (anchors.length === 0) return;
  const space = new Space(width);
  const [all, middles] = [space.load(vectors), space.load(centres)];
  const members = Array.from(middles.rows, (): number[] => []);
  for (const [word, own] of classes.entries()) members[own].push(word);
  const size = Math.min(wanted + 1, anchors.length);
  for (const [own, rows] of members.entries()) {
    const centre = { ...middles, rows: [own] };
    const candidates = space.nearest(centre, { ...all, rows: anchors }, Math.min(CANDIDATES, anchors.length));
    const found = space.nearest({ ...all, rows }, { ...all, rows: candidates }, size);
    for (const [index, word] of rows.entries()) {
      const others = found.subarray(index * size, (index + 1) * size).filter((anchor) => anchor !== word);
      visit(word, others.subarray(0, wanted));
    }
  }
}
