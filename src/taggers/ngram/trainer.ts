/** A back-off chain of look-up tables, with NLTK's ties and pruning. */
import * as v from "valibot";
import { type Corpus, UNLABELLED } from "../../corpus/corpus.ts";
import { StringInterner } from "../../corpus/interner.ts";
import { PairTable } from "../../corpus/pair-table.ts";
import { InputError } from "../../errors.ts";
import { normalizePattern } from "../../morphology/normalize-pattern.ts";
import { compilePattern, type Pattern } from "../../morphology/pack.ts";
import { countWordTags, lookUp, rankLabels } from "../counting/count-word-tags.ts";
import { KHASI_PSEUDO_WORDS, PSEUDO_WORD_OPTIONS, wordMappingOf } from "../counting/pseudo-words.ts";
import type { OptionsOf, Setting, Trained, Trainer, TrainingContext } from "../fitting/trainer.ts";
import { count, flag, name, schemaOf, someOf, text } from "../options/schema.ts";
import { historyFactorsOf, isAffixLink, LEAST_STEM, lastResortOf } from "./contexts.ts";
import { LEARNED_LINKS, type Link, type LinkName, type NgramModel } from "./model.ts";

function withLink(...wanted: string[]): Pick<Setting, "needs"> {
  const isMet = ({ links }: { links?: unknown }): boolean =>
    wanted.some((link) => (links as string[]).includes(link));
  return { needs: [`${wanted.join(" or ")} among the links`, isMet] };
}

const schema = schemaOf({
  links: v.optional(someOf([...LEARNED_LINKS, "patterns"], "the links of the chain"), [
    "trigram",
    "bigram",
    "unigram",
    "suffix",
    "patterns",
  ]),
  cutoff: v.optional(
    count("keep a context only if its tag was seen more often than this", withLink(...LEARNED_LINKS)),
    0,
  ),
  affixLength: v.optional(count("code points in an affix", withLink("suffix", "prefix")), 3),
  patterns: v.optional(
    text("a regular expression and a tag on each line", { usual: "the language's", ...withLink("patterns") }),
  ),
  defaultTag: v.optional(name("the tag when no link answers", { usual: "the commonest" })),
  backward: v.optional(flag("tag from the end of the sentence", withLink("trigram", "bigram")), false),
  ...PSEUDO_WORD_OPTIONS,
});

type NgramOptions = OptionsOf<typeof schema>;

/** In a history, an unlabelled token. It is so far below 0 that any history that holds it is negative. */
const GAP = -(2 ** 31);

const KHASI_PATTERNS = "[Jj]ing|[Nn]ong|[Mm]aw N_NN\n[Pp]yn|[Ïï]a. V_VM";

function parsePatterns(text: string, { spell }: TrainingContext): Pattern[] {
  return text.split(/\r\n?|\n/).flatMap((line, index) => {
    if (line.trim() === "") return [];
    const [, written, tag] = /^(.*\S)\s+(\S+)$/.exec(line.trim()) ?? [];
    const place = { file: "patterns", line: index + 1 };
    if (!tag) throw new InputError("expected a regular expression, a space and a tag", place);
    try {
      new RegExp(written, "u");
    } catch (cause) {
      throw new InputError((cause as Error).message, place);
    }
    return [{ pattern: normalizePattern(written, spell), tag }];
  });
}

/** The commonest label of the tokens whose word is chosen, if any is. */
function commonestLabel(
  { types, tokens, labels }: Corpus,
  isChosen: (word: string) => boolean,
): number | undefined {
  const groups = types.columns[0].map((word) => (isChosen(word) ? 0 : -1));
  return rankLabels(lookUp(groups, tokens), labels, 1).labels[0];
}

/** A pattern written for another tagset gets the commonest tag of the training words that it matches. */
function labelPatterns(corpus: Corpus, patterns: Pattern[]): NgramModel["patterns"] {
  return patterns.flatMap(({ pattern, tag }) => {
    if (corpus.labelNames.includes(tag)) return [{ pattern, label: corpus.labelNames.indexOf(tag) }];
    const expression = compilePattern(pattern);
    const label = commonestLabel(corpus, (word) => expression.test(word));
    return label === undefined ? [] : [{ pattern, label }];
  });
}

/** [type] → the number of its affix, or -1 if too little of it would be left over. */
function numberAffixes(name: LinkName, words: string[], length: number, affixes: StringInterner): number[] {
  return words.map((word) => {
    const letters = [...word];
    if (letters.length < length + LEAST_STEM) return -1;
    const start = name === "prefix" ? 0 : letters.length - length;
    return affixes.add(letters.slice(start, start + length).join(""));
  });
}

