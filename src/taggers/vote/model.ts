import type { Model } from "../model.ts";

export interface VoteModel extends Model {
  kind: "vote";
  /** A tie goes to the earliest. */
  voters: Model[];
}
