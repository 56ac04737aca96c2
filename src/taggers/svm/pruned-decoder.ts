/** Tags with the pruned kernel's weights. See assembly/taggers/svm/pairs.ts. */

import { Extractor } from "../../features/extractor.ts";
import type { FeatureSet } from "../../features/feature-set.ts";
import { tabulateNames } from "../../features/names.ts";
import { binary, structs } from "../../generated/svm-pairs.ts";
import { WINDOW } from "../../lattice/runner.ts";
import { countNames } from "../../model/stored-parts.ts";
import { instantiate } from "../../runtime/loader.ts";
import { range } from "../../runtime/range.ts";
import type { WordStore } from "../../words/store.ts";
import { WindowScorer } from "../history/window-scorer.ts";
import type { Decoder } from "../model.ts";
import { constantAttribute, featureCount, type PrunedWeights, type SvmModel } from "./model.ts";

/** Gives the address of the kernel's table of rows, whose lines have `width` cells. */
function tabulatePairs({ arena }: WordStore, { firsts, seconds }: PrunedWeights, width: number): number {
  const table = arena.region(Uint16Array, width * width);
  const cells = table.view;
  for (let row = 0; row < firsts.length; row++) {
    cells[(firsts[row] + 1) * width + seconds[row] + 1] = row + 1;
    cells[(seconds[row] + 1) * width + firsts[row] + 1] = row + 1;
  }
  return table.pointer;
}

export function openPruned(
  model: SvmModel,
  pruned: PrunedWeights,
  features: FeatureSet,
  words: WordStore,
): Decoder {
  const { arena } = words;
  const { history, unnamed, names, rows } = pruned;
  const labelCount = model.labels.length;
  const templateCount = model.templates.length;
  const slotCount = history + 1 + templateCount;
  // The kernel numbers the common attributes from 1.
  const numbers = new Int32Array(constantAttribute(history, labelCount) + 1);
  for (const [index, attribute] of unnamed.entries()) numbers[attribute] = 1 + index;
  const named = range(countNames(names), 1 + unnamed.length);
  const width = 1 + unnamed.length + named.length;
  const extractor = new Extractor(words, features, tabulateNames(words, names, named));
  const { features: commonFeatures } = extractor.labelFeatures();
  const singles = new WindowScorer(words, features, model, pruned.singles);
  const { kernels } = instantiate(binary, arena);
  const { pointer } = arena.struct(structs.PairScorer, {
    labelCount,
    scoreBytes: singles.rowBytes,
    history,
    unnamed: arena.copy(numbers),
    firstUnnamedRow: 1 + pruned.firsts.length,
    table: tabulatePairs(words, pruned, width),
    lineBytes: 2 * width,
    rows: arena.copy(rows).pointer - labelCount,
    templateCount,
    found: arena.allocate(4 * slotCount),
    foundRows: arena.allocate(4 * featureCount(slotCount, 2)),
    sums: arena.allocate(2 * labelCount),
  });
  const attributes = arena.region(Int32Array);
  const labels = arena.region(Int32Array);
  const tokenBytes = 4 * templateCount;
  return {
    decode(batch) {
      const starts = batch.sentenceStarts;
      labels.reserve(batch.tokenCount);
      extractor.load(batch, [batch.words]);
      singles.scoreWindows(batch, (first, end, scores) => {
        const count = extractor.select(batch, first, end);
        const found = attributes.reserve(count * templateCount).pointer;
        for (let token = 0; token < count; token += WINDOW) {
          const size = Math.min(WINDOW, count - token);
          words.kernels.findReferences(
            commonFeatures,
            token,
            size,
            found + token * tokenBytes,
            4,
            tokenBytes,
          );
        }
        for (let sentence = first; sentence < end; sentence++) {
          const offset = starts[sentence] - starts[first];
          kernels.tagSentence(
            pointer,
            scores + offset * singles.rowBytes,
            found + offset * tokenBytes,
            starts[sentence + 1] - starts[sentence],
            labels.pointer + 4 * starts[sentence],
          );
        }
      });
      return labels;
    },
  };
}
