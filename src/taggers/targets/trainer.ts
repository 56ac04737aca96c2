/** Trains the targets after a corpus's first. */
import { type Corpus, type Target, UNLABELLED } from "../../corpus/corpus.ts";
import { StringInterner } from "../../corpus/interner.ts";
import { joinTargets } from "../../corpus/joined-tags.ts";
import { JOINER, LEMMA, targetsIn } from "../../corpus/targets.ts";
import { InputError, LimitError } from "../../errors.ts";
import { LIMITS } from "../../limits.ts";
import type { LemmaExample } from "../../morphology/lemmas/model.ts";
import { trainLemmas } from "../../morphology/lemmas/trainer.ts";
import type { Setup, Trained } from "../fitting/trainer.ts";
import { loadCodeFor } from "../lazy-code.ts";
import type { FurtherTargets } from "./model.ts";

/**
 * For the tokens that lack some values: the commonest full label that has the rest, for the same word or else any.
 * `rows` is [label] → its cells, of which a missing one is empty.
 */
function completions({ tokens, labels }: Corpus, rows: string[][]): (token: number) => string {
  const gapsOf = (cells: string[]): string => cells.map((cell) => Number(cell === "")).join("");
  const gaps = [...new Set(rows.filter((cells) => cells[0] !== "" && cells.includes("")).map(gapsOf))];
  const keysOf = (token: number, gap: string): string[] => {
    const rest = rows[labels[token]].map((cell, at) => (gap[at] === "1" ? "" : cell)).join(JOINER);
    return [`${tokens[token]}\n${rest}`, rest];
  };
  const counts = new Map<string, number>();
  const best = new Map<string, [label: number, count: number]>();
  for (const [token, label] of gaps.length > 0 ? labels.entries() : []) {
    if (label === UNLABELLED || rows[label].includes("")) continue;
    for (const key of gaps.flatMap((gap) => keysOf(token, gap))) {
      const count = (counts.get(`${key}\n${label}`) ?? 0) + 1;
      counts.set(`${key}\n${label}`, count);
      if (count > (best.get(key)?.[1] ?? 0)) best.set(key, [label, count]);
    }
  }
  return (token) => {
    const [own, general] = keysOf(token, gapsOf(rows[labels[token]]));
    const [label] = best.get(own) ?? best.get(general) ?? [labels[token]];
    return rows[label].map((cell) => cell || "_").join(JOINER);
  };
}

/**
 * The corpus with the values of all its targets but LEMMA as one label. A token that lacks a value still teaches the
 * others, so a column that is annotated only in part costs them no data.
 */
function withJoinedTags(corpus: Corpus): Corpus {
  const targets = targetsIn(corpus).filter(({ name }) => name !== LEMMA);
  for (const { name, labelNames } of targets) {
    const tag = labelNames.find((each) => each.includes(JOINER));
    if (tag) throw new InputError(`the ${name} ${JSON.stringify(tag)} holds a tab; put a space in its place`);
  }
  const joined = joinTargets(corpus, targets);
  const rows = joined.labelNames.map((name) => name.split(JOINER));
  const complete = completions(joined, rows);
  const names = new StringInterner();
  const labels = joined.labels.map((label, token) => {
    if (corpus.labels[token] === UNLABELLED) return UNLABELLED;
    return names.add(rows[label].includes("") ? complete(token) : joined.labelNames[label]);
  });
  return { ...joined, labels, labelNames: names.strings };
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

/** Gives them ready to open. The corpus is as written, and `trainTags` trains the chosen family on it, with other labels. */
export async function trainFurther(
  corpus: Corpus,
  dev: Corpus | undefined,
  setup: Setup,
  trainTags: (corpus: Corpus, dev?: Corpus) => Promise<Trained>,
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
  const joined =
    tags && tagNames.length > 1
      ? await trainTags(tags, hasSameTargets ? withJoinedTags(dev) : undefined)
      : undefined;
  const further: FurtherTargets = {
    kind: "targets",
    names,
    joined: joined?.model,
    lemmas: lemmas && trainLemmas(lemmaExamples(corpus, tags, lemmas), setup),
  };
  await loadCodeFor(further);
  return further;
}
