/**
 * The mean of several CRFs' weights, which is one CRF: their normalised geometric mean.
 *
 * Trained together, strong features explain the data and leave weak ones with almost no weight, though those are
 * all there is when the strong ones are wrong. Training on subsets of the features and averaging avoids that
 * (Sutton, Sindelar and McCallum, 2006, "Reducing weight undertraining in structured discriminative learning").
 */
import { StringInterner } from "../../corpus/interner.ts";
import type { AttributeNames } from "../../wasm/key-table.ts";
import type { LinearChain } from "../crf/model.ts";
import { PairTable } from "../pair-table.ts";

/** The union of the names, and for each of the given lists [attribute] → its number in the union. */
function unite(lists: readonly AttributeNames[]): { names: AttributeNames; numbers: Int32Array[] } {
  const atoms = new StringInterner();
  const byTemplate = new Map<
    string,
    { run: AttributeNames["runs"][0]; atomIds: number[]; target: Int32Array }[]
  >();
  const numbers = lists.map((list) => {
    const atomIds = list.atoms.map((text) => atoms.add(text));
    const all = new Int32Array(list.runs.reduce((sum, { count }) => sum + count, 0));
    let first = 0;
    for (const run of list.runs) {
      const key = JSON.stringify(run.literals);
      byTemplate.set(key, [...(byTemplate.get(key) ?? []), { run, atomIds, target: all.subarray(first) }]);
      first += run.count;
    }
    return all;
  });
  let total = 0;
  const runs = [...byTemplate.values()].map((sources) => {
    const { literals } = sources[0].run;
    const most = sources.reduce((sum, { run }) => sum + run.count, 0);
    const parts = literals.slice(1).map(() => new Int32Array(most));
    const trie = new PairTable(most);
    // [node + 1] → the number of the name that ends there, plus 1.
    const named = new Int32Array(most * parts.length + 1);
    let count = 0;
    for (const { run, atomIds, target } of sources) {
      for (let index = 0; index < run.count; index++) {
        let node = -1;
        for (let macro = 0; macro < parts.length; macro++) {
          parts[macro][count] = atomIds[run.parts[macro][index]];
          node = trie.add(node, parts[macro][count]);
        }
        named[node + 1] ||= ++count;
        target[index] = total + named[node + 1] - 1;
      }
    }
    total += count;
    return { literals, count, parts: parts.map((ids) => ids.slice(0, count)) };
  });
  return { names: { atoms: atoms.strings, runs }, numbers };
}

/** The chains must have the same labels and B templates, and name a U template alike only if it is the same. */
export function blend(chains: readonly LinearChain[], labelCount: number): LinearChain {
  if (chains.length === 1) return chains[0];
  const { names, numbers } = unite(chains.map(({ weights }) => weights.names));
  const rowSizes = new Uint16Array(names.runs.reduce((sum, { count }) => sum + count, 0));
  // For each chain, [united attribute] → where its weights start and end there.
  const sources = chains.map(({ weights }, chain) => {
    const [starts, ends] = [new Int32Array(rowSizes.length), new Int32Array(rowSizes.length)];
    for (let attribute = 0, start = 0; attribute < weights.rowSizes.length; attribute++) {
      starts[numbers[chain][attribute]] = start;
      start += weights.rowSizes[attribute];
      ends[numbers[chain][attribute]] = start;
    }
    return { starts, ends, labels: weights.labels, values: weights.values };
  });
  const most = sources.reduce((sum, { values }) => sum + values.length, 0);
  const labels = new Uint16Array(most);
  const values = new Float32Array(most);
  let size = 0;
  for (let attribute = 0; attribute < rowSizes.length; attribute++) {
    // The rows are ascending, so they are merged by taking the lowest label left in any.
    for (; ; rowSizes[attribute]++) {
      let lowest = labelCount;
      for (const source of sources) {
        const next = source.starts[attribute];
        if (next < source.ends[attribute]) lowest = Math.min(lowest, source.labels[next]);
      }
      if (lowest === labelCount) break;
      for (const source of sources) {
        const next = source.starts[attribute];
        if (next === source.ends[attribute] || source.labels[next] !== lowest) continue;
        values[size] += source.values[next] / chains.length;
        source.starts[attribute]++;
      }
      labels[size++] = lowest;
    }
  }
  const pairWeights = sources.map((source) => source.values.subarray(source.labels.length));
  for (const pairs of pairWeights) {
    for (let pair = 0; pair < pairs.length; pair++) values[size + pair] += pairs[pair] / chains.length;
  }
  return {
    templates: [...new Set(chains.flatMap(({ templates }) => templates))],
    weights: {
      names,
      pairNames: chains[0].weights.pairNames,
      rowSizes,
      labels: labels.slice(0, size),
      values: values.slice(0, size + pairWeights[0].length),
    },
  };
}
