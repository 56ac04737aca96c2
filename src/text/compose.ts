/** NFC in linear time. The host sorts combining marks by insertion, which is quadratic in the length of their run. */

const LONG_RUN = /\p{M}{64}/u;

/** Whether the first's combining class is above the second's, and that is not 0. The host shows classes no other way. */
const swaps = (first: string, second: string): boolean =>
  (first + second).normalize("NFD") !== first + second;

/** NFD, with each run of combining marks sorted by counting. */
function decompose(text: string): string {
  const characters = [...Array.from(text, (character) => character.normalize("NFD")).join("")];
  // U+0334 has the lowest class above 0, and U+0345 the highest.
  const movable = [...new Set(characters)].filter((mark) => swaps(mark, "\u0334") || swaps("\u0345", mark));
  const sorted = [...movable.join("").normalize("NFD")];
  const ranks = new Map<string, number>();
  let highest = 0;
  for (const [at, mark] of sorted.entries())
    ranks.set(mark, at > 0 && swaps(mark, sorted[at - 1]) ? ++highest : highest);

  let result = "";
  /** [rank] → the current run's marks. */
  let run: string[] = [];
  for (const character of characters) {
    const rank = ranks.get(character);
    if (rank === undefined) {
      result += run.join("") + character;
      run = [];
    } else run[rank] = (run[rank] ?? "") + character;
  }
  return result + run.join("");
}

export function compose(text: string): string {
  return (text.length >= 64 && LONG_RUN.test(text) ? decompose(text) : text).normalize("NFC");
}
