import type { Allowed } from "../../words/batch.ts";
import type { WordStore } from "../../words/store.ts";
import { allowedAt } from "../constraints.ts";
import type { Decoder, OpenModel } from "../model.ts";
import type { VoteModel } from "./model.ts";

/** The same restrictions for a voter, given [label] → its own id or -1. */
function renumber(allowed: Allowed, ownIds: number[]): Allowed {
  const starts = new Int32Array(allowed.starts.length);
  const labels: number[] = [];
  for (let token = 1; token < starts.length; token++) {
    const own = allowedAt(allowed, token - 1)?.map((label) => ownIds[label]) ?? [];
    for (const label of own.sort()) if (label >= 0) labels.push(label);
    starts[token] = labels.length;
  }
  return { starts, labels: Int32Array.from(labels) };
}

export function openVote({ labels, voters }: VoteModel, words: WordStore, open: OpenModel): Decoder {
  const result = words.arena.region(Int32Array);
  const members = voters.map((voter) => ({
    decoder: open(voter, words),
    sharedIds: voter.labels.map((name) => labels.indexOf(name)),
    ownIds: labels.map((name) => voter.labels.indexOf(name)),
  }));
  return {
    decode(batch) {
      const { allowed } = batch;
      const ballots = members.map(({ decoder, sharedIds, ownIds }) => {
        batch.allowed = allowed && renumber(allowed, ownIds);
        const ballot = batch.copyOf(decoder.decode(batch));
        for (let token = 0; token < ballot.length; token++) ballot[token] = sharedIds[ballot[token]];
        return ballot;
      });
      batch.allowed = allowed;
      const winners = new Int32Array(batch.tokenCount);
      for (let token = 0; token < winners.length; token++) {
        // A voter that has none of the allowed labels was free to say anything, and is not counted.
        const choices = allowedAt(allowed, token);
        let mostVotes = 0;
        for (const ballot of ballots) {
          let votes = 0;
          for (const other of ballots) if (other[token] === ballot[token]) votes++;
          if (votes <= mostVotes || choices?.includes(ballot[token]) === false) continue;
          mostVotes = votes;
          winners[token] = ballot[token];
        }
      }
      return result.holding(winners);
    },
  };
}
