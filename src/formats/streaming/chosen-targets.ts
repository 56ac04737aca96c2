/** Which of a model's targets a stream writes. */

import { CONLLU_COLUMNS } from "../../corpus/targets.ts";
import { UsageError } from "../../errors.ts";
import { type ModelContents, targetsOf } from "../../taggers/contents.ts";
import { needsOnlyDecoder } from "../../taggers/tagging/columns.ts";
import type { FormatName } from "../format.ts";
import { formatNamed } from "../index.ts";
import type { TaggingOptions } from "./options.ts";
import { wantsScores } from "./scores.ts";

/** Where raw text goes that is to have several targets. */
export function formatForTargets(targets: readonly string[]): FormatName {
  return targets.every((name) => CONLLU_COLUMNS.includes(name)) ? "conllu" : "columns";
}

/**
 * Those of the targets that the output has a place for, or none if that is the first alone, which has a faster way.
 * Targets that the user named are never dropped.
 */
export function writableTargets(
  contents: ModelContents,
  targets: string[],
  output: FormatName,
  options: TaggingOptions,
): string[] | undefined {
  const [first] = targetsOf(contents);
  if (wantsScores(options) && targets[0] !== first)
    throw new UsageError(`probabilities are for ${first}; add it to --column, or leave them out`);
  const isForOne = options.nbest !== undefined || !formatNamed(output).holds.targets;
  if (isForOne && targets.length > 1 && options.column !== undefined) {
    throw new UsageError(
      options.nbest === undefined
        ? `${output} has a place for one tag; give --column one name, or --to conllu, columns or jsonl`
        : `--nbest ranks ${first} alone; leave out --column`,
    );
  }
  const kept = isForOne ? targets.slice(0, 1) : targets;
  return needsOnlyDecoder(contents, kept) ? undefined : kept;
}
