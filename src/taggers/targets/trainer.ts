/** Trains the targets after a corpus's first. */
import { type Corpus, type Target, UNLABELLED } from "../../corpus/corpus.ts";
import { StringInterner } from "../../corpus/interner.ts";
import { JOINER, LEMMA, targetsIn } from "../../corpus/targets.ts";
import { InputError, LimitError } from "../../errors.ts";
import { LIMITS } from "../../limits.ts";
import type { LemmaExample } from "../../morphology/lemmas/model.ts";
import { trainLemmas } from "../../morphology/lemmas/trainer.ts";
import type { Model } from "../model.ts";
import type { Setup } from "../trainer.ts";
import type { FurtherTargets } from "./model.ts";

type Cells = (string | undefined)[];

/** For the tokens that lack some values: the commonest full label that has the rest, for the same word or else any. */
function completions(rows: (Cells | undefined)[], tokens: Int32Array): (token: number) => string {
  const gapsOf = (cells: Cells): string => cells.map((cell) => Number(cell === undefined)).join("");
  const gaps = [...new Set(rows.flatMap((cells) => (cells?.includes(undefined) ? [gapsOf(cells)] : [])))];
  const keysOf = (token: number, gap: string): string[] => {
    const rest = (rows[token] as Cells).map((cell, at) => (gap[at] === "1" ? "" : cell)).join(JOINER);
    return [`${tokens[token]}\n${rest}`, rest];
  };
  const counts = new Map<string, number>();
  const best = new Map<string, [name: string, count: number]>();
  for (const [token, cells] of gaps.length > 0 ? rows.entries() : []) {
    if (!cells || cells.includes(undefined)) continue;
    const name = cells.join(JOINER);
    for (const key of gaps.flatMap((gap) => keysOf(token, gap))) {
      const count = (counts.get(`${key}\n${name}`) ?? 0) + 1;
      counts.set(`${key}\n${name}`, count);
      if (count > (best.get(key)?.[1] ?? 0)) best.set(key, [name, count]);
    }
  }
  return (token) => {
    const cells = rows[token] as Cells;
    const [own, general] = keysOf(token, gapsOf(cells));
    return (best.get(own) ?? best.get(general))?.[0] ?? cells.map((cell) => cell ?? "_").join(JOINER);
  };
}

/**
 * The corpus with the values of all its targets but LEMMA as one label. A token that lacks a value still teaches the
 * others, so a column that is annotated only in part costs them no data.
 */
export function withJoinedTags(corpus: Corpus): Corpus {
  const targets = targetsIn(corpus).filter(({ name }) => name !== LEMMA);
  for (const { name, labelNames } of targets) {
    const tag = labelNames.find((each) => each.includes(JOINER));
    if (tag) throw new InputError(`the ${name} ${JSON.stringify(tag)} holds a tab; put a space in its place`);
  }
  const rows = Array.from(corpus.labels, (label, token) =>
    label === UNLABELLED ? undefined : targets.map(({ labels, labelNames }) => labelNames[labels[token]]),
  );
  const complete = completions(rows, corpus.tokens);
  const names = new StringInterner();
  const labels = corpus.labels.map((label, token) => {
    const cells: Cells | undefined = rows[token];
    if (!cells) return label;
    return names.add(cells.includes(undefined) ? complete(token) : cells.join(JOINER));
  });
  return { ...corpus, labels, labelNames: names.strings, further: undefined };
}

function lemmaExamples(corpus: Corpus, tags: Corpus | undefined, lemmas: Target): LemmaExample[] {
  const examples = new Map<string, LemmaExample>();
  const [words] = corpus.types.columns;
  for (const [token, lemma] of lemmas.labels.entries()) {
    const label = tags?.labels[token];
    if (lemma === UNLABELLED) continue;
    const key = `${corpus.tokens[token]} ${label} ${lemma}`;
    const example = examples.get(key) ?? {
      word: words[corpus.tokens[token]],
      tag: tags?.labelNames[label as number] ?? "",
      lemma: lemmas.labelNames[lemma],
      count: 0,
    };
    example.count++;
    examples.set(key, example);
  }
  return [...examples.values()];
}

/** The corpus is as written. `trainTags` trains the chosen family on it, with other labels. */
export async function trainFurther(
  corpus: Corpus,
  dev: Corpus | undefined,
  setup: Setup,
  trainTags: (corpus: Corpus, dev?: Corpus) => Promise<Model>,
): Promise<FurtherTargets> {
  const names = corpus.further?.map(({ name }) => name) ?? [];
  const tagNames = targetsIn(corpus).flatMap(({ name }) => (name === LEMMA ? [] : name));
  const tags = tagNames.length > 0 ? withJoinedTags(corpus) : undefined;
  if (tags && tags.labelNames.length > LIMITS.labels) {
    throw new LimitError(
      `${tagNames.join(", ")} have ${tags.labelNames.length} combinations, and the limit is ${LIMITS.labels}; leave one out of --column`,
    );
  }
  const lemmas = targetsIn(corpus).find(({ name }) => name === LEMMA);
  const hasSameTargets = dev !== undefined && String(dev.further?.map(({ name }) => name)) === String(names);
  return {
    kind: "targets",
    names,
    joined:
      tags && tagNames.length > 1
        ? await trainTags(tags, hasSameTargets ? withJoinedTags(dev) : undefined)
        : undefined,
    lemmas: lemmas && trainLemmas(lemmaExamples(corpus, tags, lemmas), setup),
  };
}
