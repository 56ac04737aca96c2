/** A word list is a corpus that shows each word with its tags. One label may list several. */
import { InputError } from "../errors.ts";
import { type Corpus, UNLABELLED } from "./corpus.ts";

/**
 * [label] → the tags that it lists. Some tagsets have commas inside tags, so a comma separates only where one of the
 * parts is a tag elsewhere. Slashes and bars are commoner in tags, and separate only where every part is one.
 */
function splitLabels(names: readonly string[], knownTags: readonly string[]): string[][] {
  const lists = names.map((name) =>
    knownTags.includes(name) ? [name] : name.split(/(?<=\S)(?:[,;]|\s+[/|])\s+|\s+/),
  );
  const known = new Set([...knownTags, ...lists.flat()]);
  return lists.map((list) =>
    list.flatMap((name) => {
      if (knownTags.includes(name)) return [name];
      const parts = name.split(/[,;]/);
      if (parts.length > 1 && !parts.includes("") && parts.some((part) => known.has(part))) return parts;
      const choices = name.split(/[/|]/);
      return choices.every((part) => known.has(part)) ? choices : [name];
    }),
  );
}

/** Each word's tags, in order of appearance. `knownTags` are the training corpus's, which are never split. */
export function listedTags(list: Corpus, knownTags: readonly string[]): Map<string, Set<string>> {
  const tagsOf = splitLabels(list.labelNames, knownTags);
  const entries = new Map<string, Set<string>>();
  for (const [token, label] of list.labels.entries()) {
    if (label === UNLABELLED) continue;
    const word = list.types.columns[0][list.tokens[token]];
    const tags = entries.get(word) ?? new Set();
    for (const tag of tagsOf[label]) tags.add(tag);
    entries.set(word, tags);
  }
  if (entries.size === 0)
    throw new InputError("the dictionary has no tags; give it a word and a tag on each line");
  return entries;
}
