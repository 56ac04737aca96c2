/** What a language pack may hold. A file's values all arrive as text, so that "no" and "1" stay words. */
import * as v from "valibot";
import { normalizeLetters } from "../text/normalize.ts";
import { normalizePattern } from "./normalize-pattern.ts";
import { compilePattern, type LanguagePack, tagsNamedBy } from "./pack.ts";

export type Path = (string | number)[];

/** Ends the check with the cause of a fault and the path to it. */
export type Refuse = (reason: string, path: Path) => never;

const text = v.pipe(v.string("must be one word or phrase"), v.nonEmpty("is empty"));
const word = v.pipe(text, v.transform(normalizeLetters));
const lowerWord = v.pipe(word, v.toLowerCase());
const flag = v.pipe(
  v.unknown(),
  v.transform((value) => String(value).toLowerCase()),
  v.picklist(["true", "yes", "false", "no"], "must be true or false"),
  v.transform((value) => value === "true" || value === "yes"),
);
const weight = v.pipe(
  v.unknown(),
  v.transform(Number),
  v.check((value) => value > 0 && value < Infinity, "must be a number above 0, such as 0.5"),
);

function isPattern(pattern: string): boolean {
  try {
    new RegExp(pattern, "u");
    return Boolean(compilePattern(pattern));
  } catch {
    return false;
  }
}

/** A list, which may be left empty or, if it has one item, be written without brackets. */
function list<Item extends v.GenericSchema>(item: Item) {
  return v.pipe(
    v.unknown(),
    v.transform((value) => (value === "" || value === null ? [] : [value].flat())),
    v.array(item),
  );
}

function fields<Entries extends v.ObjectEntries>(entries: Entries) {
  const names = Object.keys(entries).join(", ");
  return v.strictObject(entries, ({ expected, received }) => {
    if (expected === "Object") return `must be written as "name: value" fields (${names})`;
    if (expected === "never") return `is not a field here; the fields are ${names}`;
    return received === "undefined" ? "is missing; add it" : "is wrong";
  });
}

const ENTRY = {
  form: v.pipe(list(word), v.minLength(1, "is empty")),
  variants: v.optional(list(word)),
  gloss: v.optional(text),
  features: v.optional(v.record(text, text, "must be written as { name: value }")),
  weight: v.optional(weight),
};

const AFFIX = v.pipe(
  fields({ ...ENTRY, takes: v.optional(list(text)), gives: v.optional(text), guess: v.optional(flag) }),
  v.check(({ weight = 1 }) => weight <= 1, "has a weight above 1; an affix's weight is its reliability"),
  v.check(
    ({ takes }) => takes?.length !== 0,
    "takes no category; name some, or leave takes out to allow any",
  ),
  v.check(({ guess, takes }) => !(guess && takes), "has both guess and takes; write an entry for each"),
);

const MORPHOLOGY = fields({
  unknown: text,
  compound: v.optional(text),
  induced: v.optional(flag),
  prefixes: v.optional(list(AFFIX), []),
  suffixes: v.optional(list(AFFIX), []),
  context: v.optional(
    list(
      fields({
        choose: text,
        over: v.optional(text),
        word: v.optional(word),
        previousWord: v.optional(word),
        nextWord: v.optional(word),
        previousTag: v.optional(text),
        nextTag: v.optional(text),
        position: v.optional(v.picklist(["first", "last"], "must be first or last")),
      }),
    ),
    [],
  ),
  roots: v.optional(list(fields({ ...ENTRY, tag: text, bound: v.optional(flag) })), []),
});

/** The tokenizer's lists hold no spaces, so one item may hold several words. */
function words(item: v.GenericSchema<string> = word) {
  return v.optional(
    v.pipe(
      list(text),
      v.transform((items) => items.flatMap((phrase) => phrase.trim().split(/\s+/))),
      v.array(item),
    ),
  );
}

const TOKENIZER = fields({
  abbreviations: words(v.pipe(word, v.endsWith(".", "must end with its full stop"))),
  clitics: words(),
  contractions: v.optional(list(v.pipe(word, v.regex(/\S\s+\S/, "must have a space where it is split")))),
  wordInternal: words(v.pipe(word, v.length(1, "must be single marks, with spaces between them"))),
  hyphenPrefixes: words(),
  units: words(),
  sentenceStarters: words(),
});

const PACK = fields({
  code: text,
  name: text,
  source: v.optional(text),
  tagset: v.optional(
    list(
      v.pipe(
        v.unknown(),
        v.transform((entry) => (typeof entry === "string" ? { tag: entry } : entry)),
        fields({ tag: text, description: v.optional(v.string(), ""), coarse: v.optional(text) }),
      ),
    ),
    [],
  ),
  tokenizer: v.optional(TOKENIZER),
  pseudoWords: v.optional(
    list(fields({ name: text, prefix: lowerWord, except: v.optional(list(lowerWord), []) })),
    [],
  ),
  patterns: v.optional(
    list(
      fields({
        pattern: v.pipe(
          text,
          v.check(isPattern, "is not a JavaScript regular expression with the u flag"),
          v.transform((pattern) => normalizePattern(pattern, normalizeLetters)),
        ),
        tag: text,
      }),
    ),
    [],
  ),
  morphology: v.optional(MORPHOLOGY),
});

/** An entry for each form of an entry that lists several. */
function spread<Item extends { form: string[] }>(entries: Item[]): (Omit<Item, "form"> & { form: string })[] {
  return entries.flatMap((entry) => entry.form.map((form) => ({ ...entry, form })));
}

function checkTags(pack: LanguagePack, refuse: Refuse): void {
  const tags = new Set<string>();
  for (const [index, { tag }] of pack.tagset.entries()) {
    if (tags.has(tag)) refuse(`the tag "${tag}" is in the tagset twice; remove one`, ["tagset", index]);
    tags.add(tag);
  }
  for (const [tag, path] of tagsNamedBy(pack)) {
    if (!tags.has(tag)) refuse(`the tag "${tag}" is not in the tagset; correct it, or add it there`, path);
  }
}

/** The pack that `data` describes, with its defaults filled in and its words normalised. */
export function checkPack(data: unknown, refuse: Refuse): LanguagePack {
  const result = v.safeParse(PACK, data, { abortEarly: true });
  if (!result.success) {
    const [issue] = result.issues;
    const path = (issue.path ?? []).map(({ key }) => key as string | number);
    const name = path.findLast((key) => typeof key === "string") ?? "a language pack";
    const value = typeof issue.input === "string" && issue.input ? ` ("${issue.input}")` : "";
    const subject = typeof path.at(-1) === "number" ? `an entry of ${name}${value}` : name;
    return refuse(`${subject} ${issue.message}`, path);
  }
  const { tagset, morphology, ...rest } = result.output;
  const pack = { ...rest, tagset: tagset.map((row) => ({ ...row, coarse: row.coarse ?? row.tag })) };
  // Tags are checked before forms are spread, while paths still lead to the user's entries.
  checkTags({ ...pack, morphology } as LanguagePack, refuse);
  if (!morphology) return pack;
  const { prefixes, suffixes, roots } = morphology;
  return {
    ...pack,
    morphology: {
      ...morphology,
      prefixes: spread(prefixes),
      suffixes: spread(suffixes),
      roots: spread(roots),
    },
  };
}
