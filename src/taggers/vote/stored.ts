import { type Form, list, record } from "../../model/form.ts";
import { modelFields } from "../../model/stored-parts.ts";
import type { Model } from "../model.ts";
import type { VoteModel } from "./model.ts";

export function storedVote(inner: Form<Model>): Form<VoteModel> {
  return record<VoteModel>(
    { ...modelFields("vote"), voters: ["voters", list(inner)] },
    ({ labels, columnCount, voters }) =>
      voters.length > 0 &&
      voters.every(
        (voter) => voter.columnCount <= columnCount && voter.labels.every((label) => labels.includes(label)),
      ),
  );
}
