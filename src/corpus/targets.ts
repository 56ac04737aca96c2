/** A target is a column of tags that a model learns, known by its name: a CoNLL-U column, a header or a JSON key. */
import { compose } from "../text/compose.ts";
import type { Corpus, Target } from "./corpus.ts";

/** The columns of CoNLL-U, in order. */
export const CONLLU_COLUMNS: readonly string[] = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC".split(
  " ",
);

export const LEMMA = "LEMMA";

/** What `all` stands for, in the order in which they are predicted. */
export const USUAL_TARGETS: readonly string[] = ["UPOS", "XPOS", "FEATS", LEMMA];

/** The name of a first target whose column had none. */
export const UNNAMED = "tag";

/** What stands between the values of several targets, where they make one label. */
export const JOINER = "\t";

/** The values in a tag that is being written: several, if `targets` names several. */
export function valuesOf(tag: string, { targets }: { targets?: readonly string[] }): string[] {
  return targets ? tag.split(JOINER) : [tag];
}

/** A corpus's targets, the first included. */
export function targetsIn({ target = UNNAMED, labels, labelNames, further = [] }: Corpus): Target[] {
  return [{ name: target, labels, labelNames }, ...further];
}

/** The names in an array, or between commas. */
export function namesIn(list: string | readonly string[]): string[] {
  return (Array.isArray(list) ? list : String(list).split(",")).map((name) => name.trim()).filter(Boolean);
}

/** A target's key in a token or a record, where the model's first is `tag`. */
export function keyOfTarget(name: string, first: string | undefined): string {
  if (name === (first ?? UNNAMED)) return "tag";
  return name.toLowerCase().replace(/^(tags?|text|start|end|confidence|tokens|offsets)$/, "$1_");
}

/** The target that a header or key names. CoNLL-U's have one spelling, wherever they are met. */
export function targetNamed(name: string): string {
  return CONLLU_COLUMNS.find((column) => isSameName(column, name)) ?? name.trim();
}

export function isSameName(name: string, other: string | number | undefined): boolean {
  return other !== undefined && name.trim().toLowerCase() === String(other).toLowerCase();
}

/** A tag as it is compared and stored: in NFC, without space around it. A blank is no tag. */
export function normalizeTag(text: string | null | undefined): string | undefined {
  return (text && (/[^!-~]/.test(text) ? compose(text.trim()) : text)) || undefined;
}

/** The index of a tag among labels, or -1. A model from another tool or release may spell its own in any form. */
export function findLabel(labels: readonly string[], tag: string): number {
  const exact = labels.indexOf(tag);
  if (exact >= 0 || typeof tag !== "string") return exact;
  return labels.findIndex((label) => normalizeTag(label) === normalizeTag(tag));
}
