/** What the names of elements and attributes mean in TEI, XHTML, DocBook, JATS and OSIS. All are in lower case. */
import { CONLLU_COLUMNS } from "../../corpus/targets.ts";

const setOf = (names: string): Set<string> => new Set(names.split(" "));

/** Always between sentences. */
export const BLOCKS = setOf(
  "p para div section sec chapter verse ab head h1 h2 h3 h4 h5 h6 hr li item list ul ol dl dt dd table tr td th row cell " +
    "blockquote pre caption figure figcaption note footnote fn speaker sp u lg text doc body",
);

/** Within a sentence, and the start of a word: a name or a link, another reading of what stands before, or a note on it. */
const APART =
  "a ref link cite code name persname placename orgname rs date time num measure term q said " +
  "abbr sic orig corr reg expan add rdg sup fw";
export const SET_APART = setOf(APART);

/** Always within a sentence, and but for those perhaps within a word. */
export const INLINE = setOf(
  `${APART} b i em strong span small big tt font mark ins var kbd hi emph emphasis italic bold sc foreign mentioned ` +
    "socalled distinct phr choice subst app supplied unclear ex am g c sub del lem transchange divinename",
);

/** Each is one sentence. */
export const SENTENCES = setOf("s sent sentence terminals");

export const WORDS = setOf("w wf pc punc");
/** Other vocabularies use these names otherwise, so they are words only in a sentence, or with a tag. */
export const DOUBTFUL_WORDS = setOf("c mw t tok token word");

const NO_TEXT = "script style math svg rt rp";
export const SKIPPED = setOf(
  `${NO_TEXT} teiheader cesheader bncheader header metadata meta facsimile standoff`,
);
export const SKIPPED_IN_HTML = setOf(`${NO_TEXT} head textarea`);

/** The attributes that may hold a word's tag, the likeliest first. */
export const TAG_ATTRIBUTES = "pos upos xpos postag tag c5 ctag ana msd type".split(" ");
export const ID_ATTRIBUTES = ["xml:id", "id", "osisID", "n", "number"];

const ALIASES: Record<string, string[]> = {
  UPOS: ["pos", "upos"],
  FEATS: ["feats", "msd"],
  LEMMA: ["lemma", "hw"],
};

/** The attributes that may hold a target. A new one has the first of these names. */
export function attributesFor(target = "UPOS"): string[] {
  const column = CONLLU_COLUMNS.find((name) => name === target.toUpperCase());
  if (column) return ALIASES[column] ?? [column.toLowerCase()];
  return [target.replace(/[^\p{L}\p{M}\p{N}_.-]/gu, "_").replace(/^(?![\p{L}_])/u, "_")];
}

/** The first of these names that is among the attributes, in any letter case. */
export function findAttribute(attributes: readonly string[], names: readonly string[]): string | undefined {
  for (const name of names)
    for (const own of attributes) if (own.toLowerCase() === name.toLowerCase()) return own;
  return undefined;
}

export const localName = (name: string): string => name.slice(name.indexOf(":") + 1).toLowerCase();
