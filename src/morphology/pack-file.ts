/** Language packs as YAML. Only language.ts imports this, when it is first needed, as its libraries are large. */
import {
  Document,
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  LineCounter,
  parseDocument,
  visit,
} from "yaml";
import { InputError } from "../errors.ts";
import type { LanguagePack } from "./pack.ts";
import { checkPack, type Path } from "./pack-schema.ts";

/** Lists of words or tags, which people type with commas and no brackets. */
const WORD_LISTS = new Set(
  "tagset form variants takes except abbreviations clitics contractions hyphenPrefixes units sentenceStarters".split(
    " ",
  ),
);
/** Fields that say nothing when left blank, as when all their lines are commented out. */
const MAY_BE_BLANK = new Set("source tokenizer morphology compound coarse gloss features".split(" "));

/** The offset of what `path` leads to or, if that is missing, of the nearest thing around it. */
function offsetOf(document: Document, path: Path): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const key of path) {
    if (!isCollection(node)) break;
    const named = isMap(node) && node.items.find((pair) => isScalar(pair.key) && pair.key.value === key)?.key;
    node = node.get(key, true);
    const found = named || node;
    if (isNode(found) && found.range) offset = found.range[0];
  }
  return offset;
}

export function readPack(original: string, file?: string): LanguagePack {
  const text = original.replace(/\r(?!\n)/g, "\n");
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { schema: "failsafe", lineCounter, prettyErrors: false });
  const refuse = (reason: string, offset: number): never => {
    const { line } = lineCounter.linePos(offset);
    const hasHardSpace = text.split("\n")[line - 1]?.includes("\u00a0");
    const note = hasHardSpace ? " (the line has a no-break space; type an ordinary one)" : "";
    throw new InputError(reason + note, { file, line });
  };
  const advice = "indent with spaces, and put quotes around text that has punctuation";
  // A warning here is a value such as `!` or `!x` that YAML would drop.
  for (const { message, pos } of [...document.errors, ...document.warnings])
    refuse(`this is not valid YAML (${message}); ${advice}`, pos[0]);
  visit(document, {
    Alias: (_, { source, range }) => refuse(`put quotes around "*${source}"`, range?.[0] ?? 0),
    Pair(_, pair, ancestors) {
      const { key, value } = pair;
      const isFeature = ancestors.some((outer) => isPair(outer) && String(outer.key) === "features");
      if (isFeature || !isScalar(value) || value.type !== "PLAIN") return undefined;
      if (value.value === "" && MAY_BE_BLANK.has(String(key))) return visit.REMOVE;
      const items = String(value.value).split(/(?<=\S),\s+/);
      if (items.length > 1 && WORD_LISTS.has(String(key))) pair.value = document.createNode(items);
      return undefined;
    },
  });
  return checkPack(document.toJS(), (reason, path) => refuse(reason, offsetOf(document, path)));
}

export function checkPackObject(pack: unknown): LanguagePack {
  return checkPack(pack, (reason, path) => {
    throw new InputError(`in the language pack, at ${path.join(".") || "the top"}: ${reason}`);
  });
}

/** YAML with a line for each entry, which `readPack` reads back as the same pack. */
export function writePack({ morphology, ...rest }: LanguagePack): string {
  const document = new Document({ ...rest, morphology }, { aliasDuplicateObjects: false });
  visit(document, {
    Map(key, map) {
      map.flow = typeof key === "number";
      return map.flow ? visit.SKIP : undefined;
    },
    Seq(_, sequence) {
      sequence.flow = sequence.items.every(isScalar);
    },
  });
  return document.toString({ lineWidth: 0 });
}
