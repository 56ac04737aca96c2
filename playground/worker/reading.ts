/** Finds what a file is, and reads it. Nothing here changes the user's work. */
import {
  type Corpus,
  type FormatName,
  load,
  ModelError,
  parseCorpus,
  parseLanguage,
  type Tagger,
  tokenize,
} from "tagloom";
import { type Feed, feedOf } from "../work/feed.ts";
import { parseTagset } from "../work/tagset.ts";
import type { Sentence, Token, Work } from "../work/work.ts";
import { toBase64 } from "./base64.ts";
import { TARGETS, withConllu } from "./conllu.ts";
import { factsOf, heldModel, type ModelFacts, tokensOf } from "./model.ts";
import { tagsetOf } from "./packs.ts";
import { parseWork } from "./work-file.ts";

/** What the command line takes as options. */
export interface Settings {
  format?: FormatName | "tagset";
  column?: string;
  separator?: string;
  split?: "first" | "last";
  encoding?: string;
}

export interface TextReading {
  kind: "text";
  /** How it was read. */
  description: string;
  notices: string[];
  /** Why it may be no corpus at all. */
  doubt?: string;
  tags: string[];
  /** For a treebank, the column of its tags. */
  target?: string;
}

export type Reading =
  | TextReading
  | { kind: "model"; data: string; facts: ModelFacts }
  | ({ kind: "tagset" } & Pick<Work, "tagset" | "language">)
  | { kind: "work"; work: Omit<Work, "sentences"> }
  /** A file that no setting would help to read. */
  | { kind: "refused"; reason: string };

type Read = Reading & { sentences?: Sentence[] };
type Context = Pick<Work, "target" | "language">;

/** No language has sentences of this many tokens on average. */
const ENDLESS_SENTENCE = 300;
const LARGE_TAGSET = 100;

/** By media type, or else by how the file starts, in hexadecimal: "%PDF-", ZIP's signature and old Office's. */
const UNREADABLE: [RegExp, string][] = [
  [/^(image|audio|video)\//, "This is a picture or a recording. The page reads only text."],
  [/ 255044462d/, "This is a PDF. Copy its text, and paste that under Type."],
  [
    / (504b0304|d0cf11e0)/,
    "This is a spreadsheet, a document or a ZIP archive. Save a spreadsheet as CSV, or a document as plain text, in UTF-8.",
  ],
];

/** [key] → the sentences of a file, until the page has fetched them. */
const waiting = new Map<number, Sentence[]>();

async function bytesOf(file: File): Promise<Uint8Array> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
  try {
    const unpacked = new Response(file.stream().pipeThrough(new DecompressionStream("gzip")));
    return new Uint8Array(await unpacked.arrayBuffer());
  } catch (cause) {
    throw new Error("This compressed file is damaged or incomplete.", { cause });
  }
}

async function readModel(bytes: Uint8Array): Promise<Read | undefined> {
  let tagger: Tagger;
  try {
    tagger = await load(bytes);
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    return /not a model|is empty/.test(error.message)
      ? undefined
      : { kind: "refused", reason: error.message };
  }
  try {
    return { kind: "model", data: toBase64(bytes), facts: factsOf(tagger) };
  } catch {
    return {
      kind: "refused",
      reason: "This model needs more than words to tag, and the page has only words.",
    };
  }
}

function decode(bytes: Uint8Array, encoding = "utf-8"): string {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`This is not ${encoding.toUpperCase()} text. If it is text, choose its Encoding below.`);
  }
}

const oneLine = (text: string): string => text.replace(/[\t\r\n]/g, " ");

function sentenceOf(tokens: Token[], id: number): Sentence {
  return { id, tokens, status: "open" };
}

