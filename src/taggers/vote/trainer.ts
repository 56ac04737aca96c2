import { UsageError } from "../../errors.ts";
import type { Model } from "../model.ts";
import type { Trainer } from "../trainer.ts";
import type { VoteModel, VoteOptions } from "./model.ts";

export const voteTrainer: Trainer<VoteModel, VoteOptions> = {
  summary: "a majority vote of other taggers",
  settings: {
    voters: {
      type: "list",
      help: "the taggers that vote; a tie goes to the earliest (default: crf,svm,hmm)",
    },
  },
  async train(corpus, { voters: names = ["crf", "svm", "hmm"] }, context) {
    if (names.length === 0) throw new UsageError("the option voters must name at least one tagger");
    const voters: Model[] = [];
    for (const name of names) voters.push((await context.train(corpus, name)).model);
    const labels = [...new Set(voters.flatMap((voter) => voter.labels))];
    const columnCount = Math.max(...voters.map((voter) => voter.columnCount));
    return { model: { kind: "vote", labels, columnCount, voters } };
  },
  describe: ({ voters }, _, inner) =>
    voters.flatMap((voter, index) =>
      inner(voter).map((table) => ({ ...table, title: `Voter ${index + 1}, ${voter.kind}: ${table.title}` })),
    ),
};
