/**
 * Regular expressions over tags, such as `ADJ* (NOUN|PROPN)+`. A pattern becomes Glushkov's automaton, which has a
 * state for each tag that it names, and no empty moves.
 */
import { UsageError } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import type { TokenRange } from "./chunk-tags.ts";
import { findLabel } from "./targets.ts";

const LABEL = /^\s*([^\s:()<|]+):\s/;
const SYMBOL = /<(?:\\.|[^\\>])+>|\{[^{}]*\}|[^\s()|*+?{}<]+|\S/g;
const COUNTS = new Map([
  ["?", "{0,1}"],
  ["*", "{0,}"],
  ["+", "{1,}"],
]);
const MOST_TAGS_SHOWN = 20;

interface State {
  /** The tags that lead to it. */
  tags: string[];
  next: Set<number>;
}

/** A part of a pattern, as the states in which its matches start and end. */
interface Part {
  firsts: number[];
  lasts: number[];
  isOptional: boolean;
}

const NOTHING: Part = { firsts: [], lasts: [], isOptional: true };

class PatternParser {
  readonly states: State[] = [];
  readonly #pattern: string;
  readonly #labels: readonly string[];
  readonly #symbols: string[];
  #at = 0;

  constructor(pattern: string, labels: readonly string[]) {
    this.#pattern = pattern;
    this.#labels = labels;
    if (pattern.length > LIMITS.patternLength)
      throw new UsageError(
        `a pattern may have ${LIMITS.patternLength} characters; write <NN.*> for many tags`,
      );
    this.#symbols = pattern.match(SYMBOL) ?? [];
  }

  parse(): Part {
    const whole = this.#choice();
    if (this.#at < this.#symbols.length) this.#refuse('a ")" that closes nothing; remove it');
    return whole;
  }

  #refuse(fault: string): never {
    throw new UsageError(`the pattern "${this.#pattern.trim()}" has ${fault}`);
  }

  #take(symbol: string): boolean {
    const isNext = this.#symbols[this.#at] === symbol;
    if (isNext) this.#at++;
    return isNext;
  }

  #choice(): Part {
    const parts = [this.#sequence()];
    while (this.#take("|")) parts.push(this.#sequence());
    return {
      firsts: parts.flatMap((part) => part.firsts),
      lasts: parts.flatMap((part) => part.lasts),
      isOptional: parts.some((part) => part.isOptional),
    };
  }

  #sequence(): Part {
    let part = this.#repetition();
    while (!["|", ")", undefined].includes(this.#symbols[this.#at]))
      part = this.#join(part, this.#repetition());
    return part;
  }

  #link(from: Part, to: Part): void {
    for (const last of from.lasts) for (const first of to.firsts) this.states[last].next.add(first);
  }

  #join(left: Part, right: Part): Part {
    this.#link(left, right);
    return {
      firsts: left.isOptional ? [...left.firsts, ...right.firsts] : left.firsts,
      lasts: right.isOptional ? [...left.lasts, ...right.lasts] : right.lasts,
      isOptional: left.isOptional && right.isOptional,
    };
  }

  /** Each copy of a counted item needs states of its own, so the item is read again for each. */
  #repetition(): Part {
    const start = this.#at;
    let item = this.#item();
    const symbol = this.#symbols[this.#at] ?? "";
    const count = COUNTS.get(symbol) ?? symbol.replaceAll(" ", "");
    if (count[0] !== "{") return item;
    const [, from = "", to = from] = /^\{(\d*)(?:,(\d*))?\}$/.exec(count) ?? [];
    const [least, most] = [Number(from), Number(to || Number.POSITIVE_INFINITY)];
    if (from + to === "" || most < Math.max(1, least))
      this.#refuse(`the count ${symbol}; write it as {2}, {2,} or {1,3}`);
    const copies = to === "" ? Math.max(1, least) : most;
    let part = NOTHING;
    for (let copy = 0; copy < copies; copy++) {
      if (copy > 0) {
        this.#at = start;
        item = this.#item();
      }
      part = this.#join(part, { ...item, isOptional: item.isOptional || copy >= least });
    }
    if (to === "") this.#link(item, item);
    this.#at++;
    return part;
  }

  #item(): Part {
    if (this.#take("(")) {
      const group = this.#choice();
      return this.#take(")") ? group : this.#refuse('a "(" that is never closed; add its ")"');
    }
    const symbol = this.#symbols[this.#at++];
    if (symbol === undefined || /^([)|*+?{}]|<$)/.test(symbol))
      this.#refuse(
        `${symbol ? `"${symbol}"` : "its end"} where a tag belongs; write it like ADJ* (NOUN|PROPN)+`,
      );
    if (this.states.length === LIMITS.patternTags)
      this.#refuse(
        `more than ${LIMITS.patternTags} tags, with its counts written out; use + or * for a long run`,
      );
    const state = this.states.push({ tags: this.#tagsOf(symbol), next: new Set() }) - 1;
    return { firsts: [state], lasts: [state], isOptional: false };
  }

  #tagsOf(symbol: string): string[] {
    const labels = this.#labels;
    const expression = symbol[0] === "<" ? this.#expressionOf(symbol) : undefined;
    const named = labels[findLabel(labels, symbol)];
    const tags = labels.filter((tag) => expression?.test(tag) ?? tag === named);
    if (tags.length > 0) return tags;
    const shown =
      labels.slice(0, MOST_TAGS_SHOWN).join(" ") + (labels.length > MOST_TAGS_SHOWN ? " ..." : "");
    return this.#refuse(`${symbol}, which is no tag of this model; choose from ${shown}`);
  }

  #expressionOf(symbol: string): RegExp {
    try {
      return new RegExp(`^(?:${symbol.slice(1, -1)})$`);
    } catch {
      return this.#refuse(
        `${symbol}, which is no regular expression; put \\ before a mark that is part of a tag`,
      );
    }
  }
}

