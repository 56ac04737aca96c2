import { compose } from "../../text/compose.ts";
import type { LanguagePack } from "../pack.ts";
import { Candidates, candidateFor } from "./candidates.ts";
import { stemOf } from "./edits.ts";
import { hashTag, type TagHashes } from "./hashes.ts";
import type { Entry } from "./lexicon.ts";
import type { LemmaModel } from "./model.ts";
import { Casing, casingOf, keyOf, type Orthography, recase, respell } from "./spelling.ts";

/** Of a key's entries, the one to follow. It has the coarse tag, and if possible the spelling and the other parts. */
function nearestOf(entries: Entry[], word: string, { coarse, parts }: TagHashes): Entry | undefined {
  let nearest: Entry | undefined;
  let highest = -1;
  for (const entry of entries) {
    if (entry.tagHashes.coarse !== coarse) continue;
    const shared = entry.tagHashes.parts.filter((part) => parts.includes(part)).length;
    const likeness = (entry.word === word ? parts.length + 1 : 0) + shared;
    if (likeness > highest) [nearest, highest] = [entry, likeness];
  }
  return nearest;
}

export class Lemmatizer {
  readonly #orthography: Orthography;
  readonly #candidates: Candidates;
  readonly #weights: Int8Array;

  /** `language` is the pack that the model was trained with. */
  constructor(model: LemmaModel, language?: LanguagePack) {
    this.#orthography = model.orthography;
    this.#candidates = new Candidates(model, language);
    this.#weights = new Int8Array(model.weights);
  }

  /** `tag` is the values of the other targets, as in training. The empty word has the lemma `_`. */
  lemmaOf(written: string, tag: string): string {
    if (written === "") return "_";
    const orthography = this.#orthography;
    const candidates = this.#candidates;
    const word = compose(written);
    const key = keyOf(word, orthography);
    const entries = candidates.lexicon.entriesOf(key);
    const own = entries.find((entry) => entry.tag === tag && entry.word === word);
    if (own) return own.lemma;

    const hashes = hashTag(tag);
    const nearest = nearestOf(entries, word, hashes);
    if (nearest?.word === word) return nearest.lemma;
    const wordCasing = word === key ? Casing.lower : casingOf(word);
    const edit = nearest
      ? candidateFor(key, nearest.lemma, orthography)
      : candidates.edits(key, wordCasing, hashes)[candidates.choices.best(this.#weights, 0)];

    const stem = stemOf(edit, key, word);
    const lemma = stem + edit.added;
    const stemCasing = wordCasing === Casing.lower ? wordCasing : casingOf(stem || word);
    candidates.casings(edit.lemma, lemma.length, stemCasing, hashes);
    const casing = candidates.choices.best(this.#weights, stemCasing);
    const isCased = casing === Casing.lower && stemCasing === Casing.lower;
    return respell(isCased ? lemma : recase(lemma, casing, orthography), orthography);
  }
}
