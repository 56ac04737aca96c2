/** Finds, in a tagged file, the predictions for each column of gold tags. */
import { toCorpus } from "../corpus/builder.ts";
import type { Corpus } from "../corpus/corpus.ts";
import { namesIn, targetsIn, USUAL_TARGETS } from "../corpus/targets.ts";
import { InputError } from "../errors.ts";
import { mapTypes } from "../evaluation/contexts.ts";
import { isConlluRow } from "../formats/conllu.ts";
import { openColumn } from "../formats/index.ts";
import { encodeText, takeSample } from "../formats/lines.ts";
import { parseCorpus } from "../formats/parse.ts";
import { displayName } from "../node/input-files.ts";
import { readText } from "../node/read-text.ts";
import { type CorpusFlags, corpusOptionsOf, printNotice } from "./corpus-input.ts";

const QUIET = { onRead: undefined, onNotice: (): void => {} };

/** What `tag` may call the column that it adds beside a target's. A vertical file has UPOS as pos. */
function addedFor(target: string): string[] {
  return [`predicted_${target}`, ...(target === "UPOS" ? ["predicted_pos"] : [])];
}

/** The gold tags of a file as crf_test writes it, in the column before the predictions. */
function goldColumnOf(predicted: Corpus, file: string): Corpus {
  const [words, ...others] = predicted.types.columns;
  const tags = others.at(-1);
  if (tags) return toCorpus(mapTypes(predicted, (type) => [words[type], tags[type]]));
  throw new InputError("has no column of gold tags before its predictions; name the gold corpus too", {
    file,
  });
}

/**
 * `--column` is about the gold tags, which without a corpus are in the same file. `tag` copies a table's columns and
 * adds its own, so a column under the gold one's name holds predictions only if none was added.
 */
export async function readPredictions(
  path: string,
  given: Corpus | undefined,
  flags: CorpusFlags & { predictedColumn?: string },
): Promise<[gold: Corpus, predicted: Corpus]> {
  const text = await readText(path, flags.encoding);
  const file = displayName(path);
  const options = { ...corpusOptionsOf(flags), column: undefined, file };
  const sample = { ...takeSample(encodeText(text)), whole: (): string => text };
  const firstOf = (names: string[]): string | undefined =>
    names.find((name) => openColumn(sample, name, options));
  const read = (column?: string | number): Corpus => parseCorpus(text, { ...options, column });
  const hasSeveral = firstOf([...USUAL_TARGETS, ...namesIn(String(flags.column ?? ""))].flatMap(addedFor));
  const gold = given ?? (hasSeveral ? read(flags.column ?? "all") : undefined);
  const [first, ...others] = gold ? targetsIn(gold).map(({ name }) => name) : [];
  const isReplaced = others.length > 0 || sample.lines.some(isConlluRow);
  const usual = first === undefined ? ["predicted"] : [...addedFor(first), "predicted"];
  const predicted = read(flags.predictedColumn ?? firstOf(first && isReplaced ? [...usual, first] : usual));
  if (!gold || predicted.further) return [gold ?? goldColumnOf(predicted, file), predicted];
  const further = others.flatMap((name) => {
    const column = firstOf([...addedFor(name), name]);
    if (column) return { ...parseCorpus(text, { ...options, ...QUIET, column }), name };
    printNotice(`${file}: has no predictions of ${name}, which is left out`);
    return [];
  });
  return [gold, { ...predicted, further }];
}