/**
 * Gives the function that finds a pattern's matches in a sentence: the leftmost and longest, then the next after it.
 * Trying each start in turn would be quadratic, so one pass from the right finds the longest match at every token:
 *
 *   reach(t, s) = max(t + 1 if s is a last state, reach(t + 1, n) for each n after s), or 0 if tag t does not lead to s
 */
export function phraseFinder(
  pattern: string,
  labels: readonly string[],
): (tags: readonly string[]) => TokenRange[] {
  if (typeof pattern !== "string") throw new UsageError('a pattern is a string, such as "ADJ* NOUN+"');
  const [opening = "", label = "PHRASE"] = LABEL.exec(pattern) ?? [];
  const parser = new PatternParser(pattern.slice(opening.length), labels);
  const { firsts, lasts } = parser.parse();
  const states = parser.states.map(({ tags, next }, id) => ({
    id,
    tags: new Set(tags),
    next: [...next],
    isFirst: firsts.includes(id),
    isLast: lasts.includes(id),
  }));
  const statesOf = new Map(labels.map((tag) => [tag, states.filter(({ tags }) => tags.has(tag))]));
  /** [state] → its reach, at this token and at the next. */
  let [here, after] = [new Int32Array(states.length), new Int32Array(states.length)];
  return (tags) => {
    const ends = new Array<number>(tags.length).fill(0);
    here.fill(0);
    for (let token = tags.length - 1; token >= 0; token--) {
      [here, after] = [after.fill(0), here];
      for (const { id, next, isFirst, isLast } of statesOf.get(tags[token]) ?? []) {
        let reach = isLast ? token + 1 : 0;
        for (const state of next) reach = Math.max(reach, after[state]);
        here[id] = reach;
        if (isFirst) ends[token] = Math.max(ends[token], reach);
      }
    }
    const matches: TokenRange[] = [];
    for (let first = 0; first < tags.length; first = ends[first] || first + 1)
      if (ends[first] > 0) matches.push({ label, first, end: ends[first] });
    return matches;
  };
}
