/** How a language's text is cut into tokens. Plain data, from a language pack. */
export interface Conventions {
  /** Words that keep their full stop, written with it. One in lower case also matches with a capital. */
  abbreviations: string[];
  /** Endings that are tokens of their own, such as "n't". */
  clitics: string[];
  /** Words that are several tokens, written with spaces between them, such as "can not". */
  contractions: string[];
  /** The punctuation marks that stay inside a word when letters stand on both sides. */
  wordInternal: string[];
  /** Beginnings that keep their hyphen where other hyphens are split off, such as "non". */
  hyphenPrefixes: string[];
  /** Words that are split from a number before them, such as "kg". */
  units: string[];
  /** Words that show a new sentence after an abbreviation or a line break, such as "The". */
  sentenceStarters: string[];
}

/** What applies where a pack says nothing, or there is no pack. */
export const DEFAULT_CONVENTIONS: Conventions = {
  abbreviations: "Dr. Mr. Mrs. Ms. Prof. Rs. St. etc. vs. डॉ. श्री. प्रो. रु. ডা. ড. ડૉ. ડો. રૂ.".split(" "),
  clitics: [],
  contractions: [],
  wordInternal: ["'"],
  hyphenPrefixes: [],
  units: [],
  sentenceStarters: [],
};

const ENGLISH_CLITICS = ["n't", "'s", "'m", "'re", "'ve", "'ll", "'d"];
/** Corpora that split at hyphens still keep a few such words; those that do not have more than this share. */
const HYPHENATED_SHARE = 0.01;

/**
 * Conventions for a model without a pack, so that it meets tokens like those it was trained on: English clitics
 * are split if it knows them as words, and hyphens are kept if many of its words have one.
 */
export function guessConventions(words?: readonly string[]): Partial<Conventions> {
  if (!words) return { clitics: ENGLISH_CLITICS };
  const hyphenated = words.filter((word) => word.includes("-", 1) && /^[^\d-]+-[^\d-]/.test(word));
  return {
    clitics: words.includes("n't") || words.includes("'s") ? ENGLISH_CLITICS : [],
    wordInternal: hyphenated.length > HYPHENATED_SHARE * words.length ? ["'", "-"] : ["'"],
  };
}
