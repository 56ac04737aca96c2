/** What is refused or said from an input's opening lines, before any of it is tagged. */
import { findLabel, isSameName } from "../../corpus/targets.ts";
import { InputError } from "../../errors.ts";
import type { ModelContents } from "../../taggers/contents.ts";
import { normalize } from "../../text/normalize.ts";
import type { DocumentSyntax, Row, SyntaxOptions } from "../format.ts";
import { describeSyntax } from "../index.ts";
import { encodeText, glance } from "../lines.ts";
import { endsInTag, share } from "../recognition/evidence.ts";
import { suggestTextColumn } from "../records/layout.ts";
import { splitAtGaps } from "../table.ts";
import { hasWordElements } from "../xml/index.ts";
import type { Layout } from "./layout.ts";

/** Enough lines, and enough of a vocabulary, to show their tags and their alphabet. */
const CHECKED_LINES = 200;
const CHECKED_WORDS = 1000;
const CHECKED_CHARACTERS = 1000;
const LETTER = /\p{L}/u;
/** Formats whose tags have one place, and no name. */
const WITHOUT_NAMES = ["ssf", "trees", "chunked", "angles"];

/** A document's first tokens: enough to show its letters or, if it has word elements, its tags. */
function documentRowsOf(syntax: DocumentSyntax, text: string): Row[] {
  const bytes = encodeText(`${text}\n`);
  const outline = syntax.outliner(() => {}, true)(
    bytes,
    false,
    hasWordElements(text) ? bytes.length : CHECKED_CHARACTERS / 4,
  );
  if (!outline) return [];
  const { batch, wordOf, tagOf } = syntax.readOutlined(bytes.subarray(0, outline.length), outline);
  return Array.from({ length: batch.tokenCount }, (_, token) => ({
    fields: [wordOf(token)],
    tag: tagOf?.(token),
  }));
}

/** The tokens of the opening lines, in a format that marks them. A fault is left for the reader to place. */
function rowsOf({ lines, syntax }: Layout): Row[] {
  const body = lines.slice(syntax.preambleLines).slice(0, CHECKED_LINES);
  try {
    if ("readRows" in syntax) {
      const bytes = encodeText(`${body.join("\n")}\n`);
      const end = body.length < CHECKED_LINES ? 0 : syntax.lastBoundary(bytes, 0);
      return syntax.readRows(glance(bytes.subarray(0, end || bytes.length))).rows;
    }
    if ("outliner" in syntax) return documentRowsOf(syntax, lines.slice(syntax.preambleLines).join("\n"));
    if (!("mode" in syntax)) return [];
    const records = syntax.mode.unit === "line" ? body : body.flatMap(splitAtGaps);
    return records.map(syntax.readRecord).filter((row) => typeof row !== "string");
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return [];
  }
}

/** Refuses to write over another tagset's tags, in a column that neither the user nor the model has named. */
export function checkOverwrite(opening: Layout, options: SyntaxOptions): void {
  const { format, syntax } = opening;
  const { model, column, target, hints } = options;
  const replaces =
    format === "conllu" ||
    format === "xml" ||
    (format === "jsonl" && "readRows" in syntax) ||
    (WITHOUT_NAMES.includes(format) && !options.format);
  if (!model || !replaces || hints || column !== undefined || (target && isSameName(target, syntax.target)))
    return;
  const present = [...new Set(rowsOf(opening).flatMap(({ tag }) => tag ?? []))];
  const foreign = present.filter((tag) => findLabel(model.labels, tag) < 0);
  // One value throughout is a placeholder. Either tagset may be only a part of the other.
  const shared = present.length - foreign.length;
  if (present.length < 2 || 2 * shared >= Math.min(present.length, model.labels.length)) return;
  const place = syntax.target ?? "this file";
  const remedy = WITHOUT_NAMES.includes(format)
    ? `give --format ${format} to replace them, or --to columns`
    : `name the model's column with --column, or give --column ${place} to replace them`;
  throw new InputError(
    `${place} holds tags that are not the model's (${foreign.slice(0, 4).join(" ")}); ${remedy}`,
  );
}

const spelled = (text: string): string => normalize(text).toLowerCase();
const alphabets = new WeakMap<string[], Set<string>>();

function alphabetOf(vocabulary: string[]): Set<string> {
  let letters = alphabets.get(vocabulary);
  if (letters) return letters;
  const step = Math.ceil(vocabulary.length / CHECKED_WORDS);
  let sample = "";
  for (let word = 0; word < vocabulary.length; word += step) sample += vocabulary[word];
  letters = new Set([...new Set(spelled(sample))].filter((character) => LETTER.test(character)));
  alphabets.set(vocabulary, letters);
  return letters;
}

/** Whether more than a tenth of a text's letters are known, if it has any. */
function knowsLetters(text: string, alphabet: Set<string>): boolean {
  let [known, unknown] = [0, 0];
  for (const character of spelled(text)) {
    if (alphabet.has(character)) known++;
    else if (character > "@" && LETTER.test(character)) unknown++;
    if (10 * known > text.length) break;
  }
  return unknown === 0 || 9 * known > unknown;
}

/** What the user should know of how an input is read, and of whether the model suits it. */
export function noticesOf(opening: Layout, { vocabulary }: ModelContents, options: SyntaxOptions): string[] {
  const { format, lines } = opening;
  const words = format === "text" ? lines : rowsOf(opening).map(({ fields }) => fields[0]);
  const text = words.slice(0, CHECKED_LINES).join(" ").slice(0, CHECKED_CHARACTERS);
  const notices: string[] = [];
  if (format !== "xml" && (options.elements || options.skipElements))
    notices.push(`read as ${format}, so no elements are chosen or skipped; give --format xml if it is XML`);
  const isInferred = !options.format && options.textColumn === undefined;
  const textColumn = isInferred && format === "text" && suggestTextColumn(lines);
  if (textColumn)
    notices.push(
      `read as prose; if it is a table, give --text-column ${textColumn} to keep its other fields`,
    );
  if (isInferred && ["columns", "csv", "tokens", "inline"].includes(format))
    notices.push(`${describeSyntax(opening)}; give --format text if it is prose`);
  if (
    !options.format &&
    format === "text" &&
    /[/\\_]\d?[A-Z]/.test(text) &&
    share(splitAtGaps(text), endsInTag) > 0.5
  )
    notices.push("read as prose, as its tags are not the model's; give --format inline to replace them");
  if (vocabulary?.words.length && !knowsLetters(text, alphabetOf(vocabulary.words)))
    notices.push("the model knows almost none of these letters; choose one for this language with -m");
  return notices;
}
