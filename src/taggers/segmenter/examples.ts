/** What a corpus teaches of cutting text: labelled fragments, and tokens with their words. */

import { cuttingOf } from "../../corpus/alignment.ts";
import { CorpusBuilder } from "../../corpus/builder.ts";
import { type Corpus, sentenceCount } from "../../corpus/corpus.ts";
import { blankSpacing, Flag, sentenceTexts, touchesNextToken, writtenTokens } from "../../corpus/spacing.ts";
import type { Exports } from "../../generated/segmenting.ts";
import { binary } from "../../generated/segmenting.ts";
import type { SplitExample } from "../../morphology/multiwords/trainer.ts";
import type { Region } from "../../runtime/arena.ts";
import type { Conventions } from "../../text/conventions.ts";
import { Tokenizer } from "../../text/tokenizer.ts";
import type { Batch } from "../../words/batch.ts";
import { WordStore } from "../../words/store.ts";
import { bindKernels } from "../tagging/bind-kernels.ts";
import { columnsOf } from "./entries.ts";
import { COLUMN_COUNT, LABEL_NAMES, Label } from "./model.ts";

const PARAGRAPH_SENTENCES = 8;
const ENDS_IN_STOP = /\p{Sentence_Terminal}\P{L}*$/u;
const OPENING_MARK = /^[\p{Ps}\p{Pi}¿¡]$/u;
const CLOSING_MARKS = /^[\p{Term}\p{Pe}\p{Pf}"…]+$/u;
const ENDS_IN_LETTER = /[\p{L}\p{M}]$/u;
const STARTS_WITH_SPACED_LETTER =
  /^(?![\p{scx=Hani}\p{scx=Hira}\p{scx=Kana}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}])[\p{L}\p{M}]/u;

/** Its tokens are fragments, and its sentences paragraphs. */
class FragmentCutter extends Tokenizer {
  readonly #kernels: Exports;
  readonly #labels: Region<Int32Array>;

  constructor(words: WordStore, conventions: Partial<Conventions>) {
    super(words, conventions);
    this.#kernels = bindKernels(binary, words);
    this.#labels = words.arena.region(Int32Array);
    this.addRuns = this.#kernels.addFragments;
  }

  /** [fragment] → what the rules would end there. */
  verdictsOn(batch: Batch): Int32Array {
    this.#labels.reserve(batch.tokenCount).view.fill(Label.asRules);
    this.#kernels.resolveLabels(batch.words.pointer, this.#labels.pointer, batch.tokenCount);
    return batch.copyOf(this.#labels);
  }
}

/**
 * The corpus's text, in paragraphs of a few sentences. Some corpora have no paragraphs, and in others every sentence
 * is one, so a corpus's own are kept only where no stop shows the end.
 */
function trainingText(corpus: Corpus): string {
  const sentences = sentenceTexts(corpus);
  const parts = sentences.map(({ gap, text }, index) => {
    if (index % PARAGRAPH_SENTENCES === 0) return `\n\n${text}`;
    const followsStop = ENDS_IN_STOP.test(sentences[index - 1].text.slice(-8));
    // Without spaces between words, there may or may not be one after a stop.
    return (followsStop && gap !== " " ? (gap === "" && index % 2 ? "" : " ") : gap) + text;
  });
  return parts.join("");
}

/**
 * For a corpus that has lost its spacing. In every other sentence, punctuation is put against its word as writers
 * do, so that the model meets it both ways.
 */
export function withLikelySpacing(corpus: Corpus): Corpus {
  const { types, tokens, sentenceStarts: starts, spacing = blankSpacing(tokens.length) } = corpus;
  const flags = spacing.flags.slice();
  for (let sentence = 0; sentence < sentenceCount(corpus); sentence += 2) {
    for (let token = starts[sentence], isQuoted = false; token < starts[sentence + 1]; token++) {
      const word = types.columns[0][tokens[token]];
      if (word === '"') isQuoted = !isQuoted;
      if (word === '"' ? isQuoted : OPENING_MARK.test(word)) flags[token] |= Flag.touchesNext;
      else if (token > starts[sentence] && CLOSING_MARKS.test(word)) flags[token - 1] |= Flag.touchesNext;
    }
  }
  return { ...corpus, spacing: { ...spacing, flags } };
}

export interface Fragments {
  corpus: Corpus;
  /** Whether a token holds a space. */
  joinsRuns: boolean;
}

/** `spell` is the model's normalisation. */
export function fragmentsOf(
  corpus: Corpus,
  conventions: Partial<Conventions>,
  spell: (text: string) => string,
): Fragments {
  const { tokens, sentences, characters } = cuttingOf(corpus);
  /** [place] → what ends there. */
  const labels = new Uint8Array(characters.length + 1);
  for (const { end } of tokens) labels[end] = Label.token;
  for (const { end } of sentences) labels[end] = Label.sentence;

  const words = new WordStore(spell);
  const builder = new CorpusBuilder(COLUMN_COUNT);
  for (const name of LABEL_NAMES) builder.labelOf(name);
  const typeOf = words.memo((row) =>
    builder.types.addRow(columnsOf(words, row).map((word) => words.textOf(word))),
  );
  const text = trainingText(corpus);
  let [place, joinsRuns] = [0, false];
  const cutter = new FragmentCutter(words, conventions);
  cutter.split(text, (batch) => {
    const starts = new Set(batch.sentenceStarts);
    const types = batch.tokens.map(typeOf);
    const verdicts = cutter.verdictsOn(batch);
    return (_text, start, end, fragment) => {
      if (starts.has(fragment)) builder.endSentence();
      place += end - start;
      const isRunEnd = end === text.length || /\s/.test(text[end]);
      const agrees = !isRunEnd && labels[place] === verdicts[fragment];
      builder.add(types[fragment], agrees ? Label.asRules : labels[place]);
      joinsRuns ||= isRunEnd && labels[place] === Label.nothing;
    };
  });
  return { corpus: builder.finish(), joinsRuns };
}

/** Whether two tokens that touch meet within a fragment, where no label can part them. */
function meetInFragment(first: string, second: string): boolean {
  return ENDS_IN_LETTER.test(first.slice(-2)) && STARTS_WITH_SPACED_LETTER.test(second);
}

/** A corpus's tokens with their words. Tokens that meet within a fragment are one example, to be split like words. */
export function* splitExamplesOf(corpus: Corpus): Generator<SplitExample> {
  const { types, tokens, labels, spacing } = corpus;
  for (let sentence = 0; sentence < sentenceCount(corpus); sentence++) {
    let example: SplitExample | undefined;
    for (const { text, first, end } of writtenTokens(corpus, sentence)) {
      if (example && touchesNextToken(spacing?.flags[first - 1] ?? 0) && meetInFragment(example.text, text)) {
        example.text += text;
        example.areTokens = true;
      } else {
        if (example) yield example;
        example = { text, words: [], tags: [], areTokens: false };
      }
      for (let token = first; token < end; token++) {
        example.words.push(types.columns[0][tokens[token]]);
        example.tags.push(labels[token] + 1);
      }
    }
    if (example) yield example;
  }
}
