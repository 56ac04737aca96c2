import type { Model } from "../model.ts";

export interface VoteModel extends Model {
  kind: "vote";
}

export type VoteOptions = object;
