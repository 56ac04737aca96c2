/** The work as a file: JSON that opens with its version. */
import * as v from "valibot";
import { drain, type Feed } from "../work/feed.ts";
import { isTagged } from "../work/sentences.ts";
import { STATUSES, type Work } from "../work/work.ts";
import { TARGETS } from "./conllu.ts";

const VERSION = 1;

const [text, number] = [v.string(), v.number()];
const cell = v.pipe(text, v.regex(/^[^\t\r\n]+$/));
const id = v.pipe(number, v.integer(), v.minValue(0), v.maxValue(2 ** 31));
/** The family and the target become part of a command that the user may copy, so they must be plain names. */
const family = v.pipe(text, v.regex(/^\w+$/));
const model = { name: text, data: text };

const sentence = v.pipe(
  v.object({
    id,
    tokens: v.pipe(
      v.array(v.object({ word: cell, tag: v.optional(cell), isJoined: v.optional(v.boolean()) })),
      v.nonEmpty(),
    ),
    status: v.picklist(STATUSES),
    conllu: v.optional(text),
  }),
  v.check(({ status, tokens }) => status !== "confirmed" || isTagged(tokens)),
);

const schema: v.GenericSchema<Work> = v.object({
  sentences: v.pipe(
    v.array(sentence),
    v.check((all) => new Set(all.map((each) => each.id)).size === all.length),
  ),
  place: v.nullable(id),
  edition: number,
  typed: text,
  tagset: v.array(v.object({ tag: cell, description: text })),
  target: v.nullable(v.picklist(TARGETS)),
  language: v.nullable(v.object({ name: text, yaml: text })),
  models: v.array(v.object(model)),
  trained: v.nullable(v.object({ ...model, family, sentences: number, edition: number })),
  chosen: v.nullable(text),
  family,
  retrainsItself: v.boolean(),
  scores: v.array(
    v.object({
      family: text,
      sentences: number,
      testedTokens: number,
      accuracy: number,
      unknownAccuracy: v.nullable(number),
      rival: v.nullable(v.object({ name: text, accuracy: number })),
    }),
  ),
});

export async function writeWork(work: Omit<Work, "sentences">, feed: Feed): Promise<Blob> {
  return new Blob([JSON.stringify({ tagloomWork: VERSION, ...work, sentences: await drain(feed) })]);
}

/** Gives nothing for any other kind of file. */
export function parseWork(contents: string): Work | undefined {
  const version = /^\s*\{\s*"tagloomWork":\s*(\d+)/.exec(contents)?.[1];
  if (version === undefined) return undefined;
  if (Number(version) > VERSION)
    throw new Error("This work was saved by a newer playground. Open it in that one.");
  try {
    return v.parse(schema, JSON.parse(contents));
  } catch (cause) {
    throw new Error("This saved work is damaged or incomplete. Copy the file again.", { cause });
  }
}
