/** The rare patterns that the tokenizer's kernels ask the host to match in a run. */

const URL_START = /(?:[a-z]{3,6}:\/\/|www\.|mailto:)(?=[^.])/iy;
const URL_END = /[<>"“”«»|।॥۔،]|$/g;
const EMAIL = /\w[\w.%+-]{0,63}@\w[\w-]{0,62}(?:\.[\w-]{1,63}){0,8}/y;
const HOST_OR_FILE =
  /(?:[\w-]{1,63}\.){1,6}(?:com|org|net|edu|gov|info|io|(?:co|ac|gov|nic|org)\.[a-z]{2}|docx?|xlsx?|pptx?|pdf|txt|csv|html?|jpe?g|png|gif|zip|exe)\b/iy;
/** "U.S.", "a.m" and "Ph.D.". */
const DOTTED_LETTERS = /(?:[A-Z][a-z]?|[a-z])(?:\.[A-Za-z](?![\w'’])){1,12}(?:\.(?!\.\.))?/y;
/** Telephone numbers and dates, whose hyphens are not those of a range. */
const HYPHENATED_NUMBER = /(?:\d{1,4}(?:[-/]\d{1,4}){2,4}|\d{1,3}-\d{4}|\d{5}-\d{4})(?!\d)/y;
const EMOTICON = /(?:[:;=]-?(?:\){1,3}|[(DPp/])|\(:|\^_?\^|<3|-_-)(?![\w/])/y;
/** Before a number, a letter or a few consonants are an abbreviation: "p. 12", "Nr. 5". "TV" and "I" are words. */
const CONSONANTS = /(?:[^I]|[^\WAEIOUYaeiouy][b-df-hj-np-tv-xz]{1,2})\./y;
/** So are the names of parts and places. Any short word would not do, as sentences end in "it" more often. */
const PART_NAME =
  /(?:abs|art|ca|chap|col|ed|eq|est|ex|fig|max|min|no|num|op|par|para|ref|sec|sect|tab|tel|ver|vol)s?\./iy;

/** The end of the match of a sticky pattern at `at`, or 0. */
function matchEnd(pattern: RegExp, run: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(run) ? pattern.lastIndex : 0;
}

/** The end of a web address that goes on from `at`, less the punctuation of the sentence around it. */
function urlEnd(run: string, at: number): number {
  URL_END.lastIndex = at;
  let end = (URL_END.exec(run) as RegExpExecArray).index;
  while (end > at && ".,;:!?'’)]}".includes(run[end - 1])) end--;
  const address = run.slice(at, end);
  return address.lastIndexOf("(") > address.lastIndexOf(")") && run[end] === ")" ? end + 1 : end;
}

/** The end of the web or e-mail address, or the file name, that starts at `at`, or 0. */
export function addressEnd(run: string, at: number): number {
  const scheme = matchEnd(URL_START, run, at);
  if (scheme) return urlEnd(run, scheme);
  const host = matchEnd(EMAIL, run, at) || matchEnd(HOST_OR_FILE, run, at);
  return host && run[host] === "/" ? urlEnd(run, host) : host;
}

/** The end of each pattern's match at an offset, or 0, in the order of the kernels' Question. */
export const PATTERNS: ((run: string, at: number) => number)[] = [
  (run, at) => addressEnd(run, at) || matchEnd(DOTTED_LETTERS, run, at),
  (run, at) => matchEnd(HYPHENATED_NUMBER, run, at),
  (run, at) => matchEnd(EMOTICON, run, at),
  (run, at) => matchEnd(CONSONANTS, run, at) || matchEnd(PART_NAME, run, at),
];
