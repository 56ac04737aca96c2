import { allowedAt } from "../../words/batch.ts";
import type { WordStore } from "../../words/store.ts";
import type { Decoder, OpenModel } from "../model.ts";
import { allowedLabels } from "../tagging/constraints.ts";
import type { VoteModel } from "./model.ts";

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
        const ownChoices = (token: number): number[] | undefined => {
          const own = allowedAt(allowed, token)?.map((label) => ownIds[label]);
          return own && [...own.sort()].filter((label) => label >= 0);
        };
        batch.allowed = allowed && allowedLabels(batch.tokenCount, labels, undefined, ownChoices);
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
