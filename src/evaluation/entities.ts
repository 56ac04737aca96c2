/** Entity-level scores for chunk tags, by conlleval's rules, which also read IOB1, IOBES and BILOU. */
import { type Counts, type Rates, ratesOf, sumOf, type TagScore, TagTally } from "./tag-scores.ts";

export interface EntityScores extends Counts, Rates {
  /** By kind of entity: `PER` for `B-PER` and `I-PER`. */
  types: TagScore[];
}

const CHUNK_TAG = /^([BIESLU])(?:-(.*))?$/s;

export function areChunkTags(tags: readonly string[]): boolean {
  return tags.some((tag) => /^[BI]|-/.test(tag)) && tags.every((tag) => tag === "O" || CHUNK_TAG.test(tag));
}

interface Entity {
  type: string;
  end: number;
}

/** A sentence's entities by first token. An `I` that continues nothing starts one. */
function entitiesOf(tags: readonly string[]): Map<number, Entity> {
  const entities = new Map<number, Entity>();
  let open: Entity | undefined;
  for (const [token, tag] of tags.entries()) {
    const [, role, type = ""] = CHUNK_TAG.exec(tag) ?? [];
    if (role === undefined) {
      open = undefined;
      continue;
    }
    if ("BSU".includes(role) || open?.type !== type) {
      open = { type, end: token };
      entities.set(token, open);
    }
    open.end = token;
    if ("ESLU".includes(role)) open = undefined;
  }
  return entities;
}

/** An entity is right if its type and both ends are. */
export function scoreEntities(sentences: Iterable<{ gold: string[]; predicted: string[] }>): EntityScores {
  const tally = new TagTally();
  for (const { gold, predicted } of sentences) {
    const missed = entitiesOf(gold);
    for (const [start, { type, end }] of entitiesOf(predicted)) {
      const match = missed.get(start);
      if (match?.type === type && match.end === end) {
        tally.of(type).truePositives++;
        missed.delete(start);
      } else tally.of(type).falsePositives++;
    }
    for (const { type } of missed.values()) tally.of(type).falseNegatives++;
  }
  const types = tally.scores();
  const total = {
    truePositives: sumOf(types, (type) => type.truePositives),
    falsePositives: sumOf(types, (type) => type.falsePositives),
    falseNegatives: sumOf(types, (type) => type.falseNegatives),
  };
  return { ...total, ...ratesOf(total), types };
}
