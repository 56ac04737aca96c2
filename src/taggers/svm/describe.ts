import { spellNames } from "../../features/names.ts";
import type { Table } from "../../table.ts";
import type { SvmModel } from "./model.ts";

/** [attribute] → its name. */
export function attributeNames({ vectors, labels }: SvmModel): string[] {
  const previous = Array.from({ length: vectors.history }, (_, slot) =>
    [...labels, "(start)"].map((label) => `tag-${slot + 1}:${label}`),
  );
  return [
    ...previous.flat(),
    "(constant)",
    ...spellNames(vectors.names).map((name) => name.replace(/^\d+ /, "")),
  ];
}

/** Attributes on their own, by their weight for a tag. Pairwise, that is the mean over the tag's opponents. */
function strongestFeatures(model: SvmModel, top: number): Table["rows"] {
  const { slots, labels, rowSizes, targets, coefficients, isPairwise } = model.vectors;
  const labelCount = model.labels.length;
  let strongest: [key: number, weight: number][] = [];
  for (const slot of slots) {
    const weights = new Map<number, number>();
    const add = (key: number, amount: number): unknown => weights.set(key, (weights.get(key) ?? 0) + amount);
    for (let support = 0, end = 0; support < labels.length; support++) {
      end += rowSizes[support];
      if (slot[support] < 0) continue;
      const row = slot[support] * labelCount;
      for (let index = end - rowSizes[support]; index < end; index++) {
        const share = coefficients[index] / (labelCount - 1);
        add(row + targets[index], isPairwise ? -share : coefficients[index]);
        if (isPairwise) add(row + labels[support], share);
      }
    }
    strongest = [...strongest, ...weights].sort((first, second) => second[1] - first[1]).slice(0, top);
  }
  const names = attributeNames(model);
  return strongest.map(([key, weight]) => [
    names[Math.floor(key / labelCount)],
    model.labels[key % labelCount],
    Number(weight.toPrecision(3)),
  ]);
}

export function describeSvm(model: SvmModel, top: number): Table[] {
  const counts = model.labels.map((tag): [string, number] => [tag, 0]);
  for (const label of model.vectors.labels) counts[label][1]++;
  counts.sort((first, second) => second[1] - first[1]);
  return [
    { title: "Templates", columns: ["Template"], rows: model.templates.map((text) => [text]) },
    { title: "Support vectors", columns: ["Tag", "Vectors"], rows: counts.slice(0, top) },
    {
      title: "Strongest single features",
      columns: ["Attribute", "Tag", "Weight"],
      rows: strongestFeatures(model, top),
    },
  ];
}
