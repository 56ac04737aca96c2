import * as v from "valibot";
import type { Trainer } from "../fitting/trainer.ts";
import type { Model } from "../model.ts";
import { names, schemaOf } from "../options/schema.ts";
import type { VoteModel } from "./model.ts";

const schema = schemaOf({
  voters: v.optional(
    v.pipe(names("the taggers that vote; a tie goes to the earliest"), v.minLength(1, "at least one tagger")),
    ["crf", "svm", "hmm"],
  ),
});

export const voteTrainer: Trainer<VoteModel, typeof schema> = {
  summary: "a majority vote of other taggers",
  schema,
  async train(corpus, options, context) {
    const voters: Model[] = [];
    for (const name of options.voters) voters.push((await context.train(corpus, name)).model);
    const labels = [...new Set(voters.flatMap((voter) => voter.labels))];
    const columnCount = Math.max(...voters.map((voter) => voter.columnCount));
    return { model: { kind: "vote", labels, columnCount, voters } };
  },
};