/** [token] → the number in `table` of its key with its gold history, or -1 if it lacks either, or a label. */
function numberContexts(
  name: LinkName,
  { labels, sentenceStarts }: Corpus,
  keys: Int32Array,
  backward: boolean,
  table: PairTable,
): Int32Array {
  const [beforeLastFactor, lastFactor] = historyFactorsOf(name);
  const contexts = new Int32Array(keys.length).fill(-1);
  for (let sentence = 1; sentence < sentenceStarts.length; sentence++) {
    const start = sentenceStarts[sentence - 1];
    const end = sentenceStarts[sentence];
    for (let step = start, beforeLast = -1, last = -1; step < end; step++) {
      const token = backward ? start + end - 1 - step : step;
      const history = (beforeLast + 1) * beforeLastFactor + (last + 1) * lastFactor;
      beforeLast = last;
      last = labels[token] === UNLABELLED ? GAP : labels[token];
      if (last !== GAP && history >= 0 && keys[token] >= 0) contexts[token] = table.add(keys[token], history);
    }
  }
  return contexts;
}

/**
 * Keeps the contexts whose commonest tag was seen more than `cutoff` times, and in which the rest of the chain
 * makes a mistake. `answers` is [token] → what the rest says given the gold history; this link's are written to it.
 */
function learnLink(
  name: LinkName,
  corpus: Corpus,
  rows: Int32Array,
  answers: Int32Array,
  { cutoff, affixLength, backward }: NgramOptions,
): Link {
  const { types, tokens, labels } = corpus;
  const affixes = new StringInterner();
  const keys = isAffixLink(name)
    ? lookUp(numberAffixes(name, types.columns[0], affixLength, affixes), tokens)
    : rows;
  const table = new PairTable(tokens.length >> 2);
  const contexts = numberContexts(name, corpus, keys, backward, table);
  const ranked = rankLabels(contexts, labels, table.size);
  const isKept = new Uint8Array(table.size);
  for (let token = 0; token < tokens.length; token++) {
    const context = contexts[token];
    if (context >= 0 && answers[token] !== labels[token] && ranked.counts[ranked.starts[context]] > cutoff)
      isKept[context] = 1;
  }
  for (let token = 0; token < tokens.length; token++) {
    if (contexts[token] >= 0 && isKept[contexts[token]])
      answers[token] = ranked.labels[ranked.starts[contexts[token]]];
  }
  const keep = (values: Int32Array): Int32Array =>
    values.subarray(0, table.size).filter((_, context) => isKept[context]);
  return {
    name,
    keys: keep(table.firsts),
    histories: keep(table.seconds),
    labels: Uint16Array.from(keep(ranked.starts), (entry) => ranked.labels[entry]),
    affixes: affixes.strings,
  };
}

function train(corpus: Corpus, options: NgramOptions, context: TrainingContext): Trained<NgramModel> {
  const { links: names, defaultTag, affixLength, backward } = options;
  const { wordTags, rows } = countWordTags(corpus, wordMappingOf(options, context));
  const labels = new StringInterner(corpus.labelNames);
  const written =
    options.patterns === undefined ? context.language?.patterns : parsePatterns(options.patterns, context);
  const ending = {
    patterns: labelPatterns(corpus, (names.includes("patterns") && written) || []),
    defaultLabel: defaultTag ? labels.add(defaultTag) : (commonestLabel(corpus, () => true) ?? 0),
  };
  const answers = lookUp(corpus.types.columns[0].map(lastResortOf(ending)), corpus.tokens);
  const links = LEARNED_LINKS.filter((name) => names.includes(name))
    .reverse()
    .map((name) => learnLink(name, corpus, rows, answers, options))
    .reverse();
  const chain = { wordTags, backward, affixLength, links, ...ending };
  return { model: { kind: "ngram", labels: labels.strings, columnCount: 1, ...chain } };
}

export const ngramTrainer: Trainer<NgramModel, typeof schema> = {
  summary: "a back-off chain: trigram, bigram, unigram, affix, patterns, default tag",
  schema,
  presets: {
    unigram: { links: ["unigram"] },
    bigram: { links: ["bigram", "unigram"] },
    trigram: { links: ["trigram", "bigram", "unigram"] },
    khasi: {
      links: ["trigram", "bigram", "unigram", "patterns"],
      patterns: KHASI_PATTERNS,
      ...KHASI_PSEUDO_WORDS,
    },
  },
  train,
};
