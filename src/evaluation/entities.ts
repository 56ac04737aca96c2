/** Entity-level scores for chunk tags, by conlleval's rules. A tag of no scheme is outside every entity. */
import { type ChunkRole, chunkRoleOf } from "../corpus/chunk-tags.ts";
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

/** [token] → the end of the entity that starts there, or 0. An `I` that continues nothing starts one. */
function entityEnds(
  { sentenceStarts, labels }: Corpus,
  roleAt: (token: number) => ChunkRole | undefined,
): Int32Array {
  const ends = new Int32Array(labels.length);
  for (let sentence = 1; sentence < sentenceStarts.length; sentence++) {
    let openType: string | undefined;
    let start = 0;
    for (let token = sentenceStarts[sentence - 1]; token < sentenceStarts[sentence]; token++) {
      const role = labels[token] === UNLABELLED ? undefined : roleAt(token);
      if (role) {
        if (role.opens || role.type !== openType) start = token;
        ends[start] = token + 1;
      }
      openType = role?.closes ? undefined : role?.type;
    }
  }
  return ends;
}

/** An entity is right if its type and both ends are. An unlabelled token is outside any, on both sides. */
export function scoreEntities(
  gold: Corpus,
  predicted: { labels: Int32Array; labelNames: readonly string[] },
): EntityScores {
  const [expected, found] = [gold, predicted].map(({ labels, labelNames }) => {
    const roles = labelNames.map(chunkRoleOf);
    const roleAt = (token: number): ChunkRole | undefined => roles[labels[token]];
    return { ends: entityEnds(gold, roleAt), typeAt: (token: number) => (roleAt(token) as ChunkRole).type };
  });
  const tally = new TagTally();
  for (let token = 0; token < gold.labels.length; token++) {
    const end = expected.ends[token];
    if (end > 0 && end === found.ends[token] && expected.typeAt(token) === found.typeAt(token)) {
      tally.of(found.typeAt(token)).truePositives++;
      continue;
    }
    if (end > 0) tally.of(expected.typeAt(token)).falseNegatives++;
    if (found.ends[token] > 0) tally.of(found.typeAt(token)).falsePositives++;
  }
  const types = tally.scores();
  const total = {
    truePositives: sumOf(types, (type) => type.truePositives),
    falsePositives: sumOf(types, (type) => type.falsePositives),
    falseNegatives: sumOf(types, (type) => type.falseNegatives),
  };
  return { ...total, ...ratesOf(total), types };
}
