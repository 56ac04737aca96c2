/** Templates reach this far from the current token. */
const REACH = 8;

/**
 * target[t] = the type `offset` places from token t. Outside the sentence it is a padding type: -k for k
 * places before the start, and -REACH - k for k places after the end.
 */
export function shiftTokens(
  target: usize,
  tokens: usize,
  starts: usize,
  sentenceCount: i32,
  offset: i32,
): void {
  const inside = load<i32>(starts + (sentenceCount << 2)) - abs(offset);
  if (inside > 0) memory.copy(target + (max(0, -offset) << 2), tokens + (max(0, offset) << 2), inside << 2);
  for (let sentence = 0; sentence < sentenceCount; sentence++) {
    const start = load<i32>(starts + (sentence << 2));
    const end = load<i32>(starts + (sentence << 2), 4);
    for (let token = start; token < min(end, start - offset); token++) {
      store<i32>(target + (token << 2), token + offset - start);
    }
    for (let token = max(start, end - offset); token < end; token++) {
      store<i32>(target + (token << 2), end - 1 - token - offset - REACH);
    }
  }
}
