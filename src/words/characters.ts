/** The host's side of assembly/words/characters.ts. */

/** One character that vanishes, or that may compose or change places with what precedes it. */
export const JOINING = /[\p{M}\p{Cf}\p{DI}\u1160-\u11ff\u3131-\u318e\uff9e-\uffdc\u{16d67}\u{16d68}]/u;

/** A test for each bit of a character's properties, lowest first. */
const PROPERTIES = [
  /\p{Lu}/u,
  /\p{Lt}/u,
  /\p{Ll}/u,
  /\p{L}/u,
  /\p{M}/u,
  /\p{Nd}/u,
  /[\p{P}\p{S}]/u,
  /\p{Pd}/u,
  JOINING,
];
const RESPELLED = 1 << 29;
const IRREGULAR_CASE = 1 << 30;
const DESCRIBED = 1 << 31;

/** The two numbers of a code point's entry in the kernel's table. */
export function describeCharacter(point: number, normalize: (text: string) => string): [number, number] {
  const character = String.fromCodePoint(point);
  const [lower, upper] = [character.toLowerCase(), character.toUpperCase()];
  let properties = PROPERTIES.reduce((bits, test, bit) => bits | (+test.test(character) << bit), DESCRIBED);
  if (normalize(character) !== character) properties |= RESPELLED;
  // Capital sigma has another lower case at the end of a word.
  if ((lower !== upper && lower.length + upper.length > 2) || character === "Σ") properties |= IRREGULAR_CASE;
  return [properties, lower.charCodeAt(0) | (upper.charCodeAt(0) << 16)];
}
