/** The words that a model was trained on, which tell known from unknown when it is scored. */
import { type Corpus, typeCount, UNLABELLED } from "../../corpus/corpus.ts";
import type { Vocabulary } from "../contents.ts";

export function vocabularyOf({ types, tokens, labels }: Corpus): Vocabulary {
  const AMBIGUOUS = -2;
  const merge = (known: number, label: number): number =>
    known === UNLABELLED || known === label ? label : AMBIGUOUS;
  const labelOfType = new Int32Array(typeCount(types)).fill(UNLABELLED);
  for (let token = 0; token < tokens.length; token++) {
    if (labels[token] !== UNLABELLED)
      labelOfType[tokens[token]] = merge(labelOfType[tokens[token]], labels[token]);
  }
  const labelOfWord = new Map<string, number>();
  for (const [type, word] of types.columns[0].entries()) {
    if (labelOfType[type] !== UNLABELLED)
      labelOfWord.set(word, merge(labelOfWord.get(word) ?? UNLABELLED, labelOfType[type]));
  }
  const words = [...labelOfWord.keys()];
  return { words, ambiguous: words.filter((word) => labelOfWord.get(word) === AMBIGUOUS) };
}

/** The words of both runs, or nothing if the earlier one's are not known. */
export function joinVocabularies(own: Vocabulary, earlier: Vocabulary | undefined): Vocabulary | undefined {
  const join = (list: keyof Vocabulary): string[] => [...new Set(earlier?.[list].concat(own[list]))];
  return earlier && { words: join("words"), ambiguous: join("ambiguous") };
}
