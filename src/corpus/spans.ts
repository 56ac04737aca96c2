/** Labelled stretches of text: the entities that chunk tags mark, and the phrases that a tag pattern matches. */
import { UsageError } from "../errors.ts";
import type { TextToken } from "../text/tokenizer.ts";
import { areChunkTags, chunkRoleOf, chunksOf, type TokenRange } from "./chunk-tags.ts";
import { phraseFinder } from "./tag-pattern.ts";

export interface Span extends TextToken {
  label: string;
}

/** A tag pattern, or several. Each may open with its label, as in `NP: DET? ADJ* NOUN+`. */
export type Patterns = string | readonly string[];

/** A sentence as `tagText` gives it. */
export type PlacedTags = readonly { tag: string; start: number; end: number }[];

/** The spans of a text, from its tagged sentences, in order of their starts. */
type SpanFinder = (text: string, sentences: readonly PlacedTags[]) => Span[];

/** Gives the keys that a JSON record of this text gains. */
export type SpanKeys = (
  text: string,
  sentences: readonly PlacedTags[],
) => { entities?: Span[]; phrases?: Span[] };

interface TextTagger {
  labels: readonly string[];
  tagText(text: string): PlacedTags[];
}

function spanFinder(finders: ((tags: string[]) => TokenRange[])[]): SpanFinder {
  return (text, sentences) => {
    const spans: Span[] = [];
    for (const tokens of sentences) {
      const tags = tokens.map(({ tag }) => tag);
      for (const find of finders) {
        for (const range of find(tags)) {
          const [{ start }, { end }] = [tokens[range.first], tokens[range.end - 1]];
          spans.push({ text: text.slice(start, end), label: range.label, start, end });
        }
      }
    }
    return finders.length > 1 ? spans.sort((first, second) => first.start - second.start) : spans;
  };
}

/** Nothing if the labels are not chunk tags. */
function entitiesFor(labels: readonly string[]): SpanFinder | undefined {
  if (!areChunkTags(labels)) return undefined;
  const roles = new Map(labels.map((tag) => [tag, chunkRoleOf(tag)]));
  return spanFinder([(tags) => chunksOf(tags.map((tag) => roles.get(tag)))]);
}

function phrasesFor(labels: readonly string[], patterns: Patterns): SpanFinder {
  return spanFinder([patterns].flat().map((pattern) => phraseFinder(pattern, labels)));
}

/** The spans that a model's output has: entities if its tags mark them, and phrases if asked for. Nothing if neither. */
export function spanKeysFor(labels: readonly string[], patterns?: Patterns): SpanKeys | undefined {
  const entities = entitiesFor(labels);
  const phrases = patterns === undefined ? undefined : phrasesFor(labels, patterns);
  if (!entities && !phrases) return undefined;
  return (text, sentences) => ({
    ...(entities && { entities: entities(text, sentences) }),
    ...(phrases && { phrases: phrases(text, sentences) }),
  });
}

function labelsOf(tagger: TextTagger): readonly string[] {
  if (typeof tagger?.tagText !== "function")
    throw new UsageError("expected a tagger first, and then the text");
  return tagger.labels;
}

/** Tags raw text with a model of BIO or similar tags, and gives the entities that they mark. */
export function findEntities(tagger: TextTagger, text: string): Span[] {
  const find = entitiesFor(labelsOf(tagger));
  if (find) return find(text, tagger.tagText(text));
  throw new UsageError(
    `entities need a model with tags like B-PER, I-PER and O, and this one has ${tagger.labels.slice(0, 4).join(" ")}; use findPhrases with a pattern of its tags`,
  );
}

/** Tags raw text, and gives the phrases whose tags match a pattern such as `ADJ* (NOUN|PROPN)+`. */
export function findPhrases(tagger: TextTagger, text: string, patterns: Patterns): Span[] {
  return phrasesFor(labelsOf(tagger), patterns)(text, tagger.tagText(text));
}
