import { spellNames } from "../../features/names.ts";
import { rowStartsOf } from "../../lattice/weight-layout.ts";
import type { Table } from "../../table.ts";
import type { LinearChain } from "./model.ts";

/** The indexes of the `count` largest values, largest first. */
function largest(values: Float32Array, count: number): number[] {
  const threshold = values.toSorted().at(-Math.min(count, values.length)) ?? 0;
  const indexes: number[] = [];
  for (let index = 0; index < values.length; index++) if (values[index] >= threshold) indexes.push(index);
  return indexes.sort((first, second) => values[second] - values[first]).slice(0, count);
}

/** A chain's templates, and its strongest weights. */
export function describeChain(
  { templates, weights }: LinearChain,
  tags: readonly string[],
  top: number,
): Table[] {
  const labels = weights.parts?.names ?? tags;
  const round = (weight: number): number => Number(weight.toFixed(3));
  const names = spellNames(weights.names);
  const attributeOfWeight = new Int32Array(weights.labels.length);
  const rowStarts = rowStartsOf(weights);
  for (let row = 0; row < names.length; row++)
    attributeOfWeight.fill(row, rowStarts[row], rowStarts[row + 1]);
  const transitionNames = spellNames(weights.transitionNames);
  const labelWeights = weights.values.subarray(0, weights.labels.length);
  const transitionWeights = weights.values.subarray(weights.labels.length);
  const count = labels.length;
  return [
    { title: "Templates", columns: ["Template"], rows: templates.map((text) => [text]) },
    {
      title: "Strongest features",
      columns: ["Attribute", weights.parts ? "Part of a tag" : "Tag", "Weight"],
      rows: largest(labelWeights, top).map((index) => [
        names[attributeOfWeight[index]],
        labels[weights.labels[index]],
        round(labelWeights[index]),
      ]),
    },
    {
      title: "Strongest transitions",
      columns: ["Attribute", "From", "To", "Weight"],
      rows: largest(transitionWeights, top).map((index) => [
        transitionNames[Math.floor(index / count ** 2)],
        labels[Math.floor(index / count) % count],
        labels[index % count],
        round(transitionWeights[index]),
      ]),
    },
  ];
}
