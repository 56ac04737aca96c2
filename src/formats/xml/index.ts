/** XML of any vocabulary. Running text is tagged in place as `<w>` elements, and such elements are read as a corpus. */
import { JOINER, normalizeTag, targetNamed, UNNAMED } from "../../corpus/targets.ts";
import { InputError } from "../../errors.ts";
import { BlockWriters } from "../byte-writer.ts";
import type { DocumentSyntax, Format, Sample, SyntaxOptions, WriterOptions } from "../format.ts";
import { isBlank, lineAt } from "../lines.ts";
import { gapAfter, lastFrom, tokenizerFor } from "../reading/document.ts";
import { goesOn } from "../running-text.ts";
import { sentenceAttributes, textStartTag } from "../vertical.ts";
import { escapeText, writeAttributes } from "./characters.ts";
import { attributesFor, DOUBTFUL_WORDS, findAttribute, TAG_ATTRIBUTES, WORDS } from "./names.ts";
import { PIECE_FIELDS, Piece, type XmlOutline } from "./outline.ts";
import { XmlOutliner } from "./outliner.ts";
import { XmlRewriter } from "./rewrite.ts";
import { tokensOf, WORD_JOINER } from "./tokens.ts";

const NAME = "[\\p{L}_][\\p{L}\\p{M}\\p{N}_.:-]*";
const DECLARATION = /^\s*<(\?xml\s|!DOCTYPE\s)/i;
const WORD_TAG = new RegExp(`<((?:\\w+:)?(?:${[...WORDS, ...DOUBTFUL_WORDS].join("|")}))(\\s[^<>]*)?>`, "gi");

/** Whether lines open with an element, and are not prose or a chat that merely starts with `<`. */
export function isXml(lines: string[]): boolean {
  if (!/^\s*</.test(lines[0] ?? "")) return false;
  const text = lines.join("\n").replace(/^\s*(<!--.*?-->\s*|<\?(?!xml\s).*?\?>\s*)*/s, "");
  if (DECLARATION.test(text)) return true;
  const [tag, name, attributes] =
    new RegExp(`^<(${NAME})(\\s+${NAME}\\s*=[^<>]*)?\\s*/?>`, "u").exec(text) ?? [];
  if (!tag) return false;
  const end = text.lastIndexOf(`</${name}>`);
  if (end >= 0) return !/^\s*[^\s<]/.test(text.slice(text.indexOf(">", end) + 1));
  return attributes !== undefined || /^ *(\n|<|$)/.test(text.slice(tag.length)) || text.includes("</");
}

/** Whether a text has a word element. */
export const hasWordElements = (text: string): boolean =>
  /<(\w+:)?w[\s>]/.test(text) && /<\/(\w+:)?w>/.test(text);

