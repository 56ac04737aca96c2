import { MARK, normalize } from "../text/normalize.ts";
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

/** The marks that are words of their own, commonest first. */
export function loneMarksOf({ types, tokens }: Corpus): string[] {
  const [words = []] = types.columns;
  const isMark = words.map((word) => word.length <= 2 && word.match(MARK)?.[0] === word);
  const counts = new Map<string, number>();
  for (const type of tokens) if (isMark[type]) counts.set(words[type], (counts.get(words[type]) ?? 0) + 1);
  return [...counts].sort((first, second) => second[1] - first[1]).map(([mark]) => mark);
}
