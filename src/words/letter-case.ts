/** Each token's letter case, and its small letters where capitals are only a style. See assembly/words/letter-case.ts. */
import { structs } from "../generated/tagging.ts";
import type { Region } from "../runtime/arena.ts";
import { Batch } from "./batch.ts";
import type { WordStore } from "./store.ts";

const CASES = ["-", "a", "Aa", "AA"];
const SETTINGS = [...[...CASES, "start"].map((before) => `mixed ${before}`), "lower", "title", "upper"];

/** The values of the column that gives a token's case. */
const CASE_NAMES = SETTINGS.flatMap((setting) => CASES.map((own) => `${setting} ${own}`));

/** JavaScript gives the Turkish İ a second dot. */
export function lowerCase(word: string): string {
  return word.toLowerCase().replaceAll("i\u0307", "i");
}

/** What all the cases of a word have in common. Capitals do not tell ß from ss or ı from i, and Greek ones lack accents. */
export function foldCase(word: string): string {
  const lower = lowerCase(word.toUpperCase());
  if (!/\p{Script=Greek}/u.test(lower)) return lower;
  return lower.normalize("NFD").replace(/(?<=\p{Script=Greek})\p{M}+/gu, "");
}

/** A word in small letters: a listed spelling, if that agrees with those of its letters that are small already. */
function smallLetters(word: string, byFold: ReadonlyMap<string, string>): string {
  const listed = byFold.get(foldCase(word));
  return listed?.endsWith(word.replace(/^\P{Ll}+/u, "")) ? listed : lowerCase(word);
}

export class Caser {
  /** For the last batch, [token] → one of CASE_NAMES, as a word. */
  readonly cases: Region<Int32Array>;
  readonly #respelled: Batch;
  readonly #words: WordStore;
  readonly #pointer: number;
  readonly #names: () => number;

  /** It adds a field to the store. `spellings` are the words in small letters that differ from their folded forms. */
  constructor(words: WordStore, spellings: readonly string[]) {
    let byFold: Map<string, string> | undefined;
    this.#respelled = new Batch(words);
    this.cases = words.arena.region(Int32Array);
    this.#words = words;
    this.#names = words.pin(CASE_NAMES);
    this.#pointer = words.arena.struct(structs.Caser, {
      words,
      field: words.addField(),
      smallWord: words.addQuestion((word) => {
        byFold ??= new Map(spellings.map((spelling) => [foldCase(spelling), spelling]));
        return words.idsOf([smallLetters(word, byFold)])[0];
      }),
    }).pointer;
  }

  /** The batch as it is to be read. */
  read({ words, starts, sentenceCount, tokenCount, allowed }: Batch): Batch {
    const respelled = this.#respelled;
    respelled.starts.reserve(sentenceCount + 1).view.set(starts.view.subarray(0, sentenceCount + 1));
    respelled.close(sentenceCount).allowed = allowed;
    this.#words.kernels.readCases(
      this.#pointer,
      words.pointer,
      starts.pointer,
      sentenceCount,
      this.#names(),
      respelled.words.reserve(tokenCount).pointer,
      this.cases.reserve(tokenCount).pointer,
    );
    return respelled;
  }
}
