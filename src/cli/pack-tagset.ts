/** Holds a corpus's tags against those of the language pack that it is to be trained with. */
import { closest } from "fastest-levenshtein";
import type { Corpus } from "../corpus/corpus.ts";
import { countTags, sumOf } from "../evaluation/counting.ts";
import { type CorpusOptions, CorpusParser } from "../formats/parse.ts";
import type { LanguagePack } from "../morphology/pack.ts";
import { displayName, listFiles, readBytes } from "../node/input-files.ts";
import { type CorpusFlags, corpusOptionsOf, printNotice, readCorpusArguments } from "./corpus-input.ts";

/** Mistakes are few or rare. More unlisted tags than this, on more than this share of tokens, are another tagset. */
const FEW_TAGS = 5;
const RARE_SHARE = 0.1;
const MOST_NOTICES = 10;

function hasOtherTagset(corpus: Corpus, unlisted: Set<string>): boolean {
  if (unlisted.size === corpus.labelNames.length) return true;
  const tokens = sumOf(countTags(corpus), ({ tag, count }) => (unlisted.has(tag) ? count : 0));
  return unlisted.size > FEW_TAGS && tokens > RARE_SHARE * corpus.tokens.length;
}

/** Reads a corpus, and reports each tag that the pack lacks at its first line: as an error under `--strict`. */
export async function readCorpusFor(
  pack: LanguagePack | undefined,
  paths: string[],
  given: CorpusFlags,
): Promise<Corpus> {
  const flags = { ...given, needsTags: true };
  if (!pack?.tagset.length) return readCorpusArguments(paths, flags);
  // A pipe gives its bytes only once.
  const files: [Uint8Array, string][] = [];
  for (const path of listFiles(paths)) files.push([await readBytes(path), displayName(path)]);
  const parse = (options?: CorpusOptions): Corpus => {
    const parser = new CorpusParser({ ...corpusOptionsOf(flags), ...options });
    for (const file of files) parser.add(...file);
    return parser.finish();
  };
  const corpus = parse();
  const listed = pack.tagset.map(({ tag }) => tag);
  const unlisted = new Set(corpus.labelNames.filter((tag) => !listed.includes(tag)));
  if (unlisted.size === 0) return corpus;
  if (hasOtherTagset(corpus, unlisted)) {
    printNotice(`the corpus has another tagset than the pack "${pack.code}", so its tags are not checked`);
    return corpus;
  }
  // Only the whole corpus shows that these are mistakes, so it is read again for their lines.
  const folded = listed.map((tag) => tag.toLowerCase());
  const faults = new Map<string, string>();
  for (const tag of [...unlisted].slice(0, MOST_NOTICES)) {
    const nearest = listed[folded.indexOf(closest(tag.toLowerCase(), folded))];
    faults.set(
      tag,
      `${JSON.stringify(tag)} is not a tag of the pack "${pack.code}"; the nearest is ${nearest}`,
    );
  }
  const onNotice = (notice: string): void => {
    if ([...faults.values()].some((fault) => notice.endsWith(fault))) printNotice(notice);
  };
  parse({ checkTag: (tag) => faults.get(tag), onNotice, onRead: undefined });
  if (unlisted.size > faults.size)
    printNotice(`the pack lacks ${unlisted.size - faults.size} more of the tags`);
  return corpus;
}
