/**
 * How a model spells words before it looks at them. Output always keeps the user's own text. Saved models name
 * these, so what each gives must never change.
 *
 * Every normalisation is local: a word's spelling is that of its clusters, joined. A cluster is one character with
 * the joining characters (src/words/characters.ts) after it, and the first also takes those before it.
 * An ASCII letter or digit stays as it is.
 */
import { compose } from "./compose.ts";

/** The punctuation and symbols that a model knows. It reads any other as the first stand-in of the same kind. */
export interface Marks {
  known: string;
  /** Those that were tokens of their own in training, commonest first. */
  standIns: string;
  /** Those of DIGRAPHS that its corpus prefers. */
  digraphs: string[];
}

/** "canonical" is NFC without the commonest invisible characters. `Marks` stands for the standard normalisation. */
export type Normalization = "none" | "canonical" | Marks;

const NOT_ASCII = /[^\0-\x7f]/gu;
const INVISIBLE = /\p{DI}/gu;
/** Soft hyphen, zero-width space, ZWNJ, ZWJ, direction marks, word joiner and the byte-order mark. */
const COMMON_INVISIBLE = /[\u00ad\u200b-\u200f\u2060\ufeff]/g;
export const MARK = /[\p{P}\p{S}]/gu;

/** Each ASCII mark, and what typesetters and other scripts write for it. */
const VARIANTS = Object.entries({
  "'": /[‘’‚‛‹›ʼʻ´′]/,
  '"': /[“”„‟«»″〝〞〟「」『』]/,
  "-": /[\p{Pd}−]/u,
  ",": /[،、՝፣᠂٫٬]/,
  ".": /[。۔։።᠃]/,
  ";": /[؛፤]/,
  "?": /[؟፧]/,
  "%": /٪/,
  "/": /[⁄∕]/,
});

/** How corpora in the Penn Treebank's manner write these marks. */
export const DIGRAPHS: ReadonlyMap<string, string> = new Map([
  ["``", "“„‟«"],
  ["''", '"”»'],
  ["--", "–—―"],
]);

/** Khanda ta and the chillus were written as these consonants with a virama and ZWJ, until they had codes. */
const DEAD_CONSONANT = /ত\u09cd\u200d|[ണനരലളകമയഴ]\u0d4d\u200d/g;
const CONSONANTS = "তണനരലളകമയഴ";
const DEAD_FORMS = "ৎൺൻർൽൾൿൔൕൖ";

/** From narrow to wide. An unknown mark takes a stand-in from the first of its kinds that has one. */
const KINDS =
  String.raw`\p{STerm} \p{Term} \p{QMark} \p{Ps} \p{Pe} \p{Sc} \p{Sm} \p{So} \p{S} \P{STerm} .`.split(" ");

/** Digits are encoded in runs from zero to nine, and some runs adjoin. */
function digitValue(digit: string): number {
  const code = digit.codePointAt(0) as number;
  let zero = code;
  while (/\p{Nd}/u.test(String.fromCodePoint(zero - 1))) zero--;
  return (code - zero) % 10;
}

const plainForms = new Map<string, string>();

/** A character's compatibility decomposition, with ASCII for its digits and variant marks. */
function plainFormOf(character: string): string {
  let form = plainForms.get(character) ?? VARIANTS.find(([, variants]) => variants.test(character))?.[0];
  if (form === undefined) {
    const parts = character.normalize("NFKD");
    if (parts !== character) form = parts.replace(NOT_ASCII, plainFormOf);
    else form = /\p{Nd}/u.test(character) ? String(digitValue(character)) : character;
  }
  plainForms.set(character, form);
  return form;
}

function joinDeadConsonants(text: string): string {
  return text.replace(DEAD_CONSONANT, (old) => DEAD_FORMS[CONSONANTS.indexOf(old[0])]);
}

export function canonical(text: string): string {
  // Below U+0300 nothing composes or decomposes under NFC, and the soft hyphen is the only invisible character.
  if (!/[\u0300-\uffff\u00ad]/.test(text)) return text;
  return compose(text.replace(COMMON_INVISIBLE, "") || text);
}

/** Makes only what looks the same the same. Packs hold their words so, as it loses nothing that a model needs. */
export function normalizeLetters(text: string): string {
  return canonical(joinDeadConsonants(text));
}

/** The standard normalisation, but for unknown marks: spellings that should not matter become one. */
export function normalize(text: string): string {
  if (text.search(NOT_ASCII) < 0) return text;
  const visible = joinDeadConsonants(text).replace(INVISIBLE, "");
  if (visible === "") return text;
  // The lower case of İ is i with a second dot, so it would match no other spelling of its word.
  return compose(visible.replace(NOT_ASCII, plainFormOf).replace(/(?<=[Ii])\u0307+/g, ""));
}

export function normalizerOf(normalization: Normalization): (text: string) => string {
  if (normalization === "none") return (text) => text;
  if (normalization === "canonical") return canonical;
  const standIns = [...normalization.standIns];
  const readings = new Map([...normalization.known].map((mark) => [mark, mark]));
  function read(mark: string): string {
    if (!readings.has(mark)) {
      const kinds = KINDS.map((source) => new RegExp(source, "u")).filter((kind) => kind.test(mark));
      const alike = kinds.flatMap((kind) => standIns.filter((own) => kind.test(own)));
      readings.set(mark, alike[0] ?? mark);
    }
    return readings.get(mark) as string;
  }
  const { digraphs } = normalization;
  const asDigraph = (mark: string): string =>
    digraphs.find((own) => DIGRAPHS.get(own)?.includes(mark)) ?? mark;
  return (text) =>
    /[^\dA-Za-z]/.test(text) ? normalize(text.replace(MARK, asDigraph)).replace(MARK, read) : text;
}

/** The normalisation that also knows the marks of these texts, and so leaves them as they are. */
export function knowingMarksOf(normalization: Normalization, texts: readonly string[]): Normalization {
  if (typeof normalization === "string") return normalization;
  const known = new Set(normalization.known);
  for (const text of texts) for (const mark of normalize(text).match(MARK) ?? []) known.add(mark);
  return { ...normalization, known: [...known].join("") };
}
