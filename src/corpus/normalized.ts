import { normalize } from "../text/normalize.ts";
import { type Corpus, typeCount } from "./corpus.ts";
import { TypeInterner } from "./interner.ts";

/** The corpus with every column normalised, and with types that become equal merged. */
export function normalizeCorpus(corpus: Corpus): Corpus {
  const original = corpus.types.columns;
  const columns = original.map((column) => column.map(normalize));
  if (columns.every((column, index) => column.every((text, type) => text === original[index][type])))
    return corpus;
  const interner = new TypeInterner(columns.length);
  const merged = Int32Array.from({ length: typeCount(corpus.types) }, (_, type) =>
    interner.addRow(columns.map((column) => column[type])),
  );
  return { ...corpus, types: interner.table, tokens: corpus.tokens.map((type) => merged[type]) };
}
