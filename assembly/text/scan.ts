/**
 * Fills a batch from raw text. Each run is a word of the store, and the rules split it when it is first met. Its
 * field then holds its traits, doubled, plus 1 if it is a single token. Otherwise the field points to a split:
 *
 *   i32 traits, then for each token: its word, and twice the offset of its end, plus 1 if it opens a sentence
 */
import { claim } from "../runtime/heap";
import { Entry, intern, internAll, Kind, keyEnd } from "../words/store";
import { bytesIn } from "../words/utf8";
import { Run } from "./run";
import { BREAK, Flag, LINE_BREAK_ENDING, TRAILING, traitsOf } from "./sentence-rules";
import { splitRun } from "./token-rules";

/** A danda shows that a full stop was an abbreviation's only within this many tokens, so that a stream can be cut. */
const DANDA_REACH = 50;

@unmanaged
export class Scan {
  run: Run;
  field: usize;
  /** Whether a line that ends in a stop ends its sentence. */
  isByLine: i32;
  /** The end of the last run. */
  at: usize;
  tokenCount: i32;
  sentenceCount: i32;
  /** The starts of the sentences after this many are in doubt, until a danda removes them or is out of reach. */
  firmCount: i32;
  lineCount: i32;
  /** How strongly the text so far ends a sentence, and the traits of its last run. */
  ending: i32;
  traits: i32;
  /** Only written, so that the loads ahead of need are kept. */
  touched: i32;
}

/** Opens a run, leaves its tokens' ends there as `traitsOf` does, and gives its traits. */
export function applyRules(run: Run, word: Entry): i32 {
  run.open(word.key, keyEnd(word));
  splitRun(run);
  return traitsOf(run, run.firstEnd);
}

/** Gives a new run's field. */
function learnRun(run: Run, word: Entry): u32 {
  const traits = applyRules(run, word);
  const ends = run.firstEnd;
  if (run.ends === ends + 4) return (traits << 1) | 1;
  const split = claim(run.words.data, 4 + 2 * (run.ends - ends));
  store<i32>(split, traits);
  for (let at = 0, byte = word.key, token = ends, part = split + 4; token < run.ends; token += 4, part += 8) {
    const first = byte;
    for (; at < load<i32>(token) >> 1; at = run.after(at)) byte += bytesIn(load<u8>(byte));
    store<Entry>(part, intern(run.words, first, byte, Kind.WORD));
    store<u32>(part, ((byte - word.key) << 1) | (load<u32>(token) & 1), 4);
  }
  return split;
}

/** Counts the lines in some white space, and gives the strength of the ending after it. */
export function passGap(scan: Scan, at: usize, end: usize, ending: i32, traits: i32): i32 {
  let breaks = 0;
  for (; at < end; at++) {
    const next = load<u32>(at);
    const byte = next & 0xff;
    if (byte === 0x20) continue;
    if (byte === 0x0a || (byte === 0x0d && (next & 0xff00) !== 0x0a00)) {
      // A file that was converted twice has CR CR LF for one line end.
      if ((next & 0xffffff) === 0x0a0d0d) continue;
      breaks++;
      scan.lineCount++;
    }
    // U+2028 separates lines, and U+2029 and the form feed paragraphs.
    else if ((next & 0xffffff) === 0xa880e2) breaks++;
    else if ((next & 0xffffff) === 0xa980e2 || byte === 0x0c) breaks += 2;
  }
  if (breaks === 0) return ending;
  return breaks > 1 || (scan.isByLine && traits & Flag.ENDS_IN_STOP) ? BREAK : max(ending, LINE_BREAK_ENDING);
}

/**
 * Appends the tokens and sentences of `count` runs, whose (start, end) addresses are in `bounds`, and gives `tokenCount`.
 *
 *   ids      [count], to work in
 *   words    [token] → word        places   [token] → (start, end) addresses        starts   [sentence] → first token
 */
