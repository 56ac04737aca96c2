/** The training words with their lemmas, and what they say about the lemmas of other words. */
import { compose } from "../../text/compose.ts";
import { Counts, hashTag, hashText, join, type TagHashes } from "./hashes.ts";
import type { Entries } from "./model.ts";
import { casingOf, keyOf, lowerCase, type Orthography } from "./spelling.ts";

export interface Entry {
  word: string;
  tag: string;
  tagHashes: TagHashes;
  lemma: string;
  /** Of the lemma's key. */
  lemmaHash: number;
  lemmaCasing: number;
}

export class Lexicon {
  /** Key → its entries. */
  readonly rows = new Map<string, Entry[]>();
  /** How many entries have a lemma's key: in all, with each coarse tag, and in each casing. */
  readonly #counts: Counts;
  /** [hash of a stem, modulo the length] → a bit for each completion that makes it a lemma. */
  readonly #completing: Int32Array;

  constructor(entries: Entries, completions: string[], orthography: Orthography) {
    const { words, sizes, tagNames, tags, lowered, drops, endingTexts, endings } = entries;
    const hashes = tagNames.map(hashTag);
    this.#counts = new Counts(3 * tags.length);
    this.#completing = new Int32Array(2 << (32 - Math.clz32(tags.length)));
    for (let index = 0, at = 0; index < words.length; index++) {
      const word = words[index];
      const key = keyOf(word, orthography);
      const row = this.rows.get(key) ?? [];
      if (row.length === 0) this.rows.set(key, row);
      for (const end = at + sizes[index]; at < end; at++) {
        const start = lowered[at] ? lowerCase(word, orthography) : word;
        const lemma = start.slice(0, word.length - drops[at]) + endingTexts[endings[at]];
        const lemmaKey = lemma === word ? key : keyOf(compose(lemma), orthography);
        const entry = {
          word,
          tag: tagNames[tags[at]],
          tagHashes: hashes[tags[at]],
          lemma,
          lemmaHash: hashText(lemmaKey),
          lemmaCasing: casingOf(lemma),
        };
        if (this.countOf(entry.lemmaHash) === 0) this.#addStems(lemmaKey, completions);
        row.push(entry);
        this.count(entry, 1);
      }
    }
  }

  /** Training takes a word's entries out of the counts while it learns from that word, as if it were new. */
  count({ tagHashes, lemmaHash, lemmaCasing }: Entry, change: number): void {
    this.#counts.add(lemmaHash, change);
    this.#counts.add(join(lemmaHash, tagHashes.coarse), change);
    this.#counts.add(join(lemmaHash, lemmaCasing), change);
  }

  /** How many entries have the lemma whose key has this hash. */
  countOf(lemma: number): number {
    return this.#counts.get(lemma);
  }

  /** Likewise, of those with a coarse tag's hash or with a casing. */
  countWith(lemma: number, trait: number): number {
    return this.#counts.get(join(lemma, trait));
  }

  /** A bit for each completion that may make a known lemma of the stem with this hash. No other does. */
  completionsOf(stem: number): number {
    return this.#completing[this.#slotOf(stem)];
  }

  #slotOf(stem: number): number {
    return join(0, stem) & (this.#completing.length - 1);
  }

  #addStems(lemmaKey: string, completions: string[]): void {
    const last = lemmaKey.charCodeAt(lemmaKey.length - 1);
    for (let bit = 0; bit < completions.length; bit++) {
      const ending = completions[bit];
      if (ending === "" || (ending.charCodeAt(ending.length - 1) === last && lemmaKey.endsWith(ending)))
        this.#completing[this.#slotOf(hashText(lemmaKey.slice(0, lemmaKey.length - ending.length)))] |=
          1 << bit;
    }
  }
}
