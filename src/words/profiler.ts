/**
 * A word's profile: what the training words and their tags suggest about it, as columns for templates to read.
 * Saved models have weights for these texts, so what each column gives must never change.
 */
import { HmmGuesser } from "./guesser.ts";
import { rowFinder, rowTotal, type WordTags } from "./word-tags.ts";

/** These say something of every word. The others are empty for a common one, which speaks for itself. */
const SEEN_COLUMNS = ["tags", "top", "trust", "second", "cased"] as const;
const RARE_COLUMNS = [
  "stem",
  "stemTag",
  "tail",
  "kin",
  "kinTag",
  "longer",
  "guess1",
  "guess2",
  "guess3",
] as const;
export const PROFILE_COLUMNS = [...SEEN_COLUMNS, ...RARE_COLUMNS] as const;

const RARE_COUNT = 10;
/** A word's set of tags holds at most this many, each with at least this share of its occurrences. */
const MOST_TAGS = 3;
const LEAST_SHARE = 0.05;
/** Bounds the search for a known word within a very long one. */
const LONGEST_PART = 30;
const COUNT_STEPS = [1, 3, 9];
const SHARE_STEPS = [0.75, 0.97];
const PROBABILITY_STEPS = [0.02, 0.06, 0.15, 0.3, 0.55, 0.8, 0.95];

/** How many of the ascending steps the value is above. */
function gradeOf(value: number, steps: readonly number[]): number {
  let grade = 0;
  while (grade < steps.length && value > steps[grade]) grade++;
  return grade;
}

function sharedLength(word: string, other = ""): number {
  let length = 0;
  while (length < word.length && word.charCodeAt(length) === other.charCodeAt(length)) length++;
  return length;
}

export class Profiler {
  readonly #wordTags: WordTags;
  readonly #labels: readonly string[];
  readonly #rowOf: (word: string) => number;
  readonly #probabilities: Float64Array;
  #guesser: HmmGuesser | undefined;
  #sorted: string[] | undefined;

  constructor(wordTags: WordTags, labels: readonly string[]) {
    this.#wordTags = wordTags;
    this.#labels = labels;
    this.#rowOf = rowFinder(wordTags);
    this.#probabilities = new Float64Array(labels.length);
  }

  /** The word's row, or -1. */
  #find(word: string): number {
    const row = this.#rowOf(word);
    return row < this.#wordTags.words.length ? row : -1;
  }

  /** The row's commonest tag or, with `rank` 1, its next. */
  #tagOf(row: number, rank = 0): string {
    const { starts, labels } = this.#wordTags;
    return row >= 0 && starts[row] + rank < starts[row + 1] ? this.#labels[labels[starts[row] + rank]] : "";
  }

  #tagsOf(row: number): string {
    if (row < 0) return "";
    const { starts, counts } = this.#wordTags;
    const least = LEAST_SHARE * rowTotal(this.#wordTags, row);
    const tags = [this.#tagOf(row)];
    const most = Math.min(MOST_TAGS, starts[row + 1] - starts[row]);
    while (tags.length < most && counts[starts[row] + tags.length] >= least)
      tags.push(this.#tagOf(row, tags.length));
    return tags.length === 1 ? tags[0] : tags.sort().join("|");
  }

  /** The word's case, and its tags in another. */
  #cased(word: string, lower: string): string {
    const tagsAs = (other: string): string => (other === word ? "" : this.#tagsOf(this.#find(other)));
    if (lower === word) return `a ${tagsAs(word.charAt(0).toUpperCase() + word.slice(1))}`;
    return `A ${tagsAs(lower) || tagsAs(word.charAt(0) + lower.slice(1))}`;
  }

  /** The tag of the longest known word that this one starts with: with the rest, and with whether it is long. */
  #stem(word: string): [string, string] {
    for (let end = Math.min(word.length - 1, LONGEST_PART); end >= 2; end--) {
      const tag = this.#tagOf(this.#find(word.slice(0, end)));
      if (tag) return [`${tag} +${word.slice(end)}`, end >= 4 && 2 * end > word.length ? `${tag} long` : tag];
    }
    return ["", ""];
  }

  /** The tag of the longest known word that this one ends with, as a compound ends with its head. */
  #tail(word: string): string {
    for (let length = Math.min(word.length - 1, LONGEST_PART); length >= 3; length--) {
      const tag = this.#tagOf(this.#find(word.slice(-length)));
      if (tag) return length >= 5 ? `${tag} long` : tag;
    }
    return "";
  }

  /**
   * The known word that shares the longest start with this one is often another form of it. Gives that word's tag
   * with this one's ending, and with the ending's length; then the tag and ending of a word that extends this one.
   */
  #kin(word: string): [string, string, string] {
    this.#sorted ??= this.#wordTags.words.toSorted();
    const sorted = this.#sorted;
    let low = 0;
    for (let high = sorted.length; low < high; ) {
      const middle = (low + high) >> 1;
      if (sorted[middle] < word) low = middle + 1;
      else high = middle;
    }
    const before = sorted[low - 1];
    const after = sorted[sorted[low] === word ? low + 1 : low];
    const [withBefore, withAfter] = [sharedLength(word, before), sharedLength(word, after)];
    const isExtended = withAfter > 0 && withAfter === word.length;
    const longer = isExtended
      ? `${this.#tagOf(this.#find(after))} -${after.slice(withAfter, withAfter + 3)}`
      : "";
    const shared = Math.max(withBefore, withAfter);
    if (shared < 3) return ["", "", longer];
    const tag = this.#tagOf(this.#find(withBefore >= withAfter ? before : after));
    return [`${tag} +${word.slice(shared)}`, `${tag} ${Math.min(3, word.length - shared)}`, longer];
  }

  /** The three likeliest tags, each with its grade. The guess from spelling counts as one occurrence. */
  #guesses(word: string, row: number, total: number): string[] {
    const { starts, labels, counts } = this.#wordTags;
    const weights = this.#probabilities;
    this.#guesser ??= new HmmGuesser(this.#wordTags, weights.length, false);
    this.#guesser.guess(word, weights);
    for (let entry = starts[row]; row >= 0 && entry < starts[row + 1]; entry++)
      weights[labels[entry]] += counts[entry];
    const guesses: string[] = [];
    while (guesses.length < 3) {
      let best = 0;
      for (let label = 1; label < weights.length; label++) if (weights[label] > weights[best]) best = label;
      const grade = gradeOf(weights[best] / (total + 1), PROBABILITY_STEPS);
      guesses.push(grade > 0 ? `${this.#labels[best]} ${grade}` : "");
      weights[best] = 0;
    }
    return guesses;
  }

  /** A text for each of PROFILE_COLUMNS. */
  profileOf(word: string): string[] {
    const { starts, counts } = this.#wordTags;
    const row = this.#find(word);
    const total = row < 0 ? 0 : rowTotal(this.#wordTags, row);
    const lower = word.toLowerCase();
    const trust =
      row < 0 ? "" : `${gradeOf(total, COUNT_STEPS)}${gradeOf(counts[starts[row]] / total, SHARE_STEPS)}`;
    const profile = [
      this.#tagsOf(row),
      this.#tagOf(row),
      trust,
      this.#tagOf(row, 1),
      this.#cased(word, lower),
    ];
    if (total > RARE_COUNT) profile.push(...RARE_COLUMNS.map(() => ""));
    else
      profile.push(
        ...this.#stem(lower),
        this.#tail(lower),
        ...this.#kin(word),
        ...this.#guesses(word, row, total),
      );
    return profile;
  }
}
