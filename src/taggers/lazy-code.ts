/**
 * The code that `en` does not need, which is loaded on demand so that an application downloads only what its model
 * uses. Whatever needs such code names it: as its `kind` in memory and its `family` in the model file, or as its `input`.
 */
import { ModelError } from "../errors.ts";

const LOADERS = {
  baseline: () => import("./baseline/index.ts"),
  ngram: () => import("./ngram/index.ts"),
  hmm: () => import("./hmm/index.ts"),
  svm: () => import("./svm/index.ts"),
  maxent: () => import("./maxent/index.ts"),
  memory: () => import("./memory/index.ts"),
  tree: () => import("./tree/index.ts"),
  lstm: () => import("./lstm/index.ts"),
  brill: () => import("./brill/index.ts"),
  rules: () => import("./rules/index.ts"),
  parts: () => import("../lattice/short-list-runner.ts"),
  attributes: () => import("./crf/attribute-scorer.ts"),
  vote: () => import("./vote/index.ts"),
  targets: () => import("./targets/index.ts"),
  segmenter: () => import("./segmenter/index.ts"),
};

export type CodeName = keyof typeof LOADERS;

const loaded = new Map<string, unknown>();

function collectNames(value: unknown, names: Set<unknown>): Set<unknown> {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return names;
  if (Array.isArray(value) && typeof value[0] !== "object") return names;
  const { kind, family, input } = value as Record<string, unknown>;
  names.add(kind ?? family).add(input);
  for (const field of Object.values(value)) collectNames(field, names);
  return names;
}

/** Loads what a model, or anything that holds some, names. Whoever receives one calls this before opening it. */
export async function loadCodeFor(value: unknown): Promise<void> {
  const names = collectNames(value, new Set());
  const wanted = Object.entries(LOADERS).filter(([name]) => names.has(name) && !loaded.has(name));
  await Promise.all(wanted.map(async ([name, load]) => loaded.set(name, await load())));
}

export function codeOf<Name extends CodeName>(name: Name): Awaited<ReturnType<(typeof LOADERS)[Name]>> {
  const code = loaded.get(name);
  if (code) return code as never;
  throw new ModelError(`the model is a "${name}" tagger, which this release lacks; upgrade tagloom`);
}
