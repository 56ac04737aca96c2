import type { Tuning } from "../evaluation/regularization.ts";
import type { Evaluation } from "../evaluation/score.ts";
import type { Overlap } from "../evaluation/splits.ts";
import { counted, describeOverlap } from "../report/report.ts";
import type { SegmentationFigures } from "../taggers/segmenter/trainer.ts";

/** What `train --json` prints, besides the time: these, and the settings and figures saved in the model. */
export type TrainingSummary = Record<string, unknown> & {
  tags: number;
  targets?: readonly string[];
  bytes: number;
  tuning?: Tuning;
  dev?: Pick<Evaluation, "tokens" | "accuracy" | "knownAccuracy" | "unknownAccuracy" | "columns"> & {
    overlap: Overlap;
  };
};

function inPercent(fraction: number | null): string {
  return fraction === null ? "none" : `${(100 * fraction).toFixed(2)}%`;
}

function brief(value: number): number {
  return Number(value.toPrecision(3));
}

function describeSegmentation(figures: SegmentationFigures, sentences: number): string[] {
  const { tokenizer, spacedSentences, multiwordTokens, heldOutSentences } = figures;
  const isLearned = tokenizer === "learned";
  const lines: string[] = [];
  if (spacedSentences === 0) {
    const outcome = isLearned ? "that around its punctuation is guessed" : "the rules will cut raw text";
    lines.push(`The corpus does not record its spacing (in # text or SpaceAfter), so ${outcome}.`);
  } else if (spacedSentences < sentences)
    lines.push(
      `The tokenizer leaves out ${counted(sentences - spacedSentences, "sentence")} with no record of spacing.`,
    );
  if (heldOutSentences) {
    const scores = (words = 0, ends = 0): string =>
      `word F1 ${inPercent(words)}, sentence F1 ${inPercent(ends)}`;
    const learned = scores(figures.learnedWordF1, figures.learnedSentenceF1);
    const rules = scores(figures.rulesWordF1, figures.rulesSentenceF1);
    const trial = `on ${counted(heldOutSentences, "held-out sentence")} (learned: ${learned}; rules: ${rules})`;
    lines.push(
      isLearned
        ? `The learned tokenizer beat the rules ${trial}.`
        : `The rules will cut raw text, as a learned tokenizer was not clearly better ${trial}.`,
    );
  } else if (spacedSentences > 0 && !isLearned)
    lines.push("The rules will cut raw text, as there are too few sentences to try a learned tokenizer.");
  if (multiwordTokens > 0)
    lines.push(`Learned to split ${counted(multiwordTokens, "multiword token")}, and others like them.`);
  return lines;
}

export function describeTraining(summary: TrainingSummary, output: string, seconds: number): string {
  const { tagger, sentences, tokens, tags, bytes, passes, objective, tuning, dev, targets } = summary;
  const [size, length] = [counted(Number(sentences), "sentence"), counted(Number(tokens), "token")];
  // In a model of lemmas alone, a tagger with one tag only holds a place.
  const trained =
    targets?.length === 1
      ? `a lemmatizer on ${size} (${length})`
      : `${tagger} on ${size} (${length}, ${counted(tags, "tag")})`;
  const lines = [
    tokens === 0 ? `Built ${tagger} with ${counted(tags, "tag")}, without a corpus.` : `Trained ${trained}.`,
  ];
  if (targets) lines.push(`It predicts ${targets.join(", ")}.`);
  if (tuning) {
    const { setting, best, trials, heldOutTokens } = tuning;
    const tried = trials.map(({ value, accuracy }) => `${brief(value)} → ${inPercent(accuracy)}`).join(", ");
    lines.push(
      `Chose ${setting} = ${brief(Number(best[setting]))} on ${counted(heldOutTokens, "held-out token")}: ${tried}.`,
    );
  }
  if (typeof objective === "number") lines.push(`Objective ${objective.toFixed(3)} after ${passes} passes.`);
  if (summary.tokenizer)
    lines.push(...describeSegmentation(summary as unknown as SegmentationFigures, Number(sentences)));
  if (dev) {
    const parts = `known words ${inPercent(dev.knownAccuracy)}, unknown words ${inPercent(dev.unknownAccuracy)}`;
    lines.push(`Dev accuracy ${inPercent(dev.accuracy)} on ${counted(dev.tokens, "token")} (${parts}).`);
    const columns = Object.entries(dev.columns).map(([name, accuracy]) => `${name} ${inPercent(accuracy)}`);
    if (columns.length > 1) lines.push(`By column: ${columns.join(", ")}.`);
    if (dev.overlap.sentences > 0) lines.push(describeOverlap(dev.overlap, "dev"));
  }
  lines.push(
    `Saved ${output === "-" ? "to standard output" : output} (${Math.ceil(bytes / 1000)} KB) in ${seconds.toFixed(2)} s.`,
  );
  return lines.join("\n");
}
