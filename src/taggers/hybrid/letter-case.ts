/** The trainer's side of src/words/letter-case.ts. */
import { type Sentences, typeCount } from "../../corpus/corpus.ts";
import { StringInterner, TypeInterner } from "../../corpus/interner.ts";
import type { FeatureInput } from "../../features/feature-set.ts";
import { Batch } from "../../words/batch.ts";
import { Caser, foldCase, lowerCase } from "../../words/letter-case.ts";
import { WordStore } from "../../words/store.ts";

/** Of every so many training sentences, one is rewritten in each style. */
const RESTYLED_EVERY = 31;
const STYLES: ((word: string) => string)[] = [
  lowerCase,
  (word) => word.replace(/^./u, (initial) => initial.toUpperCase()),
  (word) => word.toUpperCase(),
];

/** Whether most of the words that have letters are in a script with capitals. */
function isCased({ types, tokens }: Sentences): boolean {
  const votes = types.columns[0].map((word) => (/\p{LC}/u.test(word) ? 1 : -Number(/\p{L}/u.test(word))));
  return tokens.reduce((sum, type) => sum + votes[type], 0) > 0;
}

/** What a Caser needs: the commonest small letters of each folded form, where they differ. Nothing if the text has no case. */
export function findSpellings(sentences: Sentences): string[] | undefined {
  if (!isCased(sentences)) return undefined;
  const spellings = new StringInterner();
  const ids = sentences.types.columns[0].map((word) => spellings.add(lowerCase(word)));
  const counts = new Int32Array(spellings.strings.length);
  for (const type of sentences.tokens) counts[ids[type]]++;
  const commonest = new Map<string, number>();
  for (const [id, spelling] of spellings.strings.entries()) {
    const fold = foldCase(spelling);
    if (counts[id] > (counts[commonest.get(fold) ?? -1] ?? 0)) commonest.set(fold, id);
  }
  return [...commonest].flatMap(([fold, id]) =>
    spellings.strings[id] === fold ? [] : spellings.strings[id],
  );
}

/** The sentences with a word for each token, and their other columns as they were. */
function withWords({ types, tokens, sentenceStarts }: Sentences, words: readonly string[]): Sentences {
  const interner = new TypeInterner(types.columns.length);
  const rowOf = (type: number, word: string): number =>
    interner.addRow(types.columns.map((texts, column) => (column === 0 ? word : texts[type])));
  const kept = new Int32Array(typeCount(types)).fill(-1);
  const retyped = tokens.map((type, token) => {
    if (words[token] !== types.columns[0][type]) return rowOf(type, words[token]);
    if (kept[type] < 0) kept[type] = rowOf(type, words[token]);
    return kept[type];
  });
  return { types: interner.table, tokens: retyped, sentenceStarts };
}

/** Rewrites some sentences in lower case, in title case and in capitals. `numbers` are theirs in the whole corpus. */
export function restyled(sentences: Sentences, numbers: readonly number[]): Sentences {
  const { types, tokens, sentenceStarts } = sentences;
  const words = Array.from(tokens, (type) => types.columns[0][type]);
  for (const [sentence, number] of numbers.entries()) {
    const style = STYLES.at(RESTYLED_EVERY - 1 - (number % RESTYLED_EVERY));
    if (!style) continue;
    for (let token = sentenceStarts[sentence]; token < sentenceStarts[sentence + 1]; token++)
      words[token] = style(words[token]);
  }
  return withWords(sentences, words);
}

/** The sentences as a tagger with these spellings reads them, and the column of their tokens' cases. */
export function readCases(
  sentences: Sentences,
  spellings: readonly string[],
): [Sentences, FeatureInput["groups"][number]] {
  const words = new WordStore();
  const caser = new Caser(words, spellings);
  const textOf = words.memo((word) => words.textOf(word));
  const batch = words.shared(Batch);
  const ids = words.idsOf(sentences.types.columns[0]);
  batch.words.load(sentences.tokens.map((type) => ids[type]));
  batch.starts.load(sentences.sentenceStarts);
  const respelled = caser.read(batch.close(sentences.sentenceStarts.length - 1)).tokens;
  const names = new StringInterner();
  const cases = batch.copyOf(caser.cases).map((name) => names.add(textOf(name)));
  return [
    withWords(sentences, Array.from(respelled, textOf)),
    { types: { columns: [names.strings] }, tokens: cases },
  ];
}
