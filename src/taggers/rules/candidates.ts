import { Analyzer, rankTags } from "../../morphology/analyzer.ts";
import { compilePattern } from "../../morphology/pack.ts";
import type { RulesModel } from "./model.ts";

/**
 * Makes the function from a word to the labels that it may have out of context, likeliest first. There is always
 * one. `asUnseen` leaves out the word's own entries.
 */
export function candidatesOf({
  labels,
  morphology,
  patterns,
}: RulesModel): (word: string, asUnseen?: boolean) => number[] {
  const analyzer = new Analyzer(morphology);
  const ids = new Map(labels.map((tag, label) => [tag, label]));
  const shapes = patterns.map(({ pattern }) => compilePattern(pattern));
  function tagsOf(word: string, asUnseen?: boolean): string[] {
    let analyses = asUnseen ? [] : analyzer.lookUp(word);
    if (analyses.length === 0) {
      analyses = analyzer.derive(word);
      const shaped = analyses.length === 0 && patterns.find((_, index) => shapes[index].test(word));
      if (shaped) return [shaped.tag];
      // A written dictionary's analysis is certain, while an induced one is weighed against the word's ending.
      if (analyses.length === 0 || morphology.induced) analyses.push(...analyzer.guess(word));
    }
    return analyses.length > 0 ? rankTags(analyses).map(([tag]) => tag) : [morphology.unknown];
  }
  return (word, asUnseen) => tagsOf(word, asUnseen).map((tag) => ids.get(tag) as number);
}
