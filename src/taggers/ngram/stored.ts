import { areIndexes, haveLength } from "../../model/bounds.ts";
import { flag, integer, list, oneOf, record, text, texts } from "../../model/form.ts";
import { fitsLabels, integers, modelFields, shorts, wordTags } from "../../model/stored-parts.ts";
import { compilePattern } from "../../morphology/pack.ts";
import { isAffixLink } from "./contexts.ts";
import { LEARNED_LINKS, type Link, type NgramModel } from "./model.ts";

const link = record<Link>(
  {
    name: ["name", oneOf(...LEARNED_LINKS)],
    keys: ["keys", integers],
    histories: ["histories", integers],
    labels: ["labels", shorts],
    affixes: ["affixes", texts],
  },
  ({ keys, histories, labels }) => haveLength(keys.length, histories, labels),
);

const pattern = record<NgramModel["patterns"][number]>(
  { pattern: ["pattern", text], label: ["label", integer()] },
  (own) => Boolean(compilePattern(own.pattern)),
);

export const storedNgram = record<NgramModel>(
  {
    ...modelFields("ngram"),
    wordTags: ["wordTags", wordTags],
    backward: ["backward", flag],
    affixLength: ["affixLength", integer()],
    links: ["links", list(link)],
    patterns: ["patterns", list(pattern)],
    defaultLabel: ["defaultLabel", integer()],
  },
  ({ labels, wordTags: table, links, patterns, defaultLabel }) =>
    fitsLabels(table, labels) &&
    areIndexes([defaultLabel, ...patterns.map(({ label }) => label)], labels.length) &&
    links.every(
      (own) =>
        areIndexes(own.labels, labels.length) &&
        areIndexes(own.keys, isAffixLink(own.name) ? own.affixes.length : table.starts.length - 1),
    ),
);
