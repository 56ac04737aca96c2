/** A rules model from a corpus, a language pack or both, and the way back to a pack. */
import type { Corpus } from "../../corpus/corpus.ts";
import { InputError } from "../../errors.ts";
import {
  add,
  commonest,
  countWords,
  induceMorphology,
  RARE,
  type Tally,
  total,
  withoutInflectedForms,
} from "../../morphology/induce.ts";
import {
  compilePattern,
  type LanguagePack,
  type Morphology,
  type Pattern,
  type Root,
  tagsNamedBy,
} from "../../morphology/pack.ts";
import { candidatesOf } from "./candidates.ts";
import { induceContextRules } from "./induce-context.ts";
import type { RulesModel } from "./model.ts";

/** Numbers, punctuation, symbols, capitals, and Latin letters. One is kept if its rare words mostly share a tag. */
const SHAPES = ["\\p{Nd}", "\\p{P}+$", "[\\p{P}\\p{S}]+$", "\\p{Lu}", "[A-Za-z]"];
const LEAST_SHAPE_SHARE = 0.5;
/** A shape that most rare words have is just the language's script. */
const MOST_SHAPE_COVERAGE = 0.5;

function inducePatterns(words: Map<string, Tally>): Pattern[] {
  let rare = [...words].filter(([word, tally]) => total(tally) <= RARE || !/\p{L}/u.test(word));
  const patterns: Pattern[] = [];
  for (const pattern of SHAPES) {
    const shape = compilePattern(pattern);
    const tags: Tally = new Map();
    for (const [word, tally] of rare) if (shape.test(word)) add(tags, commonest(tally));
    const tag = commonest(tags);
    const count = total(tags);
    if ((tags.get(tag) ?? 0) <= LEAST_SHAPE_SHARE * count || count > MOST_SHAPE_COVERAGE * rare.length)
      continue;
    patterns.push({ pattern, tag });
    rare = rare.filter(([word]) => !shape.test(word));
  }
  return patterns;
}

function modelOf(firstLabels: string[], morphology: Morphology, patterns: Pattern[]): RulesModel {
  const labels = new Set(firstLabels);
  for (const [tag] of tagsNamedBy({ morphology, patterns })) labels.add(tag);
  return { kind: "rules", labels: [...labels], columnCount: 1, morphology, patterns };
}

/** The tagger that a pack describes on its own. */
export function modelFromPack(pack: LanguagePack | undefined): RulesModel {
  const lastPattern = pack?.patterns.at(-1);
  const morphology =
    pack?.morphology ??
    (lastPattern && { unknown: lastPattern.tag, prefixes: [], suffixes: [], context: [], roots: [] });
  if (!pack || !morphology) {
    const fault = pack
      ? `the pack "${pack.code}" has no morphology or patterns`
      : "there is no language pack";
    throw new InputError(
      `${fault}, and no tagged sentence; rules needs a corpus, or a pack such as --lang trp`,
    );
  }
  return modelOf(
    pack.tagset.map(({ tag }) => tag),
    morphology,
    pack.patterns,
  );
}

/** The written entries, then the induced ones. A word in both is weighed by the corpus's counts. */
function merge(written: Morphology, induced: Morphology, words: Map<string, Tally>): Morphology {
  const free = written.roots.filter(({ bound }) => !bound);
  const forms = new Set(free.map(({ form }) => form));
  const entries = new Set(free.map(({ form, tag }) => `${tag}\n${form}`));
  const weighed = (root: Root, prior: number): Root => {
    const tally = forms.has(root.form) && words.get(root.form);
    return tally ? { ...root, weight: prior + (tally.get(root.tag) ?? 0) } : root;
  };
  return {
    ...induced,
    ...written,
    induced: true,
    prefixes: [...written.prefixes, ...induced.prefixes],
    suffixes: [...written.suffixes, ...induced.suffixes],
    roots: [
      ...written.roots.map((root) => weighed(root, root.weight ?? 1)),
      ...induced.roots
        .filter(({ form, tag }) => !entries.has(`${tag}\n${form}`))
        .map((root) => weighed(root, 0)),
    ],
  };
}

/** The tagger induced from a normalised corpus, on top of what the pack holds. */
export function modelFromCorpus(corpus: Corpus, pack?: LanguagePack): RulesModel {
  const words = countWords(corpus);
  const { labelNames } = corpus;
  const written = pack?.morphology;
  if (written && !pack.tagset.some(({ tag }) => labelNames.includes(tag))) {
    throw new InputError(
      `none of the corpus's tags, such as "${labelNames[0]}", is in the tagset of the pack "${pack.code}"; leave the pack out, or use its tags`,
    );
  }
  const induced = induceMorphology(words);
  induced.unknown ||= labelNames[0];
  const morphology = withoutInflectedForms(
    written ? merge(written, induced, words) : induced,
    new Set(induced.roots),
  );
  // A pattern for any word would hide the induced guesses.
  const ownPatterns = (pack?.patterns ?? []).filter(
    ({ pattern, tag }) => (written || labelNames.includes(tag)) && !compilePattern(pattern).test(""),
  );
  const model = modelOf(labelNames, morphology, [...ownPatterns, ...inducePatterns(words)]);
  const find = candidatesOf(model);
  // Words seen once stand in for unseen ones, so that there are rules for those too.
  const candidates = corpus.types.columns[0].map((word) =>
    find(word, total(words.get(word) ?? new Map()) === 1),
  );
  morphology.context = [...morphology.context, ...induceContextRules(corpus, candidates, model.labels)];
  return model;
}

/** The pack from which `modelFromPack` makes the same tagger. */
export function packOf({ labels, morphology, patterns }: RulesModel, base?: LanguagePack): LanguagePack {
  const tagset = base?.tagset ?? [];
  const described = new Set(tagset.map(({ tag }) => tag));
  const added = labels
    .filter((tag) => !described.has(tag))
    .map((tag) => ({ tag, description: "", coarse: tag }));
  return {
    code: "und",
    name: "Unnamed",
    pseudoWords: [],
    ...base,
    tagset: [...tagset, ...added],
    patterns,
    morphology,
  };
}
