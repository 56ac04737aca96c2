/** The stored form of a language pack. Its names are those of a pack's own file. */
import {
  type Affix,
  type ContextRule,
  compilePattern,
  type Entry,
  type LanguagePack,
  type Morphology,
  type Pattern,
  type Root,
} from "../morphology/pack.ts";
import type { Conventions } from "../text/conventions.ts";
import { amount, dictionary, type Fields, flag, list, oneOf, optional, record, text, texts } from "./form.ts";

const maybeText = optional(text);
const maybeTexts = optional(texts);
const maybeFlag = optional(flag);

const ENTRY: Fields<Entry> = {
  form: ["form", text],
  variants: ["variants", maybeTexts],
  gloss: ["gloss", maybeText],
  features: ["features", optional(dictionary<string>("string"))],
  weight: ["weight", optional(amount)],
};

const root = record<Root>({ ...ENTRY, tag: ["tag", text], bound: ["bound", maybeFlag] });

const affix = record<Affix>({
  ...ENTRY,
  takes: ["takes", maybeTexts],
  gives: ["gives", maybeText],
  guess: ["guess", maybeFlag],
});

const contextRule = record<ContextRule>({
  choose: ["choose", text],
  over: ["over", maybeText],
  word: ["word", maybeText],
  previousWord: ["previousWord", maybeText],
  nextWord: ["nextWord", maybeText],
  previousTag: ["previousTag", maybeText],
  nextTag: ["nextTag", maybeText],
  position: ["position", oneOf("first", "last", undefined)],
});

export const morphology = record<Morphology>({
  unknown: ["unknown", text],
  compound: ["compound", maybeText],
  induced: ["induced", maybeFlag],
  prefixes: ["prefixes", list(affix)],
  suffixes: ["suffixes", list(affix)],
  context: ["context", list(contextRule)],
  roots: ["roots", list(root)],
});

export const patterns = list(
  record<Pattern>({ pattern: ["pattern", text], tag: ["tag", text] }, ({ pattern }) =>
    Boolean(compilePattern(pattern)),
  ),
);

export const pseudoWords = list(
  record<LanguagePack["pseudoWords"][number]>({
    name: ["name", text],
    prefix: ["prefix", text],
    except: ["except", texts],
  }),
);

const tag = record<LanguagePack["tagset"][number]>({
  tag: ["tag", text],
  description: ["description", text],
  coarse: ["coarse", text],
});

const conventions = record<Partial<Conventions>>({
  abbreviations: ["abbreviations", maybeTexts],
  clitics: ["clitics", maybeTexts],
  contractions: ["contractions", maybeTexts],
  wordInternal: ["wordInternal", maybeTexts],
  hyphenPrefixes: ["hyphenPrefixes", maybeTexts],
  units: ["units", maybeTexts],
  sentenceStarters: ["sentenceStarters", maybeTexts],
});

export const language = record<LanguagePack>({
  code: ["code", text],
  name: ["name", text],
  source: ["source", maybeText],
  tagset: ["tagset", list(tag)],
  pseudoWords: ["pseudoWords", pseudoWords],
  patterns: ["patterns", patterns],
  tokenizer: ["tokenizer", optional(conventions)],
  morphology: ["morphology", optional(morphology)],
});
