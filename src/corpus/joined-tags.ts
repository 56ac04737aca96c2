import { type Corpus, UNLABELLED } from "./corpus.ts";
import { StringInterner } from "./interner.ts";
import { JOINER, targetsIn } from "./targets.ts";

/** The corpus as formats write several targets: with each token's values as one tag. A missing value is empty. */
export function joinTargets(corpus: Corpus): Corpus {
  const targets = targetsIn(corpus);
  const names = new StringInterner();
  const labels = corpus.labels.map((_, token) =>
    names.add(
      targets
        .map(({ labels, labelNames }) => (labels[token] === UNLABELLED ? "" : labelNames[labels[token]]))
        .join(JOINER),
    ),
  );
  return { ...corpus, labels, labelNames: names.strings, further: undefined };
}