function sentencesOf({ types, tokens, labels, labelNames, sentenceStarts }: Corpus): Sentence[] {
  const tags = labelNames.map(oneLine);
  const all = Array.from(tokens, (type, token) => ({
    word: oneLine(types.columns[0][type]) || " ",
    tag: tags[labels[token]],
  }));
  return Array.from(sentenceStarts.subarray(1), (end, at) => all.slice(sentenceStarts[at], end))
    .filter(({ length }) => length > 0)
    .map(sentenceOf);
}

function doubtAbout({ tokens, labelNames }: Corpus, sentences: number): string | undefined {
  if (labelNames.length === 0) return undefined;
  if (labelNames.length > Math.max(LARGE_TAGSET, tokens.length / 4)) return "its tags hardly ever repeat";
  return tokens.length > ENDLESS_SENTENCE * sentences ? "it is not divided into sentences" : undefined;
}

/** A language pack cuts the text if there is one, or else the model, as it cut what it was trained on. */
async function readProse(text: string, { language }: Context): Promise<Read> {
  const tagger = language ? undefined : await heldModel();
  const cut =
    tagger?.tagText(text) ?? tokenize(text, language ? await parseLanguage(language.yaml) : undefined);
  const sentences = cut.map(tokensOf).map(sentenceOf);
  return { kind: "text", description: "read as running text", notices: [], tags: [], sentences };
}

async function readText(text: string, settings: Settings, context: Context): Promise<Read> {
  const { format, encoding: _, ...options } = settings;
  if (format === "tagset") return { kind: "tagset", tagset: parseTagset(text), language: null };
  if (format === "text") return readProse(text, context);
  const notices: string[] = [];
  let description = "";
  const corpus = parseCorpus(text, {
    ...options,
    format,
    target: context.target ?? undefined,
    onRead: (message) => {
      description = message;
    },
    onNotice: (message) => notices.push(message),
  });
  const found = /^read as (\w+)/.exec(description)?.[1];
  if (found === "text") return readProse(text, context);
  const plain = sentencesOf(corpus);
  const kept =
    found === "conllu" && TARGETS.includes(corpus.target ?? "") ? withConllu(plain, text) : undefined;
  if (!kept && found !== "tokens" && found !== "inline")
    notices.unshift(
      "Only the words and tags are taken. Any other annotation will not be in what you export.",
    );
  return {
    kind: "text",
    description: description.replace(/, \d+ more for input/, ""),
    notices: corpus.labelNames.length > 0 ? notices : notices.filter((notice) => !/no tag/.test(notice)),
    doubt: doubtAbout(corpus, plain.length),
    tags: corpus.labelNames.map(oneLine),
    target: kept && corpus.target,
    sentences: kept ?? plain,
  };
}

async function read(file: File, settings: Settings, context: Context): Promise<Read> {
  const bytes = await bytesOf(file);
  const model = await readModel(bytes);
  if (model) return model;
  const digits = Array.from(bytes.subarray(0, 8), (byte) => byte.toString(16).padStart(2, "0"));
  const opening = `${file.type} ${digits.join("")}`;
  const reason = UNREADABLE.find(([pattern]) => pattern.test(opening))?.[1];
  if (reason) return { kind: "refused", reason };
  const text = decode(bytes, settings.encoding);
  if (text.trim() === "") return { kind: "refused", reason: "This file is empty." };
  const saved = parseWork(text);
  if (saved) {
    const { sentences, ...work } = saved;
    return { kind: "work", work, sentences };
  }
  if (!/\.ya?ml$/i.test(file.name) || settings.format) return readText(text, settings, context);
  return { kind: "tagset", ...(await tagsetOf(await parseLanguage(text))) };
}

/** Its sentences, if it has any, are then fetched by `key`. */
export async function readFile(
  key: number,
  file: File,
  settings: Settings,
  context: Context,
): Promise<Reading> {
  const { sentences = [], ...reading } = await read(file, settings, context);
  waiting.set(key, sentences);
  return reading;
}

export function sentencesRead(key: number): Feed {
  const sentences = waiting.get(key) ?? [];
  waiting.delete(key);
  return feedOf(sentences);
}
