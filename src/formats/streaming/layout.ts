import type { ModelContents } from "../../taggers/contents.ts";
import type { Tokenizer } from "../../text/tokenizer.ts";
import type { FormatName, Syntax } from "../format.ts";
import { formatNamed, openSyntax } from "../index.ts";
import type { TaggingOptions } from "./options.ts";
import { wantsScores } from "./scores.ts";

/** How one input is read and written. Any thread can make it again from the same opening `lines`. */
export interface Layout {
  lines: string[];
  format: FormatName;
  syntax: Syntax;
  /** The format to write anew, or nothing if tags are written into the input as it stands. */
  to: FormatName | undefined;
}

export function openLayout(
  lines: string[],
  { model, target }: ModelContents,
  options: TaggingOptions,
  tokenizer: () => Tokenizer,
): Layout {
  const { format, syntax } = openSyntax({ lines }, { ...options, model, target, tokenizer });
  const kept = formatNamed(format).holds.tags ? format : "inline";
  // Of the input's own layouts, only JSON Lines has a place for scores.
  const isKept = (options.to ?? kept) === kept && (!wantsScores(options) || format === "jsonl");
  return { lines, format, syntax, to: isKept ? undefined : (options.to ?? "columns") };
}
