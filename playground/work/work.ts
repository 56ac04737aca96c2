/** All that a user has made, as plain data that is replaced and never changed. */

export interface Token {
  word: string;
  /** A tag that a person gave. The model suggests the others. */
  tag?: string;
  /** Whether the next token follows without a space. */
  isJoined?: boolean;
}

export const STATUSES = ["open", "confirmed", "skipped"] as const;
export type Status = (typeof STATUSES)[number];

export interface Sentence {
  id: number;
  tokens: Token[];
  /** Only confirmed sentences are trained on, and each of their tokens has a tag. */
  status: Status;
  /** The CoNLL-U that it came as, for as long as its words are those. */
  conllu?: string;
}

export interface Tag {
  tag: string;
  description: string;
}

export interface Model {
  name: string;
  /** Its file, in base 64. */
  data: string;
}

export interface TrainedModel extends Model {
  family: string;
  sentences: number;
  /** The work's edition when training began. */
  edition: number;
}

/** How a model did on confirmed sentences that were kept from it. */
export interface Score {
  family: string;
  /** The confirmed sentences, of which some were kept back. */
  sentences: number;
  testedTokens: number;
  accuracy: number;
  unknownAccuracy: number | null;
  /** Another model, on the same test. */
  rival: { name: string; accuracy: number } | null;
}

export interface Work {
  /** In the order of the text. */
  sentences: Sentence[];
  /** The id of the sentence that was last changed, or next after a confirmed one. */
  place: number | null;
  /** Grows by one for each confirmed sentence that is added, changed or taken away. */
  edition: number;
  /** The text in the box for typing. */
  typed: string;
  tagset: Tag[];
  /** The column of CoNLL-U that is corrected, once a text has settled that. */
  target: string | null;
  language: { name: string; yaml: string } | null;
  /** The models that were opened as files. */
  models: Model[];
  trained: TrainedModel | null;
  /** The name of the model that suggests tags. */
  chosen: string | null;
  family: string;
  retrainsItself: boolean;
  scores: Score[];
}

export const TRAINED_NAME = "Your model";
export const USUAL_TARGET = "UPOS";

export const NO_WORK: Work = {
  sentences: [],
  place: null,
  edition: 0,
  typed: "",
  tagset: [],
  target: null,
  language: null,
  models: [],
  trained: null,
  chosen: null,
  family: "hybrid",
  retrainsItself: true,
  scores: [],
};

/** A tag as the library spells it. */
export const cleanTag = (text: string): string => text.trim().replace(/\s+/g, " ").normalize();

const unquoted = (text: string): string =>
  text.trim().replace(/^"(.+)"$/, (_, inner) => inner.replaceAll('""', '"'));

/** A tag on each line, then its description: after a tab or a space or, if every line has one there, a comma or semicolon. */
export function parseTagset(text: string): Tag[] {
  const lines = text.split(/[\r\n]+/).filter((line) => line.trim() !== "");
  const isSheet = lines.every((line) => /^(".+?"|[^\s,;]+)[,;][^\t]*$/.test(line));
  const tags = lines.map((line) => {
    const pattern = isSheet
      ? /^(".+?"|[^,;]+)[,;](.*)/s
      : line.includes("\t")
        ? /^([^\t]+)(.*)/s
        : /^(\S+)(.*)/s;
    const [, tag = "", description = ""] = pattern.exec(line.trim()) ?? [];
    return { tag: cleanTag(unquoted(tag)), description: unquoted(description).replace(/\s+/g, " ") };
  });
  return joinTagsets(tags, []);
}

/** Each tag once, with the first description that it has. */
export function joinTagsets(first: readonly Tag[], second: readonly Tag[]): Tag[] {
  const descriptions = new Map<string, string>();
  for (const { tag, description } of [...first, ...second])
    descriptions.set(tag, descriptions.get(tag) || description);
  return Array.from(descriptions, ([tag, description]) => ({ tag, description }));
}
