/**
 * Where sentences end. Each token has a strength as an ending and as an opening, and a sentence ends between two
 * tokens whose strengths add up to BREAK:
 *
 *   ending   4 a stop   3 a stop inside quotes or brackets   2 an ellipsis   1 an abbreviation, or a line break
 *   opening  4 a listed starter   3 a capital   2 a digit or caseless letter   1 lower case   0 a closing mark
 *
 * A run's traits are one number: its first opening, its last ending times 8, and the flags below.
 */
import {
  CASELESS,
  CLOSER,
  DIGIT,
  EMOJI,
  LETTER,
  LOWER,
  MARK,
  Question,
  REGION,
  Run,
  STOP,
  UPPER,
  WORD,
} from "./run";
import { emoticonEnd } from "./token-rules";

export const BREAK = 5;
const STOP_ENDING = 4;
export const LINE_BREAK_ENDING = 1;
/** The opening of what stays with the sentence before it. */
export const TRAILING = 0;

export enum Flag {
  ENDS_IN_STOP = 1 << 6,
  /** It ends in a short word and a full stop that are an abbreviation if a number follows: "p. 12". */
  REFERENCE = 1 << 7,
  /** The same in letters without case, which is an abbreviation if a danda ends the sentence: "प्रा. लि.". */
  SHORT_CASELESS_WORD = 1 << 8,
  STARTS_WITH_DIGIT = 1 << 9,
  HAS_DANDA = 1 << 10,
}

const SHORT_UNITS = 4;

function isFace(run: Run, start: i32): bool {
  return (run.classAt(start) & (EMOJI | REGION)) !== 0 || emoticonEnd(run, start) > 0;
}

/** How strongly a sentence ends after a token, given how strongly it did before. */
function endingOf(run: Run, start: i32, end: i32, before: i32): i32 {
  const kind = run.classAt(start);
  if (kind & WORD) return <i32>run.has(end - 1, ".");
  if (kind & STOP && !(start + 1 < end && run.classAt(start + 1) & WORD)) {
    const dots = run.has(start, ".") ? 2 * <i32>run.has(start + 1, ".") : <i32>run.has(start, "…");
    return dots && !run.has(start + dots, "?!") ? 2 : STOP_ENDING;
  }
  let quotesEnd = start;
  while (quotesEnd < end && run.has(quotesEnd, "\"'")) quotesEnd++;
  if (kind & CLOSER || quotesEnd === end) return min(before, 3);
  return isFace(run, start) ? max(before, 2) : 0;
}

/** How strongly a token opens a sentence. */
function openingOf(run: Run, start: i32, end: i32): i32 {
  let kind = run.classAt(start);
  if (kind & UPPER && run.lookUp(Question.STARTER, start, end)) return 4;
  if (!(kind & WORD)) {
    if (kind & (STOP | CLOSER) || (end === start + 1 && run.has(start, ",;،؛")) || isFace(run, start))
      return TRAILING;
    // A straight quote closes if it touches the stop, and otherwise opens.
    if (start > 0 && run.has(start, "\"'")) return TRAILING;
    kind = run.classAt(end);
  }
  return kind & LOWER ? 1 : kind & UPPER ? 3 : 2;
}

/** Whether a sentence ends before a token inside a run, where a full stop needs a capitalised word after it. */
function breaksInside(run: Run, start: i32, end: i32, ending: i32): bool {
  const opening = openingOf(run, start, end);
  if (ending + opening < BREAK) return false;
  return !run.has(start - 1, ".") || (opening >= 3 && (run.classAt(start + 1) & LOWER) !== 0);
}

/** The flag of a word from `start` to `end`, after which the run has only a full stop. */
function abbreviationFlag(run: Run, start: i32, end: i32): i32 {
  const isApart = !(run.classAt(start - 1) & WORD) && !run.has(start - 1, "-");
  if (!isApart || end - start > SHORT_UNITS || run.skip(start, LETTER | MARK) !== end) return 0;
  if (run.classAt(start) & CASELESS) return Flag.SHORT_CASELESS_WORD;
  return run.matchEnd(Question.REFERENCE, start) ? Flag.REFERENCE : 0;
}

/** Gives the traits of a run whose tokens end at `ends`. It doubles each end, and adds 1 if the token opens a sentence. */
export function traitsOf(run: Run, ends: usize): i32 {
  let traits = openingOf(run, 0, load<i32>(ends)) | (run.classAt(0) & DIGIT ? Flag.STARTS_WITH_DIGIT : 0);
  let ending = 0;
  let previous = 0;
  let start = 0;
  for (let end = 0; end < run.length; ends += 4) {
    previous = start;
    start = end;
    end = load<i32>(ends);
    const isBreak = ending > 0 && breaksInside(run, start, end, ending);
    ending = endingOf(run, start, end, isBreak ? 0 : ending);
    if (ending === STOP_ENDING && run.has(start, "।॥|৷")) traits |= Flag.HAS_DANDA;
    store<i32>(ends, (end << 1) | <i32>isBreak);
  }
  if (ending === STOP_ENDING && run.classAt(start) & STOP) traits |= Flag.ENDS_IN_STOP;
  if (start > 0 && start + 1 === run.length && run.has(start, ".")) {
    traits |= abbreviationFlag(run, previous, start);
    // "No." and "Rd." may be abbreviations, so they need a capital next.
    if (start === 2 && run.unitAt(0) - 0x41 < 26 && run.unitAt(1) - 0x61 < 26) ending = 2;
  }
  return traits | (ending << 3);
}
