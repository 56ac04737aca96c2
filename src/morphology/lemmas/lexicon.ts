/** The training words with their lemmas, and what they say about the lemmas of other words. */
import { compose } from "../../text/compose.ts";
import { Counts, hashPart, hashTag, hashText, join, type TagHashes } from "./hashes.ts";
import type { Entries } from "./model.ts";
import { keyOf, lowerCase, type Orthography } from "./spelling.ts";

export interface Entry {
  word: string;
  tag: string;
  tagHashes: TagHashes;
  lemma: string;
}

/** It is built from hashes, with no string for a word, so that it opens quickly. */
export class Lexicon {
  readonly #entries: Entries;
  readonly #orthography: Orthography;
  readonly #tagHashes: TagHashes[];
  /** The words' keys, joined by spaces, and [word] → where its own starts. */
  readonly #keys: string;
  readonly #keyStarts: Int32Array;
  /** [word] → its first entry. */
  readonly #firstEntries: Int32Array;
  /** [slot of a key] → its last word, and [word] → the one before it in that slot. -1 ends the chain. */
  readonly #lastWords: Int32Array;
  readonly #earlierWords: Int32Array;
  /** [entry] → the hash of its lemma's key. */
  readonly #lemmas: Int32Array;
  /** How many entries have a lemma's key: in all, with each coarse tag, and in each casing. */
  readonly #counts: Counts;
  /** [slot of a stem] → a bit for each completion that makes it a lemma. */
  readonly #completing: Int32Array;

  constructor(entries: Entries, completions: string[], orthography: Orthography) {
    const { words, sizes, tags, drops, endings } = entries;
    const endingKeys = entries.endingTexts.map((ending) => keyOf(compose(ending), orthography));
    const keys = keyOf(words.join(" "), orthography);
    const slotCount = 2 << (32 - Math.clz32(words.length));
    this.#entries = entries;
    this.#orthography = orthography;
    this.#tagHashes = entries.tagNames.map(hashTag);
    this.#keys = keys;
    this.#keyStarts = new Int32Array(words.length);
    this.#firstEntries = new Int32Array(words.length);
    this.#lastWords = new Int32Array(slotCount).fill(-1);
    this.#earlierWords = new Int32Array(words.length);
    this.#lemmas = new Int32Array(tags.length);
    this.#counts = new Counts(3 * tags.length);
    this.#completing = new Int32Array(slotCount);
    for (let word = 0, start = 0, entry = 0; word < words.length; word++) {
      const end = start + words[word].length;
      const slot = this.#slotOf(hashPart(keys, start, end));
      this.#keyStarts[word] = start;
      this.#firstEntries[word] = entry;
      this.#earlierWords[word] = this.#lastWords[slot];
      this.#lastWords[slot] = word;
      for (const next = entry + sizes[word]; entry < next; entry++) {
        const ending = endingKeys[endings[entry]];
        this.#lemmas[entry] = hashText(ending, hashPart(keys, start, end - drops[entry]));
        if (this.countOf(this.#lemmas[entry]) === 0)
          this.#addStems(keys.slice(start, end - drops[entry]) + ending, completions);
        this.count(entry, 1);
      }
      start = end + 1;
    }
  }

  /** The entries of the words that have this key, in their order. */
  entriesOf(key: string): Entry[] {
    const { words, sizes, tagNames, tags, lowered, drops, endingTexts, endings } = this.#entries;
    const found: Entry[] = [];
    for (let at = this.#lastWords[this.#slotOf(hashText(key))]; at >= 0; at = this.#earlierWords[at]) {
      const word = words[at];
      if (word.length !== key.length || !this.#keys.startsWith(key, this.#keyStarts[at])) continue;
      for (let entry = this.#firstEntries[at] + sizes[at] - 1; entry >= this.#firstEntries[at]; entry--) {
        const start = lowered[entry] ? lowerCase(word, this.#orthography) : word;
        const lemma = start.slice(0, word.length - drops[entry]) + endingTexts[endings[entry]];
        found.push({ word, tag: tagNames[tags[entry]], tagHashes: this.#tagHashes[tags[entry]], lemma });
      }
    }
    return found.reverse();
  }

  /** Training takes a word's entries out of the counts while it learns from that word, as if it were new. */
  count(entry: number, change: number): void {
    const { tags, casings } = this.#entries;
    const lemma = this.#lemmas[entry];
    this.#counts.add(lemma, change);
    this.#counts.add(join(lemma, this.#tagHashes[tags[entry]].coarse), change);
    this.#counts.add(join(lemma, casings[entry]), change);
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

  #slotOf(hash: number): number {
    return join(0, hash) & (this.#completing.length - 1);
  }

  #addStems(lemmaKey: string, completions: string[]): void {
    const last = lemmaKey.charCodeAt(lemmaKey.length - 1);
    for (let bit = 0; bit < completions.length; bit++) {
      const ending = completions[bit];
      if (ending === "" || (ending.charCodeAt(ending.length - 1) === last && lemmaKey.endsWith(ending)))
        this.#completing[this.#slotOf(hashPart(lemmaKey, 0, lemmaKey.length - ending.length))] |= 1 << bit;
    }
  }
}
