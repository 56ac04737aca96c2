/** The parts of a lemma model that are counted: its orthography, entries and rules. */
import { compose } from "../../text/compose.ts";
import { type Candidate, LONGEST_DROP } from "./candidates.ts";
import { type Head, NO_HEAD, sharedLength } from "./edits.ts";
import { hashText } from "./hashes.ts";
import { type Entries, type LemmaExample, MOST_COMPLETIONS, type Rules } from "./model.ts";
import { casingOf, lowerCase, type Orthography } from "./spelling.ts";

/** A head that fewer lemmas share is a chance likeness between an irregular form and its lemma. */
const LEAST_HEAD_LEMMAS = 3;
const MOST_HEADS = 255;
/** Of the rules that fit the same words, only the commonest are kept. */
const MOST_RIVALS = 12;

/** The items that share a name, in the order of their first appearance. */
export function groupBy<Item>(items: Item[], nameOf: (item: Item) => string): Item[][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const name = nameOf(item);
    if (!groups.get(name)?.push(item)) groups.set(name, [item]);
  }
  return [...groups.values()];
}

const largestFirst = <Item>(groups: Item[][]): Item[][] =>
  groups.sort((first, second) => second.length - first.length);

/** The distinct texts, commonest first, and each text's index among them. */
function numbered(texts: string[]): [distinct: string[], indexes: Int32Array] {
  const distinct = largestFirst(groupBy(texts, (text) => text)).map(([text]) => text);
  const indexes = new Map(distinct.map((text, index) => [text, index]));
  return [distinct, Int32Array.from(texts, (text) => indexes.get(text) as number)];
}

export function orthographyOf(examples: LemmaExample[]): Orthography {
  const initials = examples.map(({ word, lemma }) => compose(word)[0] + lemma[0]);
  const votes = (...pairs: string[]): number => initials.filter((pair) => pairs.includes(pair)).length;
  const lemmas = examples.map(({ lemma }) => lemma);
  const uncomposed = lemmas.filter((lemma) => compose(lemma) !== lemma);
  const undecomposed = lemmas.filter((lemma) => compose(lemma).normalize("NFD") !== lemma);
  const text = lemmas.join(" ");
  const occurrences = (part: string): number => text.split(part).length;
  return {
    hasDotlessI: votes("Iı", "İi", "ıı") > votes("Ii"),
    isDecomposed: uncomposed.length > undecomposed.length,
    precomposed: [...new Set(uncomposed.join(""))].filter(
      (character) =>
        compose(character) !== character && occurrences(character) > occurrences(compose(character)),
    ),
  };
}

/** `examples` has one lemma for each word and tag, and a word's examples adjoin. */
export function entriesOf(examples: LemmaExample[], orthography: Orthography): Entries {
  const lowered = new Uint8Array(examples.length);
  const drops = new Int32Array(examples.length);
  const [endingTexts, endings] = numbered(
    examples.map(({ word, lemma }, entry) => {
      const asWritten = sharedLength(word, lemma);
      const kept = Math.max(asWritten, sharedLength(lowerCase(word, orthography), lemma));
      lowered[entry] = Number(kept > asWritten);
      drops[entry] = word.length - kept;
      return lemma.slice(kept);
    }),
  );
  const [tagNames, tags] = numbered(examples.map(({ tag }) => tag));
  const rows = groupBy(examples, ({ word }) => word);
  const words = rows.map(([{ word }]) => word);
  const sizes = Int32Array.from(rows, (row) => row.length);
  const casings = Uint8Array.from(examples, ({ lemma }) => casingOf(lemma));
  return { words, sizes, tagNames, tags, lowered, drops, endingTexts, endings, casings };
}

/** An entry's edit. */
export interface Use {
  key: string;
  edit: Candidate;
  /** Its index among the rules, if it is one. */
  rule?: number;
}

const nameOf = ({ removed, added, isInner }: Head): string => `${Number(isInner)}${removed}\t${added}`;
const removedBy = ({ key, edit }: Use): string => key.slice(key.length - edit.drop);

/** Also gives each use its `rule`. A word needs none to be its own lemma. */
export function rulesOf(uses: Use[]): Rules {
  const fitting = uses.filter(
    ({ key, edit }) => edit.lemma !== hashText(key) && edit.drop < key.length && edit.drop <= LONGEST_DROP,
  );
  const changing = fitting.filter(({ edit }) => edit.head !== NO_HEAD);
  const byHead = largestFirst(groupBy(changing, ({ edit }) => nameOf(edit.head)))
    .filter((group) => new Set(group.map(({ edit }) => edit.lemma)).size >= LEAST_HEAD_LEMMAS)
    .slice(0, MOST_HEADS);
  const rules = [fitting.filter(({ edit }) => edit.head === NO_HEAD), ...byHead].flatMap((group, head) =>
    groupBy(group, removedBy)
      .flatMap((rivals) => largestFirst(groupBy(rivals, ({ edit }) => edit.added)).slice(0, MOST_RIVALS))
      .map((own) => ({ head, own })),
  );
  for (const [rule, { own }] of rules.entries()) for (const use of own) use.rule = rule;
  const added = rules.map(({ own }) => own[0].edit.added);
  return {
    heads: byHead.map(([{ edit }]) => edit.head),
    completions: [...new Set(["", ...numbered(added)[0]])].slice(0, MOST_COMPLETIONS),
    headIndexes: Uint8Array.from(rules, ({ head }) => head),
    removed: rules.map(({ own }) => removedBy(own[0])),
    added,
    counts: Int32Array.from(rules, ({ own }) => own.length),
  };
}
