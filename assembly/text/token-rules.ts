/** The rules that cut a run into tokens. All take linear time. */
import { DIGIT, EMOJI, LETTER, LOWER, MARK, Question, REGION, Run, STOP, UPPER, WORD, ZWJ } from "./run";

function endToken(run: Run, end: i32): void {
  store<i32>(run.ends, end);
  run.ends += 4;
}

/** The end of a typed face at `at`, or 0. */
export function emoticonEnd(run: Run, at: i32): i32 {
  const mayBeFace = run.has(at, ":;=(^<") ? run.has(at + 1, "-()DPp/:^_3") : run.has(at + 1, "_");
  return mayBeFace ? run.matchEnd(Question.EMOTICON, at) : 0;
}

/** The end of digits with the separators of decimals, thousands, times and fractions. */
function numberEnd(run: Run, at: i32): i32 {
  let end = run.skip(at, DIGIT);
  if (run.has(end, "-/") && run.classAt(end + 1) & DIGIT)
    end = max(end, run.matchEnd(Question.HYPHENATED_NUMBER, at));
  while (run.classAt(end + 1) & DIGIT && run.has(end, ".,:/٫٬")) end = run.skip(end + 1, DIGIT);
  return end;
}

/** The end of the address or abbreviation at `start`, or 0. Its letters and digits stop at `plainEnd`. */
function specialEnd(run: Run, start: i32, plainEnd: i32): i32 {
  if (plainEnd + 1 < run.length && run.has(plainEnd, ".:@-_+%")) {
    const mayBeScheme = run.has(plainEnd, ":") ? run.classAt(start) & LETTER : <i32>run.has(start + 2, "wW");
    const end = mayBeScheme || run.lastLink >= plainEnd ? run.matchEnd(Question.ADDRESS, start) : 0;
    if (end) return end;
  }
  if (!run.has(plainEnd, ".")) return 0;
  if (run.has(plainEnd + 1, ".") && run.has(plainEnd + 2, ".")) return 0;
  const isInitial = plainEnd === start + 1 && run.classAt(start) & UPPER && !run.has(start, "I");
  let found = isInitial ? plainEnd + 1 : 0;
  // The longest listed abbreviation wins, as some have stops inside.
  for (let part = 0, end = plainEnd; part < 4 && run.has(end, "."); part++) {
    if (run.lookUp(Question.ABBREVIATION, start, end + 1)) found = end + 1;
    end = run.skip(end + 1, WORD);
  }
  return found;
}

/** Whether the mark at `at` is inside the word that begins at `start`. */
function joins(run: Run, start: i32, at: i32, isFirst: bool): bool {
  const next = run.classAt(at + 1);
  if (!(next & WORD)) return false;
  if (run.has(at, "_") || (next & LETTER && run.lookUp(Question.WORD_INTERNAL, at, at + 1))) return true;
  // "b/c" and "n/a".
  if (run.has(at, "/"))
    return at - start === 1 && (next & (LOWER | UPPER)) !== 0 && !(run.classAt(run.after(at + 1)) & WORD);
  if (run.has(at, "&")) return at - start <= 2 && (next & UPPER) !== 0;
  return isFirst && run.lookUp(Question.HYPHEN_PREFIX, start, at + 1) !== 0;
}

/** The length of the clitic that ends or starts at `edge` and has less than `room` units, or 0. The first listed wins. */
function cliticLength(run: Run, edge: i32, room: i32, isEnding: bool): i32 {
  let best = 0;
  let found = 0;
  for (let length = 1; length < room && length <= run.longestClitic; length++) {
    const start = isEnding ? edge - length : edge;
    const priority = run.lookUp(Question.CLITIC, start, start + length);
    if (priority <= best || run.unitAt(start - 1) === ZWJ) continue;
    if (isEnding ? run.classAt(start) & MARK : run.classAt(start + length) & WORD) continue;
    best = priority;
    found = length;
  }
  return found;
}

/** Splits up to `most` clitics from a word's end: "should", "n't", "'ve". */
function addClitics(run: Run, start: i32, end: i32, most: i32): void {
  const length = most > 0 ? cliticLength(run, end, end - start, true) : 0;
  if (length === 0) return;
  addClitics(run, start, end - length, most - 1);
  endToken(run, end - length);
}

/** The host gives the end of the contraction's part that starts at `run.at`. */
function addContraction(run: Run, start: i32, end: i32): bool {
  for (run.at = 0; ; endToken(run, start + run.at)) {
    run.at = run.lookUp(Question.CONTRACTION, start, end);
    if (run.at === 0 || start + run.at === end) break;
  }
  return run.at !== 0;
}

/** Gives the end of a word, having ended any tokens inside it. */
function wordEnd(run: Run, start: i32): i32 {
  let end = run.skip(start, WORD);
  const special = specialEnd(run, start, end);
  if (special) return run.skip(special, MARK);
  if (run.classAt(start) & DIGIT) {
    const digitsEnd = numberEnd(run, start);
    end = run.skip(digitsEnd, WORD);
    if (end > digitsEnd && run.lookUp(Question.UNIT, digitsEnd, end)) {
      endToken(run, digitsEnd);
      return end;
    }
  }
  for (let isFirst = true; joins(run, start, end, isFirst); isFirst = false) end = run.skip(end + 1, WORD);
  if (!addContraction(run, start, end)) addClitics(run, start, end, 3);
  return end;
}

function symbolEnd(run: Run, start: i32): i32 {
  const kind = run.classAt(start);
  let end = run.after(start);
  if (end === run.length) return end;
  const next = run.classAt(end);
  if (kind & REGION) return next & REGION ? run.after(end) : end;
  if (kind & EMOJI) {
    end = run.skip(end, MARK);
    while (run.unitAt(end - 1) === ZWJ && run.classAt(end) & EMOJI) end = run.skip(run.after(end), MARK);
    return end;
  }
  if (start === 0 && run.has(0, ".") && next & DIGIT) return numberEnd(run, end);
  if (kind & STOP) return run.skip(end, STOP);
  if (start === 0 && next & LETTER && run.has(0, "@#")) {
    while (run.classAt(end) & WORD || run.has(end, "_")) end = run.after(end);
    return end;
  }
  const face = emoticonEnd(run, start);
  if (face) return face;
  const clitic = cliticLength(run, start, run.length - start + 1, false);
  if (clitic) return start + clitic;
  // Dashes, rules and doubled quotes.
  if (run.has(start, "-*=+_~<>#$/\\'`‘’—")) while (run.unitAt(end) === run.unitAt(start)) end++;
  return end;
}

/** Joins the tokens that together are one of the model's words, the longest first. */
function joinWholeWords(run: Run): void {
  const last = run.ends - 4;
  run.ends = run.firstEnd;
  for (let token = run.ends, start = 0; token <= last; token += 4) {
    let joined = token;
    while (joined < last && load<i32>(joined, 4) - start <= run.longestWholeWord) joined += 4;
    while (joined > token && !run.lookUp(Question.WHOLE_WORD, start, load<i32>(joined))) joined -= 4;
    token = joined;
    start = load<i32>(token);
    endToken(run, start);
  }
}

/** Writes the offset at which each token ends. Nothing is left out, so each starts where the last ends. */
export function splitRun(run: Run): void {
  for (let end = 0; end < run.length; endToken(run, end)) {
    end = run.skip(end, MARK);
    if (end < run.length)
      end = run.classAt(end) & WORD ? wordEnd(run, end) : run.skip(symbolEnd(run, end), MARK);
  }
  if (run.longestWholeWord > 0) joinWholeWords(run);
}
