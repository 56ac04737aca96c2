/** Numbers, names and the library's messages, in the page's words. */

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

/** Rounded down, so that only certainty reads as 100%. */
export const chance = (probability: number): string => `${Math.floor(100 * probability)}%`;

/** Whatever else the library offers goes by its own name. */
const FORMATS = new Map([
  ["text", "Running text"],
  ["tokens", "Words, a sentence on each line"],
  ["inline", "word/TAG"],
  ["columns", "Columns, a word on each line"],
  ["conllu", "CoNLL-U"],
  ["ssf", "SSF"],
  ["csv", "CSV, for a spreadsheet"],
  ["jsonl", "JSON Lines"],
  ["crfsuite", "CRFsuite"],
  ["vertical", "Vertical, for a concordancer"],
  ["xml", "XML"],
  ["trees", "Bracketed trees"],
  ["chunked", "word/TAG with [ chunks ]"],
  ["angles", "word<TAG>"],
  ["tagset", "A tagset, a tag on each line"],
]);

const FAMILIES = new Map([
  ["hybrid", "Hybrid (recommended)"],
  ["crf", "Conditional random field"],
  ["hmm", "Hidden Markov model"],
  ["svm", "Support vector machine"],
  ["brill", "Brill's rules"],
  ["ngram", "N-gram"],
  ["baseline", "Commonest tag"],
  ["rules", "Morphological rules"],
  ["vote", "Vote of several"],
  ["maxent", "Maximum entropy"],
  ["memory", "Memory-based"],
  ["tree", "Decision tree"],
  ["lstm", "Neural network (LSTM)"],
]);

/** The control that stands for each option of the command line. */
const CONTROLS = new Map([
  ["format", "Format"],
  ["column", "Column of tags"],
  ["separator", "Separator"],
  ["split", "Tag starts at"],
  ["encoding", "Encoding"],
]);

export const formatName = (format: string): string => FORMATS.get(format) ?? format;
export const familyName = (family: string): string => FAMILIES.get(family) ?? family;

/** A message of the library as a sentence, naming controls where it named options. */
export function plainly(message: unknown): string {
  const text = (message instanceof Error ? message.message : String(message))
    .replace(/try another --to-separator, or /, "")
    .replace(
      /--format (text|tokens|inline|columns|csv)\b/g,
      (_, format) => `the Format “${formatName(format)}”`,
    )
    .replace(/--([a-z]+)\b/g, (option, name) => (CONTROLS.has(name) ? `“${CONTROLS.get(name)}”` : option))
    .replace(/\bgive (?=the Format|“Encoding)/g, "choose ")
    .replace(/\bwrite jsonl\b/, "choose JSON Lines");
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}${text.endsWith(".") ? "" : "."}`;
}
