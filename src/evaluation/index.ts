export type { Occurrence } from "./contexts.ts";
export type { EntityScores } from "./entities.ts";
export { evaluate, scorePredictions } from "./evaluate.ts";
export type { Confusion, Evaluation, ScoreOptions, TaggingError } from "./score.ts";
export type { Rates, TagScore } from "./tag-scores.ts";