/** The first word element that has one of these attributes, and that attribute. */
function findTags(
  text: string,
  candidates: readonly string[],
): { element: string; attribute: string } | undefined {
  for (const [, element, rest = ""] of text.matchAll(WORD_TAG)) {
    const attribute = findAttribute(
      Array.from(rest.matchAll(/\s([^\s=]+)\s*=\s*["']/g), ([, name]) => name),
      candidates,
    );
    if (attribute !== undefined) return { element, attribute };
  }
  return undefined;
}

/** [target] → the attributes that may hold it, in output. */
function outputAttributes({ targets, column, target }: WriterOptions): string[][] {
  const names = targets ?? [column === undefined ? target : String(column)];
  return names.map((name) => attributesFor(name === UNNAMED ? undefined : name));
}

function open(sample: Sample, options: SyntaxOptions): DocumentSyntax<XmlOutline> {
  const { model, column, target, hints } = options;
  const opening = sample.lines.filter((line) => !isBlank(line)).join("\n");
  const written = outputAttributes(options);
  const candidates =
    model || column !== undefined ? written[0] : [...(target ? written[0] : []), ...TAG_ATTRIBUTES];
  const found = model ? undefined : findTags(sample.whole?.() ?? opening, candidates);
  if (!model && !found && (options.needsTags || column !== undefined)) {
    const wanted =
      column === undefined
        ? `an attribute such as ${TAG_ATTRIBUTES.slice(0, 2).join(", ")} or type`
        : `the attribute ${written[0][0]}`;
    throw new InputError(
      `this XML holds no tags: no word element, such as <w>, has ${wanted}; name the tags' attribute with --column`,
    );
  }
  const isFragment = !/<(\?xml\s|!DOCTYPE\s)/i.test(opening.split(/<\p{L}/u, 1)[0]);
  const settings = { ...options, isFragment, isOfWords: found !== undefined };
  const tokenizer = tokenizerFor(options);
  const isAsked = found && findAttribute([found.attribute], written[0]) !== undefined;
  const name = isAsked ? String(column ?? target ?? found.attribute) : found?.attribute;

  // Every target's reading must find the same tokens, or hints would land on other words.
  const hinted = options.modelTargets ? outputAttributes({ targets: options.modelTargets }) : [candidates];

  /** Elements of another name may have their tags in another attribute, as `<w type>` and `<mw pos>` do. */
  function tagIn(tag: XmlOutline["tags"][number] | undefined, names = candidates): string | undefined {
    if (!tag) return undefined;
    const own =
      tag.name === found?.element ? found.attribute : findAttribute(Object.keys(tag.attributes), names);
    return normalizeTag(own && tag.attributes[own]);
  }

  return {
    columnCount: 1,
    target: model ? written[0][0] : name && targetNamed(name),
    description: found ? `words in <${found.element}>, tags in ${found.attribute}` : undefined,
    outliner(remark, readsTags = !model || Boolean(hints)) {
      const outliner = new XmlOutliner({ ...settings, readsTags }, remark);
      return (bytes, isEnded, wanted) => outliner.next(bytes, isEnded, wanted);
    },
    readOutlined(bytes, outline) {
      const { pieces, tags, sources } = outline;
      const tokens = tokensOf(tokenizer, outline, (element) =>
        hinted.flatMap((names) => tagIn(tags[element], names) ?? []),
      );
      const { batch, places, wordOf, partOf, elements } = tokens;
      return {
        batch,
        wordOf,
        partOf,
        tagOf(token) {
          const tag = elements && elements[token] >= 0 ? tagIn(tags[elements[token]]) : undefined;
          const part = partOf(token);
          return part && part.words.length > 1 ? tag?.split(WORD_JOINER)[part.index] : tag;
        },
        sourceOf: (token) =>
          sources[lastFrom(sources.length, (at) => sources[at].start, places[2 * token])]?.source,
        gapAfter: (token) => gapAfter(tokens, token),
        lineOf(token) {
          const piece = lastFrom(
            pieces.length / PIECE_FIELDS,
            (at) => pieces[PIECE_FIELDS * at],
            places[2 * token],
          );
          const [prose, start, , kind] = pieces.subarray(PIECE_FIELDS * piece);
          return lineAt(bytes, kind === Piece.text ? start + places[2 * token] - prose : start);
        },
        rewrite: (labels, names) =>
          new XmlRewriter(bytes, outline, written, tokenizer.words.shared(BlockWriters)).write(
            tokens,
            labels,
            names,
          ),
      };
    },
  };
}

export const xml: Format = {
  open,
  holds: { tags: true, columns: false, spaces: true, targets: true },
  writeHeader: () => '<?xml version="1.0" encoding="UTF-8"?>\n<corpus>\n',
  writeFooter: () => "</corpus>\n",
  startText: textStartTag,
  writer(output, options) {
    const names = outputAttributes({ ...options, column: undefined });
    const writeStartTag = output.tags(
      (tag) =>
        `<w${writeAttributes(tag?.split(JOINER).map((value, at) => [names[at][0], value] as const) ?? [])}>`,
    );
    const writeWord = output.words(([word]) => {
      if (/[\p{Cc}\ufffe\uffff]/u.test(word.replace(/[\x7f-\x9f]/g, "")))
        throw new InputError(`xml cannot hold the control character in ${JSON.stringify(word)}; write jsonl`);
      return `${escapeText(word)}</w>`;
    });
    const [space, close] = [" ", "</s>\n"].map((text) => output.constant(text));
    return (first, end, keys) => {
      const { gapAfter, partOf } = output.corpus;
      output.text(`<s${sentenceAttributes(keys)}>`);
      for (let token = first; token < end; token++) {
        writeStartTag(token);
        writeWord(token);
        // Run together, the words of a multiword token would not spell it.
        if (token + 1 < end && (gapAfter?.(token) !== "" || goesOn(partOf?.(token)))) space();
      }
      close();
    };
  },
};