export function addRuns(
  scan: Scan,
  bounds: usize,
  count: i32,
  ids: usize,
  words: usize,
  places: usize,
  starts: usize,
): i32 {
  internAll(scan.run.words, bounds, count, Kind.WORD, ids);
  const field = scan.field;
  // Reading the splits in a loop without branches brings them into the cache together.
  for (let id = ids; id < ids + (count << 2); id += 4) {
    const split = load<u32>(load<usize>(id) + field);
    scan.touched = load<i32>(split & ((split & 1) - 1));
  }
  let token = scan.tokenCount;
  let ending = scan.ending;
  let before = scan.traits;
  let at = scan.at;
  for (const last = ids + (count << 2); ids < last; ids += 4, bounds += 8) {
    const word = load<usize>(ids);
    if (load<u32>(word + field) === 0) store<u32>(word + field, learnRun(scan.run, changetype<Entry>(word)));
    const split = load<u32>(word + field);
    const traits = split & 1 ? <i32>(split >> 1) : load<i32>(split);
    const start = load<usize>(bounds);
    if (start !== at + 1 || load<u8>(at) !== 0x20) ending = passGap(scan, at, start, ending, before);
    at = load<usize>(bounds, 4);
    if (
      ending + (traits & 7) >= BREAK &&
      (ending === BREAK || !(before & Flag.REFERENCE && traits & Flag.STARTS_WITH_DIGIT))
    ) {
      store<i32>(starts + (scan.sentenceCount++ << 2), token);
      if (ending === BREAK || !(before & Flag.SHORT_CASELESS_WORD)) scan.firmCount = scan.sentenceCount;
      ending = 0;
    }
    if (traits & Flag.HAS_DANDA) {
      while (isInDoubt(scan, starts, scan.sentenceCount - 1, token)) scan.sentenceCount--;
      scan.firmCount = scan.sentenceCount;
    }
    before = traits;
    if (split & 1) {
      // A closing mark that stands alone passes on the stop before it.
      ending = max(select(min(ending, 3), 0, (traits & 7) === TRAILING), (traits >> 3) & 7);
      store<u32>(words + (token << 2), word);
      store<u64>(places + (token++ << 3), load<u64>(bounds));
      continue;
    }
    ending = (traits >> 3) & 7;
    for (let part = split + 4, from = start; from < at; part += 8, token++) {
      if (load<u32>(part, 4) & 1) {
        store<i32>(starts + (scan.sentenceCount++ << 2), token);
        scan.firmCount = scan.sentenceCount;
      }
      store<u32>(words + (token << 2), load<u32>(part));
      store<usize>(places + (token << 3), from);
      from = start + (load<u32>(part, 4) >> 1);
      store<usize>(places + (token << 3), from, 4);
    }
  }
  scan.tokenCount = token;
  scan.ending = ending;
  scan.traits = before;
  scan.at = at;
  return token;
}

function isInDoubt(scan: Scan, starts: usize, sentence: i32, token: i32): bool {
  return sentence >= scan.firmCount && token - load<i32>(starts + (sentence << 2)) <= DANDA_REACH;
}

/**
 * Ends a scan of the text that stops at `end`. Gives how many of its sentences no further text could change, where
 * the next of them starts a run; or, if the last is finished too, all of them.
 */
export function closeScan(scan: Scan, end: usize, places: usize, starts: usize): i32 {
  store<i32>(starts + (scan.sentenceCount << 2), scan.tokenCount);
  if (passGap(scan, scan.at, end, scan.ending, scan.traits) === BREAK) return scan.sentenceCount;
  for (let sentence = scan.sentenceCount - 1; sentence > 0; sentence--) {
    const place = places + (load<i32>(starts + (sentence << 2)) << 3);
    if (load<usize>(place) > load<usize>(place - 4) && !isInDoubt(scan, starts, sentence, scan.tokenCount))
      return sentence;
  }
  return 0;
}
