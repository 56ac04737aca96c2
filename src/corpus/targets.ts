/** A target is a column of tags that a model learns, known by its name: a CoNLL-U column, a header or a JSON key. */
import { compose } from "../text/compose.ts";

/** The columns of CoNLL-U, in order. */
export const CONLLU_COLUMNS: readonly string[] = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC".split(
  " ",
);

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
