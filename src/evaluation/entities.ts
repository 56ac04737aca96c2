/** Entity-level scores for chunk tags, by conlleval's rules. A tag of no scheme is outside every entity. */
import { chunkRoleOf, chunksOf } from "../corpus/chunk-tags.ts";
import { type Corpus, UNLABELLED } from "../corpus/corpus.ts";
import { sumOf } from "./counting.ts";
import type { Tagging } from "./predictions.ts";
import { type Counts, type Rates, ratesOf, type TagScore, TagTally } from "./tag-scores.ts";

export interface EntityScores extends Counts, Rates {
  /** By kind of entity: `PER` for `B-PER` and `I-PER`. */
  types: TagScore[];
}

/** The entities by their first tokens. */
function entitiesOf(gold: Corpus, tagging: Tagging): Map<number, { end: number; type: string }> {
  const roles = tagging.labelNames.map(chunkRoleOf);
  const entities = new Map<number, { end: number; type: string }>();
  for (let sentence = 1; sentence < gold.sentenceStarts.length; sentence++) {
    const start = gold.sentenceStarts[sentence - 1];
    const own = Array.from(gold.labels.subarray(start, gold.sentenceStarts[sentence]), (label, token) =>
      label === UNLABELLED ? undefined : roles[tagging.labels[start + token]],
    );
    for (const { label, first, end } of chunksOf(own))
      entities.set(start + first, { end: start + end, type: label });
  }
  return entities;
}

/** An entity is right if its type and both ends are. An unlabelled token is outside any, on both sides. */
export function scoreEntities(gold: Corpus, predicted: Tagging): EntityScores {
  const [expected, found] = [gold, predicted].map((tagging) => entitiesOf(gold, tagging));
  const tally = new TagTally();
  for (const [start, { end, type }] of expected) {
    const isRight = found.get(start)?.end === end && found.get(start)?.type === type;
    tally.of(type)[isRight ? "truePositives" : "falseNegatives"]++;
    if (isRight) found.delete(start);
  }
  for (const { type } of found.values()) tally.of(type).falsePositives++;
  const types = tally.scores();
  const total = {
    truePositives: sumOf(types, (type) => type.truePositives),
    falsePositives: sumOf(types, (type) => type.falsePositives),
    falseNegatives: sumOf(types, (type) => type.falseNegatives),
  };
  return { ...total, ...ratesOf(total), types };
}
