export { type CompareOptions, compare } from "./compare.ts";
export {
  type Comparison,
  type ConfusionChange,
  type CurvePoint,
  confusionChanges,
  type PairResult,
  type TaggerResult,
} from "./comparison.ts";
export type { Occurrence } from "./contexts.ts";
export type { EntityScores } from "./entities.ts";
export { type EvaluateOptions, evaluate, scorePredictions } from "./evaluate.ts";
export type { Tuning } from "./regularization.ts";
export { formatReview, leastCertain, type ReviewedSentence, type ReviewedToken } from "./review.ts";
export type { Confusion, Evaluation, TaggingError } from "./score.ts";
export type { Inconsistency, SuspectTag } from "./slips.ts";
export { measureSpeed, type Speed } from "./speed.ts";
export type { Overlap } from "./splits.ts";
export { type CorpusStatistics, statistics } from "./statistics.ts";
export type { Rates, TagScore } from "./tag-scores.ts";
export { type TuneOptions, tune } from "./tune.ts";
export type { TagCount } from "./word-tally.ts";
