/**
 * The tokens of a block of XML: each word element is one, and the tokenizer finds those of the other text. An element
 * that holds a multiword token has each of its words, as it had when it was written.
 */
import type { Tokenizer } from "../../text/tokenizer.ts";
import { glance } from "../lines.ts";
import { type Tokens, tokenizeProse } from "../reading/document.ts";
import { WORD_FIELDS, type XmlOutline } from "./outline.ts";

/** What stands between the tags of a multiword token's words, as in `ADP+DET`. */
export const WORD_JOINER = "+";

export interface XmlTokens extends Tokens {
  /** [token] → its first word element, or -1. It is absent if no token has one. */
  elements?: number[];
}

/** `tagsOf` gives the tags that a word element comes with. One that is not a tag for each word keeps a token whole. */
export function tokensOf(
  tokenizer: Tokenizer,
  { prose, words, sentences }: XmlOutline,
  tagsOf: (element: number) => string[],
): XmlTokens {
  const found = tokenizeProse(tokenizer, prose);
  if (words.length === 0 && sentences.length === 0) return found;
  const { batch } = found;
  const [foundIds, foundStarts] = [batch.tokens, batch.sentenceStarts];
  const places: number[] = [];
  const elements: number[] = [];
  /** [token] → the tokenizer's token that it is, or else its text. */
  const origins: (number | string)[] = [];
  const starts: number[] = [];
  let [sentence, element] = [0, 0];

  function add(start: number, end: number, origin: number | string, word: number): void {
    const before = places.length > 0 ? places[places.length - 1] : -1;
    let opens = before < 0;
    for (; sentence < foundStarts.length - 1 && found.places[2 * foundStarts[sentence]] <= start; sentence++)
      opens ||= found.places[2 * foundStarts[sentence]] >= before;
    while (element < sentences.length && sentences[element + 1] < end) element += 2;
    if (opens && !(sentences[element] < before)) starts.push(origins.length);
    places.push(start, end);
    origins.push(origin);
    elements.push(word);
  }

  let token = 0;
  for (let at = 0; at <= words.length; at += WORD_FIELDS) {
    const [start, end] = at < words.length ? [words[at], words[at + 1]] : [prose.length, prose.length];
    for (; token < foundIds.length && found.places[2 * token + 1] <= start; token++)
      add(found.places[2 * token], found.places[2 * token + 1], token, -1);
    if (at === words.length) break;
    const first = token;
    while (token < foundIds.length && found.places[2 * token] <= end) token++;
    const count = token - first;
    const isFound = count > 0 && found.places[2 * first] === start && found.places[2 * token - 1] === end;
    const own = at / WORD_FIELDS;
    const last = origins.length - 1;
    if (words[at + 4] && elements[last] >= 0) {
      origins[last] = wordOf(last) + textOf(start, end);
      places[2 * last + 1] = end;
    } else if (isFound && (count === 1 || isMultiword(own, first, count))) {
      for (let each = first; each < token; each++)
        add(found.places[2 * each], found.places[2 * each + 1], each, own);
    } else add(start, end, textOf(start, end), own);
  }

  function isMultiword(own: number, first: number, count: number): boolean {
    const isContinued = words[WORD_FIELDS * (own + 1) + 4] === 1;
    const tagsFit = tagsOf(own).every((tag) => tag.split(WORD_JOINER).length === count);
    return !isContinued && found.partOf(first)?.words.length === count && tagsFit;
  }

  function textOf(start: number, end: number): string {
    return glance(prose.subarray(start, end)).replace(/[ \f]+/g, " ");
  }

  function wordOf(index: number): string {
    const origin = origins[index];
    return typeof origin === "string" ? origin : found.wordOf(origin);
  }

  const ids = tokenizer.words.idsOf(origins.filter((origin) => typeof origin === "string"));
  let next = 0;
  batch.words.load(origins.map((origin) => (typeof origin === "string" ? ids[next++] : foundIds[origin])));
  batch.starts.load([...starts, origins.length]);
  return {
    batch: batch.close(starts.length),
    places: new Int32Array(places),
    wordOf,
    partOf: (index) => {
      const origin = origins[index];
      return typeof origin === "string" ? undefined : found.partOf(origin);
    },
    elements,
  };
}
