/** What stands in an output before, between and after the sentences of its inputs. */
import type { Format } from "../format.ts";
import { formatNamed } from "../index.ts";
import { decodeText, markLength, withoutMark } from "../lines.ts";
import { TEXT_END } from "../vertical.ts";
import { delimiterOf } from "./file-names.ts";
import type { Layout } from "./layout.ts";
import type { TaggingOptions } from "./options.ts";

/** Whether a layout is of running text in CSV or TSV. */
const isTextTable = ({ format, syntax }: Layout): boolean => format === "csv" && "outliner" in syntax;

/** The title and header, as output has them. */
function rewritePreamble(bytes: Uint8Array, layout: Layout, isFirst: boolean, namesFiles = false): string {
  const { format, syntax, to } = layout;
  if (to) return "";
  const { taggedHeader, preambleLines } = syntax;
  const text = decodeText(bytes.subarray(markLength(bytes)));
  // Other programs may know these files by their byte-order mark, and Excel needs one to read UTF-8.
  const hasMark = isTextTable(layout) || (markLength(bytes) > 0 && ["conllu", "csv", "xml"].includes(format));
  const mark = isFirst && hasMark ? "\ufeff" : "";
  const fileName = namesFiles && format === "csv" ? `file${delimiterOf(layout)}` : "";
  if (!taggedHeader) return mark + text;
  if (!preambleLines) return isTextTable(layout) ? `${mark}${fileName}${taggedHeader("")}\n` : mark;
  return mark + text.replace(/(?<![^\r\n])[^\r\n]+(?=[\r\n]*$)/, (header) => fileName + taggedHeader(header));
}

/** What a format that is written anew has before its first sentence. */
function headerOf({ syntax, to, targets }: Layout, { marginals, withFilename }: TaggingOptions): string {
  const names = targets && to === "columns" && marginals ? [...targets, "probability"] : targets;
  const header = (to && formatNamed(to).writeHeader?.(syntax.columnCount, names)) ?? "";
  return withFilename && to === "csv" ? `file,${header}` : header;
}

export class Surroundings {
  /** The inputs that have been opened. */
  count = 0;
  readonly #options: TaggingOptions;
  /** The format that the user asked for. */
  readonly #asked: Partial<Format>;
  /** What must be written before the next input's output, so that its first sentence stands apart. */
  #gap = "";
  /** The header of the last table of running text, which the next need not repeat. */
  #lastHeader: string | undefined;
  #needsFooter = false;

  constructor(options: TaggingOptions) {
    this.#options = options;
    this.#asked = options.to ? formatNamed(options.to) : {};
  }

  /** What comes before an input's sentences, in place of its own title and header. */
  open(layout: Layout, preamble: Uint8Array, file: string | undefined): string {
    const isFirst = this.count++ === 0;
    const own = rewritePreamble(preamble, layout, isFirst, this.#options.withFilename);
    const isRepeated = withoutMark(own) === this.#lastHeader;
    this.#lastHeader = isTextTable(layout) ? withoutMark(own) : undefined;
    if (isFirst) this.#needsFooter = layout.to !== undefined;
    const startTag = (layout.to && this.#asked.startText?.(this.count, file)) ?? "";
    return (isFirst ? headerOf(layout, this.#options) : this.#gap) + startTag + (isRepeated ? "" : own);
  }

  /** What comes after its sentences. `gap` is written only if another input follows. */
  close({ to }: Layout, gap: string): string {
    this.#gap = gap;
    return to && this.#asked.startText ? TEXT_END : "";
  }

  get footer(): string {
    return (this.#needsFooter && this.#asked.writeFooter?.()) || "";
  }
}
