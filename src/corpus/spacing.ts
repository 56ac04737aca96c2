/** How a corpus's words stood in running text. A multiword token, such as "del", is written as one and has several words. */
import type { Sentences } from "./corpus.ts";

/** The bits of `Spacing.flags`. */
export const Flag = {
  /** No space follows it. */
  touchesNext: 1,
  /** The next word is in the same multiword token. */
  sharesToken: 2,
  opensParagraph: 4,
  /** Its file says where the spaces are. Otherwise they are taken to be everywhere. */
  isRecorded: 8,
} as const;

export interface Spacing {
  /** [token] → bits of Flag. */
  flags: Uint8Array;
  /** [token] → index into `multiwords` if it is the first word of one, and else -1. */
  multiwordIds: Int32Array;
  /** The multiword tokens, as written. */
  multiwords: string[];
}

/** A token as written, and the corpus's tokens that are its words. */
export interface WrittenToken {
  text: string;
  first: number;
  end: number;
}

export type SpacedSentences = Sentences & { spacing?: Spacing };

/** The spacing of text that says nothing of it. */
export function blankSpacing(tokenCount: number): Spacing {
  return {
    flags: new Uint8Array(tokenCount),
    multiwordIds: new Int32Array(tokenCount).fill(-1),
    multiwords: [],
  };
}

/** The spacing of the chosen sentences, which have `tokenCount` tokens. */
export function selectSpacing(
  spacing: Spacing,
  starts: Int32Array,
  chosen: ArrayLike<number>,
  tokenCount: number,
): Spacing {
  const selected = { ...blankSpacing(tokenCount), multiwords: spacing.multiwords };
  for (let index = 0, at = 0; index < chosen.length; index++) {
    const [from, to] = [starts[chosen[index]], starts[chosen[index] + 1]];
    selected.flags.set(spacing.flags.subarray(from, to), at);
    selected.multiwordIds.set(spacing.multiwordIds.subarray(from, to), at);
    at += to - from;
  }
  return selected;
}

export function writtenTokens(corpus: SpacedSentences, sentence: number): WrittenToken[] {
  const { types, tokens, sentenceStarts, spacing } = corpus;
  const written: WrittenToken[] = [];
  for (let first = sentenceStarts[sentence], end = first; first < sentenceStarts[sentence + 1]; first = end) {
    end++;
    while ((spacing?.flags[end - 1] ?? 0) & Flag.sharesToken) end++;
    const multiword = spacing?.multiwords[spacing.multiwordIds[first]];
    written.push({ text: multiword ?? types.columns[0][tokens[first]], first, end });
  }
  return written;
}

/** Whether a word's flags say that its token ends with it, and that no space follows. */
export function touchesNextToken(flags: number): boolean {
  return (flags & (Flag.touchesNext | Flag.sharesToken)) === Flag.touchesNext;
}

/** Whether most tokens touch the next, as in Chinese and Thai. */
export function isUnspaced({ flags }: Spacing): boolean {
  return 2 * flags.filter(touchesNextToken).length > flags.length;
}

/**
 * The running text of a corpus: its sentences, and what stands between each and the one before. That is a blank
 * line before a paragraph, and else a space, which only a script without spaces may leave out.
 */
export function sentenceTexts(corpus: SpacedSentences): { gap: string; text: string }[] {
  const { sentenceStarts, spacing } = corpus;
  const has = (token: number, bit: number): boolean => ((spacing?.flags[token] ?? 0) & bit) !== 0;
  const mayTouch = spacing !== undefined && isUnspaced(spacing);
  return Array.from(sentenceStarts.subarray(0, -1), (start, sentence) => {
    let text = "";
    for (const { text: token, first } of writtenTokens(corpus, sentence))
      text += first === start || has(first - 1, Flag.touchesNext) ? token : ` ${token}`;
    if (has(start, Flag.opensParagraph)) return { gap: "\n\n", text };
    return { gap: mayTouch && has(start - 1, Flag.touchesNext) ? "" : " ", text };
  });
}

export function runningText(corpus: SpacedSentences): string {
  return sentenceTexts(corpus)
    .map(({ gap, text }) => gap + text)
    .join("")
    .trimStart();
}
