/** Decides whether a chain's weights belong to its labels or to their parts. */
import { areChunkTags } from "../../corpus/chunk-tags.ts";
import type { Corpus } from "../../corpus/corpus.ts";
import { UsageError } from "../../errors.ts";
import type { PairAttributes } from "../../features/examples.ts";
import type { TagParts } from "../../lattice/tag-parts.ts";
import type { FittingOptions } from "./options.ts";
import { splitLabels } from "./split-labels.ts";

/** In a smaller tagset each label has examples enough, and the whole lattice is the faster one. */
const LEAST_LABELS = 64;
/** With more pieces than this for each label, there is too little to share. */
const MOST_PIECES = 0.75;

/** `pairs` are the transitions' attributes, if those may be other than one bare B. */
export function choosePartsFor(
  corpus: Corpus,
  options: FittingOptions,
  isFirstCellGiven = false,
  pairs?: PairAttributes,
): TagParts | undefined {
  const choice = options.algorithm === "margin" ? (options.tagParts ?? "auto") : "off";
  if (choice === "off") return undefined;
  if (pairs && (pairs.slots !== 1 || pairs.varies)) {
    if (choice === "auto") return undefined;
    throw new UsageError("tag parts need one bare B among the templates, and no other B template");
  }
  if (choice === "on" || isFirstCellGiven) return splitLabels(corpus).tagParts;
  const { labelNames } = corpus;
  // Chunks may be held to legal transitions, for which a short list might leave no path.
  if (labelNames.length < LEAST_LABELS || areChunkTags(labelNames)) return undefined;
  const { tagParts, pieceCount } = splitLabels(corpus);
  return pieceCount <= MOST_PIECES * labelNames.length ? tagParts : undefined;
}
