/** Decides whether a learned tokenizer is to be trusted over the rules, on sentences that it was not trained on. */
import {
  type Agreement,
  agreementOf,
  align,
  type Cutting,
  cuttingOf,
  cuttingOfText,
} from "../../corpus/alignment.ts";
import { type Corpus, sentenceCount, sentencesWhere } from "../../corpus/corpus.ts";
import { runningText } from "../../corpus/spacing.ts";
import { plainToken, type Tokenizer } from "../../text/tokenizer.ts";

/** Sentences are dealt into folds in blocks. These are long, so that a document's quirks are seldom on both sides. */
const FOLDS = 5;
const BLOCK_SENTENCES = 100;
/** Errors come in runs, so evidence is counted by stretches of sentences. They are shorter where that leaves too few. */
const STRETCH_SENTENCES = 8;
const FEWEST_STRETCHES = 15;
/** Folds are held out in turn until there have been the fewest sentences or, while the lead is in doubt, the most. */
const HELD_OUT = { fewest: 500, most: 2000 };
/** Of two equally good tokenizers, one leads by this many standard errors in fewer than one trial of a hundred. */
const LEAST_LEAD = 2.5;

export type Rivals<Value> = Record<"learned" | "rules", Value>;

export interface Trial {
  isWon: boolean;
  figures: Record<"heldOutSentences" | `${keyof Rivals<unknown>}${"Word" | "Sentence"}F1`, number>;
}

/** A tokenizer's words, or its sentences, over all folds. */
class Tally {
  /** [stretch] → how many of its gold items were found. */
  readonly rights: number[] = [];
  #gold = 0;
  #found = 0;

  add({ gold, found }: Agreement, rights: number[]): void {
    this.#gold += gold;
    this.#found += found;
    this.rights.push(...rights);
  }

  get agreement(): Agreement {
    return agreementOf(this.#gold, this.#found, sum(this.rights));
  }
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

class Scores {
  readonly words = new Tally();
  readonly sentences = new Tally();

  add(gold: Cutting, found: Cutting, stretch: number): void {
    const { words, sentences, pairs } = align(gold, found);
    const ends = new Map(found.sentences.map(({ start, end }) => [start, end]));
    const rightWords = new Array<number>(Math.ceil(gold.sentences.length / stretch)).fill(0);
    const rightSentences = [...rightWords];
    let pair = 0;
    for (const [sentence, { start, end }] of gold.sentences.entries()) {
      const at = Math.floor(sentence / stretch);
      if (ends.get(start) === end) rightSentences[at]++;
      for (; pair < pairs.length && gold.words[pairs[pair][0]].end <= end; pair++) rightWords[at]++;
    }
    this.words.add(words, rightWords);
    this.sentences.add(sentences, rightSentences);
  }

  /** [stretch] → what it adds to the sum of the two recalls. */
  get shares(): number[] {
    const [words, sentences] = [this.words.agreement.gold, this.sentences.agreement.gold];
    return this.words.rights.map((right, at) => right / words + this.sentences.rights[at] / sentences);
  }
}

/**
 * The learned tokenizer's lead, in standard errors. If neither is better, each stretch's gain g is as likely negated,
 * so that Σ g has the standard error √(Σ g²).
 */
function leadOf({ shares: learned }: Scores, { shares: rules }: Scores): number {
  const gains = learned.map((share, at) => share - rules[at]);
  return sum(gains) / Math.sqrt(sum(gains.map((gain) => gain * gain))) || 0;
}

/** The learned tokenizer wins only if its lead is more than chance. Gives nothing if there are too few sentences. */
export async function holdTrial(
  corpus: Corpus,
  train: (corpus: Corpus) => Promise<Rivals<Tokenizer>>,
): Promise<Trial | undefined> {
  const count = sentenceCount(corpus);
  const block = Math.min(BLOCK_SENTENCES, Math.floor(count / FOLDS));
  if (block < 2) return undefined;
  const stretch = Math.min(STRETCH_SENTENCES, Math.ceil(count / FEWEST_STRETCHES));
  const [learned, rules] = [new Scores(), new Scores()];
  for (let fold = FOLDS - 1; fold >= 0; fold--) {
    const isHeldOut = (sentence: number): boolean => Math.floor(sentence / block) % FOLDS === fold;
    const heldOut = sentencesWhere(corpus, isHeldOut);
    const tokenizers = await train(sentencesWhere(corpus, (sentence) => !isHeldOut(sentence)));
    const [text, gold] = [runningText(heldOut), cuttingOf(heldOut)];
    learned.add(gold, cuttingOfText(tokenizers.learned.split(text, () => plainToken)), stretch);
    rules.add(gold, cuttingOfText(tokenizers.rules.split(text, () => plainToken)), stretch);
    const lead = leadOf(learned, rules);
    const isInDoubt = lead > 0 && lead <= LEAST_LEAD;
    if (rules.sentences.agreement.gold >= (isInDoubt ? HELD_OUT.most : HELD_OUT.fewest)) break;
  }
  return {
    isWon: leadOf(learned, rules) > LEAST_LEAD,
    figures: {
      heldOutSentences: rules.sentences.agreement.gold,
      learnedWordF1: learned.words.agreement.f1,
      learnedSentenceF1: learned.sentences.agreement.f1,
      rulesWordF1: rules.words.agreement.f1,
      rulesSentenceF1: rules.sentences.agreement.f1,
    },
  };
}
