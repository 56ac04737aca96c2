/** Tags that are probably errors of annotation. */
import { type Corpus, UNLABELLED } from "../corpus/corpus.ts";
import { StringInterner } from "../corpus/interner.ts";
import { PairTable } from "../corpus/pair-table.ts";
import { type Occurrence, occurrenceOf } from "./contexts.ts";
import { append, countOne, rankTags, sumOf, type TagCount } from "./counting.ts";
import type { TalliedWords } from "./word-tally.ts";

export interface SuspectTag extends TagCount {
  resembles: TagCount;
  first: Occurrence;
}

/** A word that has different tags between the same two neighbours. */
export interface Inconsistency {
  tags: TagCount[];
  /** The first use of the rarest of those tags. */
  odd: Occurrence;
}

/** A tag is very rare if it has up to this many tokens or, in a large corpus, up to this share. */
const RARE_COUNT = 3;
const RARE_SHARE = 1 / 20_000;
const COMMON_FACTOR = 10;
/** A longer tag is a feature list or a misplaced column, and is compared only whole. */
const LONGEST_TYPED_TAG = 32;

function fold(tag: string): string {
  return tag.trim().toLowerCase();
}

/**
 * The tag in lower case, then that less each letter in turn. Two tags share one of these if they differ by
 * letter case or by a letter that is added, changed or swapped with its neighbour.
 */
function spellingsOf(tag: string): string[] {
  const folded = fold(tag);
  const letters = [...folded];
  if (letters.length < 2 || letters.length > LONGEST_TYPED_TAG) return [folded];
  return [folded, ...letters.map((_, gap) => letters.toSpliced(gap, 1).join(""))];
}

/**
 * Very rare tags that are spelled much like a common one. `tags` is commonest first. The result starts with
 * those that differ only in case, or whose word has the common tag elsewhere.
 */
export function findSuspectTags(
  corpus: Corpus,
  { words, wordOfToken }: TalliedWords,
  tags: TagCount[],
): SuspectTag[] {
  const { labels, labelNames } = corpus;
  const labelOf = new StringInterner(labelNames);
  const bySpelling = new Map<string, TagCount[]>();
  for (const entry of tags.filter(({ count }) => count >= COMMON_FACTOR)) {
    for (const spelling of spellingsOf(entry.tag)) append(bySpelling, spelling, entry);
  }
  const firstTokens = new Int32Array(labelNames.length);
  for (let token = labels.length - 1; token >= 0; token--) {
    if (labels[token] !== UNLABELLED) firstTokens[labels[token]] = token;
  }
  const rare = Math.max(RARE_COUNT, RARE_SHARE * labels.length);
  const likely: SuspectTag[] = [];
  const possible: SuspectTag[] = [];
  for (const { tag, count } of tags.filter((entry) => entry.count <= rare).reverse()) {
    const token = firstTokens[labelOf.find(tag)];
    const near = spellingsOf(tag)
      .flatMap((spelling) => bySpelling.get(spelling) ?? [])
      .filter((other) => other.count >= COMMON_FACTOR * count)
      .sort((first, second) => second.count - first.count);
    if (near.length === 0) continue;
    const meant =
      near.find((other) => fold(other.tag) === fold(tag)) ??
      near.find((other) => words[wordOfToken[token]].tags.has(labelOf.find(other.tag)));
    (meant ? likely : possible).push({
      tag,
      count,
      resembles: meant ?? near[0],
      first: occurrenceOf(corpus, token),
    });
  }
  return [...likely, ...possible];
}

/** The tokens of each word that has several tags between the same two neighbours, in the order of the words. */
function findDisagreements(
  { labels, sentenceStarts }: Corpus,
  { words, wordOfToken }: TalliedWords,
): number[][] {
  const EDGE = -1;
  const [bigrams, trigrams] = [new PairTable(), new PairTable()];
  /** [token] → its trigram, or -1 if it has no tag or its word has only one. */
  const trigramOf = new Int32Array(labels.length).fill(-1);
  /** [trigram] → its first token's label, and whether another differs. */
  const firstLabels: number[] = [];
  const isMixed = new Uint8Array(labels.length);
  for (let sentence = 1; sentence < sentenceStarts.length; sentence++) {
    const start = sentenceStarts[sentence - 1];
    const end = sentenceStarts[sentence];
    for (let token = start; token < end; token++) {
      if (labels[token] === UNLABELLED || words[wordOfToken[token]].tags.size < 2) continue;
      const bigram = bigrams.add(token > start ? wordOfToken[token - 1] : EDGE, wordOfToken[token]);
      const trigram = trigrams.add(bigram, token + 1 < end ? wordOfToken[token + 1] : EDGE);
      trigramOf[token] = trigram;
      if (trigram === firstLabels.length) firstLabels.push(labels[token]);
      else if (firstLabels[trigram] !== labels[token]) isMixed[trigram] = 1;
    }
  }
  const uses = new Map<number, number[]>();
  for (let token = 0; token < labels.length; token++)
    if (trigramOf[token] >= 0 && isMixed[trigramOf[token]]) append(uses, trigramOf[token], token);
  return [...uses.values()].sort(([first], [second]) => wordOfToken[first] - wordOfToken[second]);
}

/** The most lopsided first: one odd tag among many that agree is the most suspect. */
export function findInconsistencies(corpus: Corpus, tallied: TalliedWords): Inconsistency[] {
  const { labels, labelNames } = corpus;
  const found = findDisagreements(corpus, tallied).map((tokens): Inconsistency => {
    const counts = new Map<number, number>();
    for (const token of tokens) countOne(counts, labels[token]);
    const tags = rankTags(counts, labelNames);
    const odd = tokens.find((token) => labelNames[labels[token]] === tags.at(-1)?.tag) as number;
    return { tags, odd: occurrenceOf(corpus, odd) };
  });
  const odds = ({ tags }: Inconsistency): number =>
    tags[0].count / sumOf(tags.slice(1), ({ count }) => count);
  return found.sort((first, second) => odds(second) - odds(first));
}
