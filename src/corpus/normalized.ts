import { knowingMarksOf, MARK, type Marks, type Normalization, normalize } from "../text/normalize.ts";
import { type Corpus, typeCount } from "./corpus.ts";
import { TypeInterner } from "./interner.ts";

/** The corpus with every column normalised, and with types that become equal merged. */
export function normalizeCorpus(corpus: Corpus, spell: (text: string) => string = normalize): Corpus {
  const original = corpus.types.columns;
  const columns = original.map((column) => column.map((text) => spell(text)));
  if (columns.every((column, index) => column.every((text, type) => text === original[index][type])))
    return corpus;
  const interner = new TypeInterner(columns.length);
  const merged = Int32Array.from({ length: typeCount(corpus.types) }, (_, type) =>
    interner.addRow(columns.map((column) => column[type])),
  );
  return { ...corpus, types: interner.table, tokens: corpus.tokens.map((type) => merged[type]) };
}

/** The standard normalisation for a normalised corpus, or for going on with it from an `earlier` model's. */
export function marksOf(
  { types, tokens }: Corpus,
  earlier: Marks = { known: "", standIns: "" },
): Normalization {
  const [words = []] = types.columns;
  const isMark = words.map((word) => word.length <= 2 && word.match(MARK)?.[0] === word);
  const counts = new Map<string, number>();
  for (const type of tokens) if (isMark[type]) counts.set(words[type], (counts.get(words[type]) ?? 0) + 1);
  const commonest = [...counts].sort((first, second) => second[1] - first[1]).map(([mark]) => mark);
  const standIns = [...new Set([...earlier.standIns, ...commonest])].join("");
  return knowingMarksOf({ known: earlier.known, standIns }, types.columns.flat());
}
