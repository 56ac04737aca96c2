import { spellNames } from "../../features/names.ts";
import type { Table } from "../../table.ts";
import { describeChain } from "../crf/describe.ts";
import type { PrunedWeights, SupportVectors, SvmModel } from "./model.ts";

/** See `separateFeatures`. */
function withoutNumber(name: unknown): string {
  return String(name).replace(/^\d+ /, "");
}

/** [attribute] → its name. */
export function attributeNames(
  labels: string[],
  { history, names }: SupportVectors | PrunedWeights,
): string[] {
  const previous = Array.from({ length: history }, (_, slot) =>
    [...labels, "(start)"].map((label) => `tag-${slot + 1}:${label}`),
  );
  return [...previous.flat(), "(constant)", ...spellNames(names).map(withoutNumber)];
}

/** Attributes on their own, by their weight for a tag. Pairwise, that is the mean over the tag's opponents. */
function strongestFeatures(model: SvmModel, vectors: SupportVectors, top: number): Table["rows"] {
  const { slots, labels, rowSizes, targets, coefficients, isPairwise } = vectors;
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
  const names = attributeNames(model.labels, vectors);
  return strongest.map(([key, weight]) => [
    names[Math.floor(key / labelCount)],
    model.labels[key % labelCount],
    Number(weight.toPrecision(3)),
  ]);
}

function describePruned({ labels, templates }: SvmModel, { singles }: PrunedWeights, top: number): Table[] {
  const [listed, strongest] = describeChain({ templates, weights: singles }, labels, top);
  const rows = strongest.rows.map(([name, ...rest]) => [withoutNumber(name), ...rest]);
  return [listed, { ...strongest, title: "Strongest single features", rows }];
}

export function describeSvm(model: SvmModel, top: number): Table[] {
  if (model.pruned) return describePruned(model, model.pruned, top);
  const vectors = model.vectors as SupportVectors;
  const counts = model.labels.map((tag): [string, number] => [tag, 0]);
  for (const label of vectors.labels) counts[label][1]++;
  counts.sort((first, second) => second[1] - first[1]);
  return [
    { title: "Templates", columns: ["Template"], rows: model.templates.map((text) => [text]) },
    { title: "Support vectors", columns: ["Tag", "Vectors"], rows: counts.slice(0, top) },
    {
      title: "Strongest single features",
      columns: ["Attribute", "Tag", "Weight"],
      rows: strongestFeatures(model, vectors, top),
    },
  ];
}
