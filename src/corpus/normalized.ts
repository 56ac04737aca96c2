import {
  DIGRAPHS,
  knowingMarksOf,
  MARK,
  type Marks,
  type Normalization,
  normalize,
  normalizerOf,
} from "../text/normalize.ts";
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

/** How often each mark or digraph is a word of its own, commonest first. */
function countMarks({ types, tokens }: Corpus): Map<string, number> {
  const marks = (types.columns[0] ?? []).map((word) => {
    const spelled = word.length <= 2 ? normalize(word) : "";
    return DIGRAPHS.has(spelled) || spelled.match(MARK)?.[0] === spelled ? spelled : "";
  });
  const counts = new Map<string, number>();
  for (const type of tokens) if (marks[type]) counts.set(marks[type], (counts.get(marks[type]) ?? 0) + 1);
  return new Map([...counts].sort((first, second) => second[1] - first[1]));
}

/** The standard normalisation to train on a corpus with. */
function standardFor(corpus: Corpus): Marks {
  const counts = countMarks(corpus);
  const digraphs = [...DIGRAPHS]
    .filter(([digraph, [mark]]) => (counts.get(digraph) ?? 0) > (counts.get(normalize(mark)) ?? 0))
    .map(([digraph]) => digraph);
  return { known: "", standIns: "", digraphs };
}

/** A model's normalisation while it is trained, and afterwards. */
export class Spelling {
  /** Training sees every mark as it is. Only then is it known which of them need stand-ins. */
  readonly inTraining: Normalization;
  /** What was asked for, which may be an earlier model's. */
  readonly basis: Normalization;
  readonly normalize: (text: string) => string;

  constructor(corpus: Corpus, wanted: Normalization | "standard") {
    this.basis = wanted === "standard" ? standardFor(corpus) : wanted;
    this.inTraining = typeof this.basis === "string" ? this.basis : { ...this.basis, standIns: "" };
    this.normalize = normalizerOf(this.inTraining);
  }

  /** The basis with the marks of the normalised corpus, and knowledge of those in the other texts `named` in training. */
  withMarksOf(corpus: Corpus, named: string[]): Normalization {
    const { basis } = this;
    if (typeof basis === "string") return basis;
    const lone = [...countMarks(corpus).keys()].filter((mark) => !DIGRAPHS.has(mark));
    const standIns = [...new Set([...basis.standIns, ...lone])].join("");
    return knowingMarksOf({ ...basis, standIns }, named.concat(...corpus.types.columns));
  }
}
