/** What CoNLL-U says of running text: `# text`, SpaceAfter, ranges of words, and `# newpar` or `# newdoc`. */
import type { Sentences } from "../corpus/corpus.ts";
import { StringInterner } from "../corpus/interner.ts";
import { blankSpacing, Flag, type Spacing, touchesNextToken, writtenTokens } from "../corpus/spacing.ts";

const TEXT = /^#\s*text\s*=/;
const PARAGRAPH = /^#\s*new(par|doc)\b/;
const RANGE = /^\s*(\d+)-(\d+)\s*$/;
const NO_SPACE = /(?:^|\|)SpaceAfter=No\s*(?:\||$)/;
const SPACES = /\s*/y;

/** The cell of a row that has at least so many. A column that the file lacks is -1. */
function cellOf(row: string, column: number): string {
  let start = 0;
  for (let passed = 0; passed < column; passed++) start = row.indexOf("\t", start) + 1;
  const end = row.indexOf("\t", start);
  return column < 0 ? "" : row.slice(start, end < 0 ? row.length : end);
}

/** Takes the spaces within a sentence from its text, unless that is not made of its tokens. */
function followText(corpus: Sentences & { spacing: Spacing }, sentence: number, text: string): void {
  const { flags } = corpus.spacing;
  const written = writtenTokens(corpus, sentence);
  const touching: boolean[] = [];
  let at = 0;
  for (const token of written) {
    if (!text.startsWith(token.text, at)) return;
    at += token.text.length;
    SPACES.lastIndex = at;
    SPACES.test(text);
    touching.push(SPACES.lastIndex === at);
    at = SPACES.lastIndex;
  }
  for (let index = 0; index + 1 < written.length; index++) {
    const last = written[index].end - 1;
    flags[last] = (flags[last] & ~Flag.touchesNext) | (touching[index] ? Flag.touchesNext : 0);
  }
}

/** `block` is what the reader made of these lines, which are therefore sound. `names` are the columns'. */
export function readSpacing(lines: readonly string[], names: readonly string[], block: Sentences): Spacing {
  const { tokens, sentenceStarts } = block;
  const [id, form, misc] = ["ID", "FORM", "MISC"].map((name) => names.indexOf(name));
  const multiwords = new StringInterner();
  const spacing = { ...blankSpacing(tokens.length), multiwords: multiwords.strings };
  const { flags, multiwordIds } = spacing;
  const texts = new Map<number, string>();
  let [token, sentence] = [0, 0];
  for (const line of lines) {
    if (!line.includes("\t") || (line[0] === "#" && id === 0)) {
      if (TEXT.test(line)) texts.set(token, line.replace(TEXT, "").trim());
      if (PARAGRAPH.test(line)) flags[token] |= Flag.opensParagraph;
      continue;
    }
    const number = cellOf(line, id);
    if (number.includes(".") || line.trim() === "") continue;
    while (token >= sentenceStarts[sentence + 1]) sentence++;
    const range = number.includes("-") ? RANGE.exec(number) : null;
    const last = range ? token + Number(range[2]) - Number(range[1]) : token;
    // A range that its sentence cannot fill, or that lies within another, says nothing.
    if (range && !(token < last && last < sentenceStarts[sentence + 1])) continue;
    if (range && (flags[token] | flags[token - 1]) & Flag.sharesToken) continue;
    if (line.includes("SpaceAfter=No") && NO_SPACE.test(cellOf(line, misc))) flags[last] |= Flag.touchesNext;
    if (!range) token++;
    else multiwordIds[token] = multiwords.add(cellOf(line, form));
    for (let word = token; word < last; word++) flags[word] |= Flag.sharesToken | Flag.touchesNext;
  }
  const corpus = { ...block, spacing };
  for (const [index, start] of sentenceStarts.entries()) {
    const text = texts.get(start);
    if (text !== undefined && start < tokens.length) followText(corpus, index, text);
  }
  return spacing;
}

/**
 * The spacing of a whole corpus, from [file][block] → that block's and its first token. A file with a space after
 * every token, even in its `# text`, has lost its spacing.
 */
export function joinSpacings(files: readonly (readonly [Spacing, number])[][], tokenCount: number): Spacing {
  const { flags, multiwordIds } = blankSpacing(tokenCount);
  const multiwords = new StringInterner();
  for (const blocks of files) {
    const recorded = blocks.some(([block]) => block.flags.some(touchesNextToken)) ? Flag.isRecorded : 0;
    for (const [block, first] of blocks) {
      for (let token = 0; token < block.flags.length; token++) {
        const own = block.multiwordIds[token];
        flags[first + token] = block.flags[token] | recorded;
        if (own >= 0) multiwordIds[first + token] = multiwords.add(block.multiwords[own]);
      }
    }
  }
  return { flags, multiwordIds, multiwords: multiwords.strings };
}
