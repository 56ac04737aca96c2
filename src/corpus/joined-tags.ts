import type { Corpus, Labelling } from "./corpus.ts";
import { PairTable } from "./pair-table.ts";
import { JOINER, targetsIn } from "./targets.ts";

function joinTwo(first: Labelling, second: Labelling): Labelling {
  const pairs = new PairTable();
  const labels = first.labels.map((label, token) => pairs.add(label, second.labels[token]));
  const nameOf = (pair: number): string =>
    (first.labelNames[pairs.firsts[pair]] ?? "") + JOINER + (second.labelNames[pairs.seconds[pair]] ?? "");
  return { labels, labelNames: Array.from({ length: pairs.size }, (_, pair) => nameOf(pair)) };
}

/** The corpus with each token's values in some of its targets as one label. A missing value is empty. */
export function joinTargets(corpus: Corpus, targets: Labelling[] = targetsIn(corpus)): Corpus {
  const { labels, labelNames } = targets.reduce(joinTwo);
  return { ...corpus, labels, labelNames, further: undefined };
}
