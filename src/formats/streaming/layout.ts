/** How a stream's inputs are read and written, as settled from its options and each input's opening lines. */
import { spanKeysFor } from "../../corpus/spans.ts";
import { CONLLU_COLUMNS } from "../../corpus/targets.ts";
import { UsageError } from "../../errors.ts";
import { type ModelContents, targetsOf } from "../../taggers/contents.ts";
import { targetsFor } from "../../taggers/tagging/columns.ts";
import { type Engine, takesAttributes } from "../../taggers/tagging/engine.ts";
import { tokenizerOf } from "../../taggers/tagging/text-tagger.ts";
import { conlluColumns } from "../conllu.ts";
import type { FormatName, Syntax, SyntaxOptions } from "../format.ts";
import { formatNamed, openColumn, openSyntax } from "../index.ts";
import { formatForTargets, writableTargets } from "./chosen-targets.ts";
import type { TaggingOptions } from "./options.ts";
import { checkScores, wantsScores } from "./scores.ts";

/** How one input is read and written. Any thread can make it again from the same opening `lines`. */
export interface Layout {
  lines: string[];
  format: FormatName;
  syntax: Syntax;
  /** The format to write anew, or nothing if tags are written into the input as it stands. */
  to?: FormatName;
  /** The targets to write, unless that is the model's first alone. */
  targets?: string[];
  /** With those and hints: [the model's target] → how to read it, if the input has it. */
  hinted?: (Syntax | undefined)[];
}

/** What holds for all of a stream's inputs. */
export interface Plan {
  contents: ModelContents;
  /** The options as they were given, and as formats take them. */
  asked: TaggingOptions;
  options: TaggingOptions & SyntaxOptions;
  /** The model's targets that are wanted, unless that is its first alone or `column` is none of them. */
  wanted: string[] | undefined;
}

export function planFor(engine: Engine, asked: TaggingOptions): Plan {
  checkScores(engine, asked);
  const { contents } = engine;
  const { model, target, further, training } = contents;
  const { phrases, to = phrases === undefined ? undefined : "jsonl" } = asked;
  if (phrases !== undefined && to !== "jsonl")
    throw new UsageError(`${to} has no place for phrases; give --to jsonl`);
  const hasSpans = to === "jsonl" && !takesAttributes(contents);
  const wanted = targetsFor(contents, asked.column);
  const hasTags = hasSpans && (wanted?.includes(targetsOf(contents)[0]) ?? true);
  if (phrases !== undefined && !hasTags)
    throw new UsageError("phrases need words and the model's first target; check -m and --column");
  const options: Plan["options"] = {
    ...asked,
    column: wanted ? undefined : asked.column,
    to,
    model,
    target,
    laterTargets: further?.names,
    modelTargets: further && targetsOf(contents),
    hasScores: wantsScores(asked),
    tokenizer: () => tokenizerOf(engine),
    integerTargets: training?.integerTargets?.toString().split(","),
    spanKeys: hasSpans ? spanKeysFor(model.labels, phrases) : undefined,
  };
  return { contents, asked, options, wanted };
}

/** The output's format, and whether that is the input itself with tags written in. Bare words become `inline` so. */
function chooseOutput(
  format: FormatName,
  targets: string[],
  { to, hasScores, hasSeveralInputs }: Plan["options"],
): { output: FormatName; isInPlace: boolean } {
  const holdsTags = formatNamed(format).holds.tags;
  // Of the input's own layouts, only JSON Lines has a place for scores.
  if (hasScores && format !== "jsonl") return { output: to ?? "columns", isInPlace: false };
  const kept = holdsTags ? format : "inline";
  const output = to ?? (holdsTags || targets.length === 1 ? kept : formatForTargets(targets));
  return { output, isInPlace: output === kept && !(to === "xml" && hasSeveralInputs) };
}

/** [the model's target] → how to read the input's values of it. `first` reads the input's usual column. */
function hintSyntaxes(lines: string[], first: Syntax, { contents, options }: Plan): Layout["hinted"] {
  const names = contents.further?.names;
  if (!options.hints || !names) return undefined;
  // Where a table lacks the first target, the column that stands in for it may be another's.
  const isAnother = names.includes(first.target ?? "");
  return [isAnother ? undefined : first, ...names.map((name) => openColumn({ lines }, name, options))];
}

export function layoutOf(lines: string[], plan: Plan): Layout {
  const { contents, options, wanted } = plan;
  const { format, syntax: plain } = openSyntax({ lines }, options);
  const chosen = wanted ?? targetsOf(contents).slice(0, 1);
  const { output, isInPlace } = chooseOutput(format, chosen, options);
  if (options.placeholderHeads) {
    if (output !== "conllu" || (isInPlace && String(conlluColumns(lines)) !== String(CONLLU_COLUMNS)))
      throw new UsageError("placeholder heads are for CoNLL-U's ten usual columns; give --to conllu");
  }
  const targets = writableTargets(contents, chosen, output, plan.asked);
  const reopen = (more: SyntaxOptions): Syntax => openSyntax({ lines }, { ...options, ...more }).syntax;
  let syntax = plain;
  if (!isInPlace && "outliner" in plain) syntax = reopen({ readsSources: true });
  else if (isInPlace && targets && wanted) syntax = reopen({ targets });
  const hinted = targets && hintSyntaxes(lines, plain, plan);
  return { lines, format, syntax, to: isInPlace ? undefined : output, targets, hinted };
}
