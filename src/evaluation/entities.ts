/** Entity-level scores for chunk tags, by conlleval's rules. A tag of no scheme is outside every entity. */
import { chunkRoleOf } from "../corpus/chunk-tags.ts";
import { type Corpus, UNLABELLED } from "../corpus/corpus.ts";
import { type Counts, type Rates, ratesOf, sumOf, type TagScore, TagTally } from "./tag-scores.ts";

export interface EntityScores extends Counts, Rates {
  /** By kind of entity: `PER` for `B-PER` and `I-PER`. */
  types: TagScore[];
}

/** Whether most are `O` or chunk tags. Some parts of speech are called `S` or `B`, but never most of a tagset. */
export function areChunkTags(tags: readonly string[]): boolean {
  const hasChunks = tags.map(chunkRoleOf).some((role) => role && (role.type !== "" || !role.closes));
  return hasChunks && 2 * tags.filter((tag) => tag === "O" || chunkRoleOf(tag)).length > tags.length;
}

type Tagging = { labels: Int32Array; labelNames: readonly string[] };

/** The entities by their first tokens. An `I` that continues nothing starts one. */
function entitiesOf(gold: Corpus, tagging: Tagging): Map<number, { end: number; type: string }> {
  const roles = tagging.labelNames.map(chunkRoleOf);
  const entities = new Map<number, { end: number; type: string }>();
  for (let sentence = 1; sentence < gold.sentenceStarts.length; sentence++) {
    let openType: string | undefined;
    let start = 0;
    for (let token = gold.sentenceStarts[sentence - 1]; token < gold.sentenceStarts[sentence]; token++) {
      const role = gold.labels[token] === UNLABELLED ? undefined : roles[tagging.labels[token]];
      if (role?.opens || role?.type !== openType) start = token;
      if (role) entities.set(start, { end: token + 1, type: role.type });
      openType = role?.closes ? undefined : role?.type;
    }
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
