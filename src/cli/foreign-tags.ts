/** A low score usually has a duller cause than a bad model. */
import type { Corpus } from "../corpus/corpus.ts";
import { isSameName, LEMMA } from "../corpus/targets.ts";
import { countTags, sumOf } from "../evaluation/counting.ts";
import { percent } from "../report/report.ts";
import type { Tagger } from "../taggers/tagger.ts";
import { printNotice } from "./corpus-input.ts";

/** Says so if most of the gold tags are not among `tags`. */
export function noteForeignTags(gold: Corpus, tags: readonly string[]): void {
  const known = new Set(tags);
  const counts = countTags(gold);
  const share =
    sumOf(counts, ({ tag, count }) => (known.has(tag) ? 0 : count)) / sumOf(counts, ({ count }) => count);
  if (share >= 0.5)
    printNotice(
      `${percent(share)}% of the gold tags are not among the tagger's own; check the model (-m) and the tag column (--column)`,
    );
}

/** The same for a model. Its labels say nothing of its lemmas, or of its later targets. */
export function noteTagsForeignTo({ targets, labels }: Tagger, gold: Corpus): void {
  const place = targets.findIndex((name) => isSameName(name, gold.target ?? ""));
  if (place < 0 || (place === 0 && !isSameName(targets[0], LEMMA))) noteForeignTags(gold, labels);
}
