/** Scores from raw text, where tokens and sentences may be wrong too, by the rules of the CoNLL 2018 shared task. */
import {
  type Agreement,
  agreementOf,
  align,
  type Cutting,
  cuttingOf,
  cuttingOfText,
} from "../corpus/alignment.ts";
import { type CorpusInput, toCorpus } from "../corpus/builder.ts";
import type { Corpus, Target } from "../corpus/corpus.ts";
import { runningText } from "../corpus/spacing.ts";
import { isSameName, keyOfTarget, LEMMA, targetsIn } from "../corpus/targets.ts";
import { InputError } from "../errors.ts";
import type { Annotated, Tagger } from "../taggers/tagger.ts";
import { sumOf } from "./counting.ts";
import { withTargetOf } from "./evaluate.ts";

export interface TextEvaluation {
  tokenF1: number;
  sentenceF1: number;
  wordF1: number;
  /** For each column, the F1 of the words that are found and have the right value. */
  columns: Record<string, number>;
  /** What those come from: for "Tokens", "Sentences", "Words" and each column. */
  counts: (Agreement & { name: string })[];
}

const NO_VALUE = "_";
/** The only features that the shared task compares. */
const UNIVERSAL_FEATURE =
  /^(Abbr|Animacy|Aspect|Case|Definite|Degree|Evident|Foreign|Gender|Mood|Number|NumType|Person|Polarity|Polite|Poss|PronType|Reflex|Tense|VerbForm|Voice)(=|$)/;
const EXCERPT = 20;

function universalFeatures(value: string): string {
  return value
    .split("|")
    .filter((feature) => UNIVERSAL_FEATURE.test(feature))
    .sort()
    .join("|");
}

function isRight(column: string, gold: string, found: string): boolean {
  if (gold === found || (column === LEMMA && gold === NO_VALUE)) return true;
  return column === "FEATS" && universalFeatures(gold) === universalFeatures(found);
}

function valuesIn({ labels, labelNames }: Target): (word: number) => string {
  return (word) => labelNames[labels[word]] ?? NO_VALUE;
}

/** `valuesFor` gives [word] → what was found for it, or nothing for a column that was not predicted. */
function scoreCutting(
  corpus: Corpus,
  gold: Cutting,
  found: Cutting,
  valuesFor: (column: string) => ((word: number) => string) | undefined,
): TextEvaluation {
  const { tokens, sentences, words, pairs } = align(gold, found);
  const columns = targetsIn(corpus).flatMap((target) => {
    const [{ name }, goldValue, foundValue] = [target, valuesIn(target), valuesFor(target.name)];
    if (!foundValue || target.labelNames.length === 0) return [];
    const right = sumOf(pairs, (pair) => Number(isRight(name, goldValue(pair[0]), foundValue(pair[1]))));
    return [{ name, ...agreementOf(words.gold, words.found, right) }];
  });
  return {
    tokenF1: tokens.f1,
    sentenceF1: sentences.f1,
    wordF1: words.f1,
    columns: Object.fromEntries(columns.map(({ name, f1 }) => [name, f1])),
    counts: [
      { name: "Tokens", ...tokens },
      { name: "Sentences", ...sentences },
      { name: "Words", ...words },
      ...columns,
    ],
  };
}

/** The place of a gold column among the predicted ones. One of each is the same column, whatever its name. */
function findColumn(name: string, gold: Corpus, predicted: readonly string[]): number {
  if (!gold.further && predicted.length === 1) return 0;
  return predicted.findIndex((own) => isSameName(own, name));
}

/** Tags the running text of a corpus, and scores the tokens, sentences and words, and the columns that both have. */
export function evaluateText(tagger: Tagger, input: CorpusInput): TextEvaluation {
  const gold = withTargetOf(tagger, toCorpus(input));
  const { targets } = tagger;
  const sentences = tagger.tagText(runningText(gold), { columns: "all" });
  const words: Annotated[] = [];
  // Several times as fast as `flat`.
  for (const tokens of sentences) for (const token of tokens) words.push(token as unknown as Annotated);
  return scoreCutting(gold, cuttingOf(gold), cuttingOfText(sentences), (column) => {
    const name = targets[gold.target === undefined ? 0 : findColumn(column, gold, targets)];
    const key = name && keyOfTarget(name, targets[0]);
    return key ? (word) => words[word][key] || NO_VALUE : undefined;
  });
}

function checkSameText({ characters: gold }: Cutting, { characters: found }: Cutting): void {
  if (gold === found) return;
  let at = 0;
  while (gold[at] === found[at]) at++;
  const excerptOf = (text: string): string =>
    JSON.stringify(text.slice(Math.max(0, at - EXCERPT), at + EXCERPT));
  throw new InputError(
    `without spaces, the predictions have ${excerptOf(found)} where the gold corpus has ${excerptOf(gold)}; both must hold the same text`,
  );
}

/** The same for another tool's cutting and tagging of that text. */
export function scoreText(goldInput: CorpusInput, predictedInput: CorpusInput): TextEvaluation {
  const [gold, predicted] = [toCorpus(goldInput), toCorpus(predictedInput)];
  const [goldCutting, found] = [cuttingOf(gold), cuttingOf(predicted)];
  checkSameText(goldCutting, found);
  const targets = targetsIn(predicted);
  const names = targets.map(({ name }) => name);
  return scoreCutting(gold, goldCutting, found, (column) => {
    const target = targets[findColumn(column, gold, names)];
    return target?.labelNames.length > 0 ? valuesIn(target) : undefined;
  });
}
