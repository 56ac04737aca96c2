import { findLabel } from "../corpus/targets.ts";
import { InputError } from "../errors.ts";
import { isBlank, splitLines, withoutMark } from "./lines.ts";
import { splitAtGaps } from "./table.ts";

/**
 * Reads a word and then its allowed tags from each line. A word that holds spaces has a tab after it.
 * Given `labels`, it refuses any other tag, with its line.
 */
export function parseLexicon(
  text: string,
  { file, labels }: { file?: string; labels?: readonly string[] } = {},
): [word: string, tags: string[]][] {
  if (isBlank(text))
    throw new InputError("the lexicon is empty; give it a word and its tags on each line", { file });
  return splitLines(text).flatMap((marked, index): [string, string[]][] => {
    const line = withoutMark(marked).trim();
    if (line === "") return [];
    const wordEnd = line.includes("\t") ? line.indexOf("\t") : `${line} `.indexOf(" ");
    const word = line.slice(0, wordEnd).trim();
    const tags = splitAtGaps(line.slice(wordEnd));
    const place = { file, line: index + 1 };
    if (tags.length === 0)
      throw new InputError(`"${word}" has no tags; list them after it, with spaces between`, place);
    const unknown = labels && tags.find((tag) => findLabel(labels, tag) < 0);
    if (unknown) throw unknownTagError(unknown, labels, place);
    return [[word, tags]];
  });
}

export function unknownTagError(
  tag: string,
  labels: readonly string[],
  place: { file?: string; line: number },
): InputError {
  const some = labels.slice(0, 20).join(" ") + (labels.length > 20 ? " ..." : "");
  return new InputError(`"${tag}" is not one of the model's tags; use one of ${some}`, place);
}
