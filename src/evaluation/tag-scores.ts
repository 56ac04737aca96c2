/** Precision, recall and their kin, from counts. A ratio of nothing is 0, as in scikit-learn. */
import { byText, sumOf } from "./counting.ts";

export interface Rates {
  precision: number;
  recall: number;
  f1: number;
  /** TP / (TP + FP + FN), which the Hindi paper calls a tag's accuracy. */
  jaccard: number;
}

export interface Counts {
  truePositives: number;
  falsePositives: number;
  falseNegatives: number;
}

export interface TagScore extends Counts, Rates {
  tag: string;
  /** How often it is the gold tag. */
  support: number;
}

export function ratesOf({ truePositives: right, falsePositives, falseNegatives }: Counts): Rates {
  const wrong = falsePositives + falseNegatives;
  return {
    precision: right && right / (right + falsePositives),
    recall: right && right / (right + falseNegatives),
    f1: right && (2 * right) / (2 * right + wrong),
    jaccard: right && right / (right + wrong),
  };
}

/** Counts right and wrong answers by tag. */
export class TagTally {
  readonly #counts = new Map<string, Counts>();

  of(tag: string): Counts {
    let counts = this.#counts.get(tag);
    if (!counts) {
      counts = { truePositives: 0, falsePositives: 0, falseNegatives: 0 };
      this.#counts.set(tag, counts);
    }
    return counts;
  }

  /** Commonest first. */
  scores(): TagScore[] {
    return [...this.#counts]
      .map(([tag, counts]) => ({
        tag,
        support: counts.truePositives + counts.falseNegatives,
        ...counts,
        ...ratesOf(counts),
      }))
      .sort((first, second) => second.support - first.support || byText(first.tag, second.tag));
  }
}

export function averageRates(scores: TagScore[], weightOf: (score: TagScore) => number): Rates {
  const mean = (rate: keyof Rates): number =>
    sumOf(scores, (score) => score[rate] * weightOf(score)) / sumOf(scores, weightOf);
  return { precision: mean("precision"), recall: mean("recall"), f1: mean("f1"), jaccard: mean("jaccard") };
}
