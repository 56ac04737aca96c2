import { Analyzer, rankTags } from "../../morphology/analyzer.ts";
import { compilePattern } from "../../morphology/pack.ts";
import type { RulesModel } from "./model.ts";

/** The labels that a word may have out of context, likeliest first. There is always one. */
export class Candidates {
  readonly labelIds: Map<string, number>;
  readonly #analyzer: Analyzer;
  readonly #patterns: [RegExp, string][];

  constructor({ labels, morphology, patterns }: RulesModel) {
    this.labelIds = new Map(labels.map((tag, label) => [tag, label]));
    this.#analyzer = new Analyzer(morphology);
    this.#patterns = patterns.map(({ pattern, tag }) => [compilePattern(pattern), tag]);
  }

  /** `asUnseen` leaves out the word's own entries. */
  of(word: string, asUnseen = false): number[] {
    return this.#tagsOf(word, asUnseen).map((tag) => this.labelIds.get(tag) as number);
  }

  #tagsOf(word: string, asUnseen: boolean): string[] {
    const analyzer = this.#analyzer;
    let analyses = asUnseen ? [] : analyzer.lookUp(word);
    if (analyses.length === 0) {
      const derived = analyzer.derive(word);
      const shaped = derived.length === 0 && this.#patterns.find(([pattern]) => pattern.test(word));
      if (shaped) return [shaped[1]];
      // A written dictionary's analysis is certain, while an induced one is weighed against the word's ending.
      analyses =
        derived.length > 0 && !analyzer.morphology.induced ? derived : [...derived, ...analyzer.guess(word)];
    }
    return analyses.length > 0 ? rankTags(analyses).map(([tag]) => tag) : [analyzer.morphology.unknown];
  }
}
