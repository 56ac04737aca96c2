export { type ExportFormat, exportModel } from "./compat/export.ts";
export { type AttributeRows, attributeCorpus } from "./corpus/attribute-corpus.ts";
export type { AttributeItem, AttributeValue } from "./corpus/attributes.ts";
export type { CorpusInput, TaggedRow } from "./corpus/builder.ts";
export type { Corpus, Target } from "./corpus/corpus.ts";
export { findEntities, findPhrases, type Span } from "./corpus/spans.ts";
export { InputError, LimitError, ModelError, TagloomError, UsageError } from "./errors.ts";
export { type CompareOptions, compare } from "./evaluation/compare.ts";
export {
  type Comparison,
  type ConfusionChange,
  type CurvePoint,
  confusionChanges,
  type PairResult,
  type TaggerResult,
} from "./evaluation/comparison.ts";
export type { Occurrence } from "./evaluation/contexts.ts";
export type { TagCount } from "./evaluation/counting.ts";
export type { EntityScores } from "./evaluation/entities.ts";
export { type EvaluateOptions, evaluate, scorePredictions } from "./evaluation/evaluate.ts";
export { evaluateText, scoreText, type TextEvaluation } from "./evaluation/raw-text.ts";
export type { Tuning } from "./evaluation/regularization.ts";
export { leastCertain, type ReviewedSentence, type ReviewedToken } from "./evaluation/review.ts";
export { formatReview } from "./evaluation/review-file.ts";
export type { Confusion, Evaluation, TaggingError } from "./evaluation/score.ts";
export { measureSpeed, type Speed } from "./evaluation/speed.ts";
export type { Overlap } from "./evaluation/splits.ts";
export { type CorpusStatistics, statistics } from "./evaluation/statistics.ts";
export type { Inconsistency, SuspectTag } from "./evaluation/suspect-tags.ts";
export type { Rates, TagScore } from "./evaluation/tag-scores.ts";
export { type TuneOptions, tune } from "./evaluation/tune.ts";
export type { FormatName } from "./formats/format.ts";
export { parseLexicon } from "./formats/lexicon.ts";
export { type CorpusOptions, parseCorpus } from "./formats/parse.ts";
export type { Chunks, StreamOptions, StreamProgress } from "./formats/streaming/options.ts";
export { tagStream } from "./formats/streaming/tag-stream.ts";
export { formatCorpus } from "./formats/write.ts";
export { LIMITS } from "./limits.ts";
export { load, type ModelSource } from "./load.ts";
export { type Analysis, Analyzer, type Morpheme } from "./morphology/analyzer.ts";
export { formatLanguage, type LanguageSource, loadLanguage, parseLanguage } from "./morphology/language.ts";
export type { LanguagePack, Morphology } from "./morphology/pack.ts";
export { tokenize } from "./morphology/tokenize.ts";
export type * from "./runtime/webassembly-types.ts";
export type { Table } from "./table.ts";
export { type Contribution, type Explanation, explain } from "./taggers/crf/explain.ts";
export { type PreviewOptions, previewTemplates, type TemplatePreview } from "./taggers/crf/preview.ts";
export { describeTagger } from "./taggers/describe.ts";
export type { Progress } from "./taggers/fitting/trainer.ts";
export type {
  Annotated,
  ColumnOptions,
  RankedTags,
  SentenceOptions,
  Tagger,
  Token,
} from "./taggers/tagger.ts";
export type { Columns } from "./taggers/tagging/columns.ts";
export type { Hint, Lexicon } from "./taggers/tagging/constraints.ts";
export type { TaggedToken } from "./taggers/tagging/text-tagger.ts";
export type { TextToken } from "./text/tokenizer.ts";
export { type TrainOptions, train } from "./train.ts";
