import { compose } from "../../text/compose.ts";
import type { LanguagePack } from "../pack.ts";
import { Candidates } from "./candidates.ts";
import { type Edit, editBetween, stemOf } from "./edits.ts";
import { hashTag, hashText, type TagHashes } from "./hashes.ts";
import type { Entry } from "./lexicon.ts";
import type { LemmaModel } from "./model.ts";
import { casingOf, keyOf, lowerCase, type Orthography, recase, respell } from "./spelling.ts";

/** Of a key's entries, the one to follow. It has the coarse tag, and if possible the spelling and the other parts. */
function nearestOf(row: Entry[], word: string, { coarse, parts }: TagHashes): Entry | undefined {
  let nearest: Entry | undefined;
  let highest = -1;
  for (const entry of row) {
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
    const row = candidates.lexicon.rows.get(key);
    const own = row?.find((entry) => entry.tag === tag && entry.word === word);
    if (own) return own.lemma;

    const hashes = hashTag(tag);
    const nearest = row && nearestOf(row, word, hashes);
    if (nearest?.word === word) return nearest.lemma;
    let edit: Edit;
    if (nearest) {
      const lemma = lowerCase(compose(nearest.lemma), orthography);
      edit = editBetween(key, keyOf(lemma, orthography), lemma);
    } else edit = candidates.edits(key, casingOf(word), hashes)[candidates.choices.best(this.#weights, 0)];

    const stem = stemOf(edit, key, word);
    const lemma = stem + edit.added;
    const casing = casingOf(stem || word);
    candidates.casings(hashText(keyOf(lemma, orthography)), lemma.length, casing, hashes);
    return respell(recase(lemma, candidates.choices.best(this.#weights, casing), orthography), orthography);
  }
}
