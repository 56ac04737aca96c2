/**
 * Context rules as a decision list. Each error suggests the rules that would mend it. They are tried in order of
 * their gain (tokens mended less tokens spoiled) per token, and one is kept if it still gains on those that no earlier
 * rule has taken.
 */
import { type Corpus, UNLABELLED } from "../../corpus/corpus.ts";
import { StringInterner } from "../../corpus/interner.ts";
import type { ContextRule } from "../../morphology/pack.ts";

const LEAST_GAIN = 2;
/** Added to the count of tokens that a gain is divided by, so that a rule seen twice does not rank first. */
const DOUBT = 5;
const EDGE = -1;

type Condition = "word" | "previousWord" | "nextWord" | "previousTag" | "nextTag";

const TEMPLATES: Condition[][] = [
  ["previousTag"],
  ["nextTag"],
  ["previousTag", "nextTag"],
  ["previousWord"],
  ["nextWord"],
  ["word", "previousTag"],
  ["word", "nextTag"],
  ["word", "previousWord"],
  ["word", "nextWord"],
];

interface Proposal {
  conditions: Condition[];
  choose: number;
  /** The ambiguous tokens that meet the conditions and share a tag out of context. */
  tokens: number[];
  rank: number;
}

/** `candidates` is [type] → its labels out of context, the default first. They are indexes into `tags`. */
export function induceContextRules(corpus: Corpus, candidates: number[][], tags: string[]): ContextRule[] {
  const { tokens, labels, sentenceStarts } = corpus;
  const words = new StringInterner();
  const wordOfType = corpus.types.columns[0].map((word) => words.add(word.toLowerCase()));
  const initial = tokens.map((type) => candidates[type][0]);
  const word = tokens.map((type) => wordOfType[type]);
  const shifted = (values: Int32Array, by: number): Int32Array => {
    const result = values.map((_, token) => values[token + by]);
    for (const start of sentenceStarts) result[by < 0 ? start : start - 1] = EDGE;
    return result;
  };
  const values: Record<Condition, Int32Array> = {
    word,
    previousWord: shifted(word, -1),
    nextWord: shifted(word, 1),
    previousTag: shifted(initial, -1),
    nextTag: shifted(initial, 1),
  };
  const open = [...tokens.keys()].filter(
    (token) => labels[token] !== UNLABELLED && candidates[tokens[token]].length > 1,
  );
  const mendable = open.filter(
    (token) => labels[token] !== initial[token] && candidates[tokens[token]].includes(labels[token]),
  );
  const taken = new Uint8Array(tokens.length);
  const free = ({ tokens: all, choose }: Proposal): number[] =>
    all.filter((token) => !taken[token] && candidates[tokens[token]].includes(choose));
  const gainOf = (chosen: number[], choose: number): number =>
    chosen.reduce(
      (gain, token) => gain + Number(labels[token] === choose) - Number(labels[token] === initial[token]),
      0,
    );

  const proposals: Proposal[] = [];
  const radix = Math.max(words.strings.length, tags.length) + 1;
  for (const conditions of TEMPLATES) {
    const [first, second = first] = conditions.map((condition) => values[condition]);
    const keyOf = (token: number): number =>
      (first[token] * radix + second[token]) * tags.length + initial[token];
    const groups = new Map<number, { tokens: number[]; wanted: Map<number, number> }>();
    for (const token of mendable) {
      const group = groups.get(keyOf(token)) ?? { tokens: [], wanted: new Map() };
      groups.set(keyOf(token), group);
      group.wanted.set(labels[token], (group.wanted.get(labels[token]) ?? 0) + 1);
    }
    for (const token of open) groups.get(keyOf(token))?.tokens.push(token);
    for (const group of groups.values()) {
      for (const [choose, mended] of group.wanted) {
        if (mended < LEAST_GAIN) continue;
        const proposal = { conditions, choose, tokens: group.tokens, rank: 0 };
        const chosen = free(proposal);
        const gain = gainOf(chosen, choose);
        proposal.rank = gain / (chosen.length + DOUBT);
        if (gain >= LEAST_GAIN) proposals.push(proposal);
      }
    }
  }

  const rules: ContextRule[] = [];
  for (const proposal of proposals.sort((first, second) => second.rank - first.rank)) {
    const chosen = free(proposal);
    if (gainOf(chosen, proposal.choose) < LEAST_GAIN) continue;
    const [example] = chosen;
    const rule: ContextRule = { choose: tags[proposal.choose], over: tags[initial[example]] };
    const edges = proposal.conditions.filter((condition) => values[condition][example] === EDGE);
    for (const condition of proposal.conditions) {
      const value = values[condition][example];
      if (value === EDGE) rule.position = condition.startsWith("previous") ? "first" : "last";
      else rule[condition] = condition.endsWith("Tag") ? tags[value] : words.strings[value];
    }
    // A pack cannot name both edges, or an empty word.
    if (edges.length > 1 || Object.values(rule).includes("")) continue;
    for (const token of chosen) taken[token] = 1;
    rules.push(rule);
  }
  return rules;
}
