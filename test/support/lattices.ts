/** Random CRFs that are small enough to work out by listing every path, and that slow arithmetic. */
import { wholeNames } from "../../src/features/names.ts";
import { Tagger } from "../../src/taggers/tagger.ts";
import { dice, range } from "./numbers.ts";

/** Every path with a finite score. `step(token, previous, label)` has a previous label of -1 at the start. */
export function listPaths(length, labelCount, step) {
  let paths = [{ labels: [], score: 0 }];
  for (let token = 0; token < length; token++) {
    paths = paths.flatMap(({ labels, score }) =>
      range(labelCount)
        .map((label) => ({
          labels: [...labels, label],
          score: score + step(token, labels.at(-1) ?? -1, label),
        }))
        .filter((path) => path.score > -Infinity),
    );
  }
  return paths;
}

/** A tagger from [attribute name, {label: weight}] rows and [attribute name, [previous][label]] matrices. */
export function handBuilt(labels, rows, matrices, fields) {
  const entries = rows.map(([, row]) => Object.entries(row));
  const weights = {
    names: wholeNames(rows.map(([name]) => name)),
    transitionNames: wholeNames(matrices.map(([name]) => name)),
    rowSizes: Uint16Array.from(entries, (row) => row.length),
    labels: Uint16Array.from(entries.flat(), ([label]) => Number(label)),
    values: Float32Array.from([
      ...entries.flat().map(([, weight]) => weight),
      ...matrices.flatMap(([, matrix]) => matrix.flat()),
    ]),
  };
  return new Tagger({
    model: { kind: "crf", labels, columnCount: 1, weights, ...fields },
    normalization: "none",
  });
}

/**
 * A model whose words each have a row of weights and, if `transitionsVary`, a matrix, with a sentence for it.
 * With `keepsPath`, the constraints never rule out the first label.
 */
export function randomLattice(
  seed,
  { labelCount, length, size = 3, ties, transitionsVary, constrained, labels, keepsPath },
) {
  const { below, chance, signed } = dice(seed);
  const weight = () => (ties ? below(3) - 1 : signed(chance(0.5) ? size : 2));
  const ids = range(labelCount);
  const matrix = () => ids.map(() => ids.map(weight));
  const vocabulary = range(4).map((word) => `w${word}`);
  const rows = vocabulary.map(() => {
    const share = chance(0.5) ? 1 : 1.5 / labelCount;
    return Object.fromEntries(ids.filter(() => chance(share)).map((label) => [label, weight()]));
  });
  const shared = matrix();
  const own = transitionsVary ? vocabulary.slice(1).map(matrix) : [];
  const marks = (count) =>
    Uint8Array.from(range(count), (at) => Number(chance(0.25) && !(keepsPath && at === 0)));
  const forbidden = constrained && {
    starts: marks(labelCount),
    pairs: marks(labelCount ** 2),
    ends: marks(labelCount),
  };
  const tags = labels ?? ids.map((label) => `T${label}`);
  const words = range(length).map(() => below(5));
  const allowed = words.map(() =>
    constrained && chance(0.4) ? ids.filter((label) => chance(0.5) || (keepsPath && label === 0)) : [],
  );
  return {
    tagger: handBuilt(
      tags,
      vocabulary.map((word, index) => [`U${word}`, rows[index]]),
      [["B", shared], ...own.map((values, index) => [`B${vocabulary[index]}`, values])],
      {
        templates: ["U%x[0,0]", "B", ...(transitionsVary ? ["B%x[0,0]"] : [])],
        forbidden: forbidden || undefined,
      },
    ),
    tokens: words.map((word) => `w${word}`),
    options: constrained ? { hints: allowed.map((list) => list.map((label) => tags[label])) } : undefined,
    step(token, previous, label) {
      if (allowed[token].length > 0 && !allowed[token].includes(label)) return -Infinity;
      if (forbidden) {
        if (previous < 0 ? forbidden.starts[label] : forbidden.pairs[previous * labelCount + label])
          return -Infinity;
        if (token === length - 1 && forbidden.ends[label]) return -Infinity;
      }
      const transition =
        previous < 0 ? 0 : shared[previous][label] + (own[words[token]]?.[previous][label] ?? 0);
      return (rows[words[token]]?.[label] ?? 0) + transition;
    },
  };
}
