/** Decides whether a chain's weights belong to its labels or to their parts. */
import { chunkRoleOf } from "../../corpus/chunk-tags.ts";
import type { Corpus } from "../../corpus/corpus.ts";
import { UsageError } from "../../errors.ts";
import type { PairAttributes } from "../../features/examples.ts";
import type { TagParts } from "../../lattice/tag-parts.ts";
import type { FittingOptions } from "./options.ts";
import { splitLabels } from "./split-labels.ts";

const LEAST_LABELS = 64;

export function choosePartsFor(
  { labelNames, labels }: Corpus,
  pairs: PairAttributes,
  options: FittingOptions,
  isFirstCellGiven = false,
): TagParts | undefined {
  const choice = options.algorithm === "margin" ? (options.tagParts ?? "auto") : "off";
  const hasOneMatrix = pairs.slots === 1 && !pairs.varies;
  if (choice === "on" && !hasOneMatrix)
    throw new UsageError("tag parts need the templates to have one bare B, and no other B template");
  if (choice === "off" || !hasOneMatrix) return undefined;
  const isLarge = labelNames.length >= LEAST_LABELS;
  const areChunkTags = labelNames.filter(chunkRoleOf).length > labelNames.length / 2;
  if (choice === "auto" && !isFirstCellGiven && (!isLarge || areChunkTags)) return undefined;
  const counts = new Int32Array(labelNames.length);
  for (const label of labels) if (label >= 0) counts[label]++;
  return splitLabels(labelNames, counts);
}
