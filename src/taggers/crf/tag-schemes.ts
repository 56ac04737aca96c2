/** The ways in which a column of tags may spell their pieces, and how to tell which one it uses. */
import { Random } from "../../random.ts";

/** Cuts a tag into pieces, of which the first is its category. It gives none if the tag is not to be cut. */
export type Scheme = (tag: string) => string[];

/** A mark between two pieces, such as the one in N_NN, nn-tl or V.Past. */
const SEPARATOR = /(?<=[\p{L}\p{N}$*])[-_.+:;,|/ ]+(?=[\p{L}\p{N}])/u;
const FEATURES = /[^|=]=[^|=]+\|/;
/** The share of a column's tags that must show a scheme's marks, and that must be equally long to be positional. */
const LEAST_MARKED = 0.25;
const LEAST_ALIGNED = 0.9;
/** Fewer tags than this are abbreviations, such as NNS, and not codes with a letter for each feature. */
const LEAST_CODES = 64;
/** In a code, the tags of one word differ by at most this share of what any two tags do. */
const MOST_DIFFERENCE = 0.85;

const uncut: Scheme = () => [];
const byFeature: Scheme = (tag) => tag.split("|");
const bySeparator: Scheme = (tag) => tag.split(SEPARATOR);
/** A hyphen stands for a feature that does not apply. */
const byPosition: Scheme = (tag) =>
  [...tag].flatMap((letter, place) => (place > 0 && letter === "-" ? [] : `${place + 1}:${letter}`));
/** In codes of several lengths, such as Ncmsn and Vmip3s, what a position means depends on the first letter. */
const byCategoryAndPosition: Scheme = (tag) =>
  byPosition(tag).map((piece, place) => (place > 0 ? `${[...tag][0]} ${piece}` : piece));

/** The mean share of a pair's pieces that only one of the two has. */
function meanDifference(scheme: Scheme, pairs: readonly string[][]): number {
  let sum = 0;
  for (const pair of pairs) {
    const pieces = pair.flatMap(scheme);
    sum += (2 * new Set(pieces).size - pieces.length) / pieces.length;
  }
  return sum / pairs.length;
}

/** Any names can be cut into letters. Those mean something only if the tags that one word takes have more in common than others. */
function isCode(scheme: Scheme, tags: readonly string[], alternatives: readonly string[][]): boolean {
  if (tags.length < LEAST_CODES) return false;
  const shuffled = new Random(1).permutation(alternatives.length);
  const strangers = alternatives
    .map(([first], index) => [first, alternatives[shuffled[index]][1]])
    .filter(([first, second]) => first !== second);
  return meanDifference(scheme, alternatives) <= MOST_DIFFERENCE * meanDifference(scheme, strangers);
}

/** `tags` are distinct, and `alternatives` are pairs of them that some word takes both of. */
export function schemeOf(tags: readonly string[], alternatives: readonly string[][]): Scheme {
  const shareOf = (test: (tag: string) => boolean): number => tags.filter(test).length / tags.length;
  const lengths = tags.map(({ length }) => length).sort((first, second) => first - second);
  const areAligned = shareOf(({ length }) => length === lengths[tags.length >> 1]) >= LEAST_ALIGNED;
  if (shareOf((tag) => FEATURES.test(tag)) >= LEAST_MARKED) return byFeature;
  if (areAligned && isCode(byPosition, tags, alternatives)) return byPosition;
  if (shareOf((tag) => SEPARATOR.test(tag)) >= LEAST_MARKED) return bySeparator;
  return isCode(byCategoryAndPosition, tags, alternatives) ? byCategoryAndPosition : uncut;
}
